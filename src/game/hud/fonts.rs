//! The fonts: ours, egui's, and the system's for scripts that those lack.

use crate::game::files::assets;
use bevy_egui::egui::{self, FontData, FontFamily};
use std::path::Path;

pub(super) const PIXEL_FONT: &str = "pixel";

pub(super) fn built_in() -> egui::FontDefinitions {
    let mut fonts = crate::lesson::fonts::built_in();
    let bytes = assets::built_in(Path::new("assets/art/font.ttf")).expect("the font is built in");
    fonts.font_data.insert(PIXEL_FONT.into(), FontData::from_static(bytes).into());
    let fallbacks = fonts.families[&FontFamily::Proportional].iter().cloned();
    let family = [PIXEL_FONT.to_owned()].into_iter().chain(fallbacks).collect();
    fonts.families.insert(FontFamily::Name(PIXEL_FONT.into()), family);
    fonts
}

/// A page in a browser can't read the system's fonts.
#[cfg(not(target_family = "wasm"))]
pub(super) fn borrow_when_needed(app: &mut bevy::app::App) {
    use crate::{
        jobs::{Jobs, Priority},
        lesson::fonts,
    };
    use bevy::prelude::*;
    use bevy_egui::{EguiContext, EguiFullOutput, EguiPostUpdateSet};

    fn borrow(
        egui: Single<(&mut EguiContext, &EguiFullOutput)>,
        jobs: Res<Jobs>,
        mut has: Local<bool>,
    ) {
        let (mut context, output) = egui.into_inner();
        if !*has && output.0.iter().any(|output| fonts::are_needed(&output.shapes)) {
            *has = true;
            let context = context.get_mut().clone();
            let ours = [
                FontFamily::Proportional,
                FontFamily::Monospace,
                FontFamily::Name(PIXEL_FONT.into()),
            ];
            jobs.spawn(Priority::File, async move { fonts::borrow(&context, &ours) }).detach();
        }
    }
    let borrow = borrow.after(EguiPostUpdateSet::EndPass).before(EguiPostUpdateSet::ProcessOutput);
    app.add_systems(PostUpdate, borrow);
}
