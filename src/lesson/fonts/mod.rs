//! The fonts of panels and pictures.

#[cfg(not(target_family = "wasm"))]
mod system;

#[cfg(not(target_family = "wasm"))]
pub use system::{are_needed, borrow};

use egui::FontDefinitions;

/// All of egui's or, in a browser, only the one for text.
pub fn built_in() -> FontDefinitions {
    cfg_select! {
        target_family = "wasm" => {
            let mut fonts = FontDefinitions::empty();
            let text = egui::FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT);
            fonts.font_data.insert("text".into(), text.into());
            fonts.families.values_mut().for_each(|family| family.push("text".into()));
            fonts
        }
        _ => FontDefinitions::default(),
    }
}
