//! The image files that a map draws from.

use crate::level::{MAX_FILE_BYTES, art::ImageFile, source::Open};
use glam::UVec2;
use image::ImageReader;
use std::{
    collections::HashMap,
    io::Cursor,
    path::{Path, PathBuf},
};

/// Reads each file once, when it is first asked for.
pub(super) struct Images<'a> {
    pub map: &'a Path,
    open: Open<'a>,
    pub files: Vec<ImageFile>,
    known: HashMap<PathBuf, (usize, Option<UVec2>)>,
    bytes: u64,
}

impl<'a> Images<'a> {
    pub fn new(map: &'a Path, open: Open<'a>) -> Self {
        Self { map, open, files: Vec::new(), known: HashMap::new(), bytes: 0 }
    }

    /// A file's place among the others, and its size if it can be read.
    pub fn get(&mut self, path: PathBuf) -> (usize, Option<UVec2>) {
        *self.known.entry(path).or_insert_with_key(|path| {
            let bytes = (self.bytes < MAX_FILE_BYTES)
                .then(|| Some(super::find(self.map, path, self.open).ok()?.1))
                .flatten();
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
