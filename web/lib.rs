//! What `site/start.js` calls.

/// Runs the game in the page's canvas. `log` is the level of detail for the console.
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn play(log: &str) {
    orcstar::game::app(log).run();
}
