//! The image files that a map draws from.

use crate::level::{MAX_FILE_BYTES, art::ImageFile, source::Open};
use glam::UVec2;
use image::ImageReader;
use std::{collections::HashMap, io::Cursor, path::PathBuf};

/// Reads each file once, when it is first asked for.
#[derive(Default)]
pub(super) struct Images {
    pub files: Vec<ImageFile>,
    known: HashMap<PathBuf, (usize, Option<UVec2>)>,
    bytes: u64,
}

impl Images {
    /// A file's place among the others, and its size if it can be read.
    pub fn get(&mut self, path: PathBuf, open: Open) -> (usize, Option<UVec2>) {
        *self.known.entry(path).or_insert_with_key(|path| {
            let bytes = (self.bytes < MAX_FILE_BYTES).then(|| open(path).ok()).flatten();
            self.bytes += bytes.as_ref().map_or(0, Vec::len) as u64;
            let reader = bytes
                .as_ref()
                .and_then(|it| ImageReader::new(Cursor::new(it)).with_guessed_format().ok());
            let size = reader.and_then(|reader| reader.into_dimensions().ok()).map(UVec2::from);
            self.files.push(ImageFile { path: path.clone(), bytes: bytes.map(Into::into) });
            (self.files.len() - 1, size)
        })
    }
}
