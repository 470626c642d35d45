//! Borrows the system's fonts for scripts that ours lack. They are tens of megabytes, so they are
//! read only once such text is shown.

use egui::{
    FontData,
    epaint::{
        ClippedShape,
        text::{FontInsert, FontPriority, InsertFontFamily},
    },
};

/// Fonts for Korean, then for Chinese and Japanese, as Linux, Windows and macOS name them.
const BORROWED: [&[&str]; 2] = [
    &["Noto Sans CJK KR", "NanumGothic", "Malgun Gothic", "Apple SD Gothic Neo"],
    &["WenQuanYi Zen Hei", "Microsoft YaHei", "Hiragino Sans GB"],
];

/// Whether any of these shapes is text that needs them.
pub fn are_needed(shapes: &[ClippedShape]) -> bool {
    let is_lacked = |c| matches!(c, '\u{1100}'..='\u{11ff}' | '\u{2e80}'..='\u{d7ff}');
    let needs_them = |clipped: &ClippedShape| matches!(&clipped.shape, egui::Shape::Text(text) if text.galley.text().contains(is_lacked));
    shapes.iter().any(needs_them)
}

/// Adds those that the system has behind each of the context's families, from its next pass on.
pub fn borrow(context: &egui::Context, families: &[egui::FontFamily]) {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    for names in BORROWED {
        let wanted: Vec<_> = names.iter().map(|name| fontdb::Family::Name(name)).collect();
        let read = |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
        let face = system.query(&fontdb::Query { families: &wanted, ..Default::default() });
        if let Some(data) = face.and_then(|face| system.with_face_data(face, read)) {
            let last = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
            let families = families.iter().cloned().map(last).collect();
            context.add_font(FontInsert::new(names[0], data, families));
        }
    }
}
