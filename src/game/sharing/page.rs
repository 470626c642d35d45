//! The functions of `web/site/page.js`, which documents them.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub fn ready();
    #[wasm_bindgen(js_name = takeLink)]
    pub fn take_link() -> Option<String>;
    #[wasm_bindgen(js_name = takeFiles)]
    pub fn take_files() -> Option<Vec<File>>;
    #[wasm_bindgen(js_name = takeNotice)]
    pub fn take_notice() -> Option<String>;
    #[wasm_bindgen(js_name = takeRefusal)]
    pub fn take_refusal() -> Option<String>;
    pub fn pick();
    pub fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = copyLink)]
    pub fn copy_link(fragment: &str);
    pub fn guard(is_unsaved: bool);
    pub fn sound(samples: &[f32], rate: u32);

    pub type File;
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &File) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &File) -> Vec<u8>;
}
