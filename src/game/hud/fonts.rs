//! The fonts: ours, egui's, and the system's for scripts that those lack.

use crate::{
    game::files::assets,
    jobs::{Jobs, Priority},
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContext, EguiFullOutput,
    egui::{
        self, FontData, FontFamily,
        epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    },
};
use std::path::Path;

pub(super) const PIXEL_FONT: &str = "pixel";

/// Fonts for Korean, then for Chinese and Japanese, as Linux, Windows and macOS name them.
const BORROWED: [&[&str]; 2] = [
    &["Noto Sans CJK KR", "NanumGothic", "Malgun Gothic", "Apple SD Gothic Neo"],
    &["WenQuanYi Zen Hei", "Microsoft YaHei", "Hiragino Sans GB"],
];

pub(super) fn built_in() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::default();
    let bytes = assets::built_in(Path::new("assets/art/font.ttf")).expect("the font is built in");
    fonts.font_data.insert(PIXEL_FONT.into(), FontData::from_static(bytes).into());
    let fallbacks = fonts.families[&FontFamily::Proportional].iter().cloned();
    let family = [PIXEL_FONT.to_owned()].into_iter().chain(fallbacks).collect();
    fonts.families.insert(FontFamily::Name(PIXEL_FONT.into()), family);
    fonts
}

/// Such fonts are tens of megabytes, so they are read only once a panel shows such text.
pub(super) fn borrow_when_needed(
    egui: Single<(&mut EguiContext, &EguiFullOutput)>,
    jobs: Res<Jobs>,
    mut has_asked: Local<bool>,
) {
    let (mut context, output) = egui.into_inner();
    let needs_them = |clipped: &egui::epaint::ClippedShape| {
        let egui::Shape::Text(text) = &clipped.shape else { return false };
        text.galley
            .text()
            .contains(|c| matches!(c, '\u{1100}'..='\u{11ff}' | '\u{2e80}'..='\u{d7ff}'))
    };
    if !*has_asked && output.0.iter().flat_map(|output| &output.shapes).any(needs_them) {
        *has_asked = true;
        let context = context.get_mut().clone();
        jobs.spawn(Priority::File, async move { borrow(&context) }).detach();
    }
}

fn borrow(context: &egui::Context) {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    for names in BORROWED {
        let families: Vec<_> = names.iter().map(|name| fontdb::Family::Name(name)).collect();
        let read = |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
        let face = system.query(&fontdb::Query { families: &families, ..default() });
        if let Some(data) = face.and_then(|face| system.with_face_data(face, read)) {
            let ours = [
                FontFamily::Proportional,
                FontFamily::Monospace,
                FontFamily::Name(PIXEL_FONT.into()),
            ];
            let ours =
                ours.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            context.add_font(FontInsert::new(names[0], data, ours.into()));
        }
    }
}
