//! What every reader shares: a file's bytes as text, errors that point into it, and TOML.

use super::LevelError;
use crate::{grid::Grid, storage::read_file};
use serde::Deserialize;
use std::{
    borrow::Cow,
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

/// The most TOML that is parsed, as the parser reserves several times its input. The largest map
/// fits, with room for indentation.
const MAX_TOML_BYTES: usize = 40 << 20;

/// Gives the contents of the file at a path.
pub type Open<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// The file that `file` means by `name`, which may have been written on Windows.
pub(super) fn beside(file: &Path, name: &str) -> PathBuf {
    crate::storage::tidy(&file.with_file_name(name.replace('\\', "/")))
}

/// [`read_file`], with an error that names the file.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, LevelError> {
    read_file(path).map_err(|error| unreadable(path, &error))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> LevelError {
    match error.kind() {
        io::ErrorKind::NotFound => LevelError::new(path, "there is no such file"),
        _ => LevelError::new(path, format_args!("can't be read: {error}")),
    }
}

/// The text of a file, and its path for errors.
pub(crate) struct Source<'a> {
    path: &'a Path,
    text: Cow<'a, str>,
}

impl<'a> Source<'a> {
    /// Decodes UTF-8, or the UTF-16 that a byte-order mark announces.
    pub(crate) fn decode(path: &'a Path, bytes: &'a [u8]) -> Result<Self, LevelError> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self { path, text };
        let replaced = malformed.then(|| source.text.find('\u{fffd}')).flatten();
        match replaced.or_else(|| source.text.find('\0')) {
            Some(offset) => Err(source
                .error_at(offset, "this is not UTF-8 text")
                .with_fix("if it is a text file, save it with the encoding UTF-8")),
            None => Ok(source),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        self.path
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The lines that aren't blank, trimmed, whichever way they end.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        let lines = self.text.lines().flat_map(|line| line.split('\r'));
        lines.map(str::trim).filter(|line| !line.is_empty())
    }

    /// A fault of the file as a whole.
    pub(crate) fn error(&self, cause: impl Display) -> LevelError {
        LevelError::new(self.path, cause)
    }

    /// A fault at a byte offset of the text, such as the start of a `toml::Spanned`.
    pub(crate) fn error_at(&self, offset: usize, cause: impl Display) -> LevelError {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let ending = if self.text.contains('\n') { '\n' } else { '\r' };
        let column = before.rsplit(ending).next().map_or(0, |line| line.chars().count());
        self.error(cause).at(before.matches(ending).count() + 1, column + 1)
    }

    /// A fault at the start of `part`, which is a slice of [`Self::text`].
    pub(crate) fn error_in(&self, part: &str, cause: impl Display) -> LevelError {
        self.error_at(offset_in(&self.text, part), cause)
    }

    /// Parses the text as TOML. With `#[serde(deny_unknown_fields)]` on `T`, a misspelt key gets
    /// the nearest right one as its fix.
    pub(crate) fn parse_toml<'de, T: Deserialize<'de>>(&'de self) -> Result<T, LevelError> {
        if self.text.len() > MAX_TOML_BYTES {
            let (limit, tiles) = (MAX_TOML_BYTES >> 20, Grid::MAX_TILES);
            return Err(self.error(format_args!(
                "it is too large: the limits are {limit} MiB of TOML, and {tiles} tiles in a map"
            )));
        }
        toml::from_str(&self.text).map_err(|error| self.toml_error(&error))
    }

    fn toml_error(&self, error: &toml::de::Error) -> LevelError {
        let at = |cause: &str| self.error_at(error.span().map_or(0, |span| span.start), cause);
        let message = error.message();
        // Serde's errors have no structure, but it quotes every name in backticks.
        if let Some((key, known)) = message
            .strip_prefix("unknown field `")
            .and_then(|rest| rest.rsplit_once("`, expected "))
        {
            let known: Vec<_> = known.split('`').skip(1).step_by(2).collect();
            return at(&format!("unknown key `{key}`")).with_fix(match nearest(key, &known) {
                Some(right) => format!("did you mean `{right}`?"),
                None => format!("the keys here are `{}`", known.join("`, `")),
            });
        }
        let error = at(&message.replace("missing field", "missing key"));
        match self.fix_for_unseen(&error) {
            Some(fix) => error.with_fix(fix),
            None => error,
        }
    }

    /// The way out of an error that is caused by a character which no editor shows.
    pub(super) fn fix_for_unseen(&self, error: &LevelError) -> Option<&'static str> {
        if error.cause().starts_with("carriage return") {
            return Some("save the file with Unix or Windows line endings");
        }
        let line = self.text.lines().nth(error.position()?.0 - 1)?;
        line.contains('\u{a0}').then_some("retype this line's spaces: one is a no-break space")
    }
}

/// Where `part`, a slice of `text`, starts in it.
pub(super) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr().wrapping_sub(text.as_ptr().addr())
}

/// A trimmed line's first word, and the rest. Both are slices of it, so an error can point at them.
pub(super) fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    (word, rest.trim_start())
}

/// The candidate that `word` is most likely a misspelling of, if any is close.
pub(crate) fn nearest<T: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = T>,
) -> Option<T> {
    let word: String = word.chars().take(64).flat_map(char::to_lowercase).collect();
    let scored = candidates.into_iter().map(|candidate| {
        (strsim::damerau_levenshtein(&word, &candidate.as_ref().to_lowercase()), candidate)
    });
    let (distance, best) = scored.min_by_key(|(distance, _)| *distance)?;
    (distance <= word.chars().count().div_ceil(3)).then_some(best)
}
