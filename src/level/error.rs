//! What is wrong with a file, and where.

use std::{
    fmt,
    path::{Path, PathBuf},
};

/// The longest cause or fix, in characters: both may quote a file, which may be one huge line.
const MAX_MESSAGE: usize = 400;

/// What is wrong with a file. It prints as `file:line:column: cause`, with the likely fix on a
/// second line.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelError(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    file: PathBuf,
    position: Option<(usize, usize)>,
    cause: String,
    fix: Option<String>,
    sources: Vec<PathBuf>,
}

impl LevelError {
    /// A fault of the file as a whole. `Source::error_at` makes one with a position.
    pub(crate) fn new(file: impl Into<PathBuf>, cause: impl fmt::Display) -> Self {
        let (file, cause) = (file.into(), printable(cause));
        Self(Box::new(Details { file, position: None, cause, fix: None, sources: Vec::new() }))
    }

    /// Adds the line and column, both counted from 1.
    pub(crate) fn at(mut self, line: usize, column: usize) -> Self {
        self.0.position = Some((line, column));
        self
    }

    /// Adds what the user should probably do.
    pub(crate) fn with_fix(mut self, fix: impl fmt::Display) -> Self {
        self.0.fix = Some(printable(fix));
        self
    }

    pub(super) fn with_sources(mut self, sources: Vec<PathBuf>) -> Self {
        self.0.sources = sources;
        self
    }

    /// The file at fault: the level, or a tileset that it names.
    pub fn file(&self) -> &Path {
        &self.0.file
    }

    /// The line and the column, both counted from 1, where there is one.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.position
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What would probably mend it.
    pub fn fix(&self) -> Option<&str> {
        self.0.fix.as_deref()
    }

    /// The other files that reading asked for before it failed. Changing one may mend the level.
    pub fn sources(&self) -> &[PathBuf] {
        &self.0.sources
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", printable(self.file().display()))?;
        if let Some((line, column)) = self.position() {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", self.cause())?;
        self.fix().map_or(Ok(()), |fix| write!(f, "\n  fix: {fix}"))
    }
}

impl std::error::Error for LevelError {}

/// A user's text, cut short and [spelt out](spelt_out).
pub(crate) fn printable(text: impl fmt::Display) -> String {
    let text = text.to_string();
    match text.char_indices().nth(MAX_MESSAGE) {
        Some((end, _)) => spelt_out(&text[..end]) + "…",
        None => spelt_out(&text),
    }
}

/// Text with its control characters written as escapes, so that it can't drive a terminal.
pub(crate) fn spelt_out(text: &str) -> String {
    let mut result = String::new();
    for character in text.chars() {
        match character.is_control() {
            true => result.extend(character.escape_default()),
            false => result.push(character),
        }
    }
    result
}
