//! TOML as text. Parsing it takes much memory, stops at a mistake and forgets the comments.

use super::{LevelError, source::Source};
use toml_parser::lexer::TokenKind;

pub(super) const MAP_SHAPE: &str =
    "write map = ''' on one line, then the rows, then ''' on a line of its own";

/// The most keys, values and punctuation marks in a level. Each takes the parser about 100 bytes.
const MAX_TOKENS: usize = 1 << 19;

/// Each key or table that begins a line, without its quotes, and the rest of the text.
fn keys<'a>(source: &'a Source) -> impl Iterator<Item = (&'a str, &'a str)> {
    let (text, mut is_first) = (source.text(), true);
    toml_parser::Source::new(text).lex().take(MAX_TOKENS).filter_map(move |token| {
        let (start, end) = (token.span().start(), token.span().end());
        match token.kind() {
            TokenKind::Newline => is_first = true,
            TokenKind::Whitespace | TokenKind::LeftSquareBracket => {}
            _ if std::mem::take(&mut is_first) => {
                return Some((
                    text[start..end].trim_matches(['"', '\'']),
                    text[end..].trim_start(),
                ));
            }
            _ => {}
        }
        None
    })
}

/// What is written for a key, and all that follows.
fn value<'a>(source: &'a Source, wanted: &str) -> Option<&'a str> {
    let mut values = keys(source).filter(|&(key, _)| key == wanted);
    values.find_map(|(_, rest)| Some(rest.strip_prefix('=')?.trim_start_matches([' ', '\t'])))
}

/// Whether a file with some other extension is meant as one of our levels.
pub(super) fn is_level(source: &Source) -> bool {
    ["map", "source"]
        .iter()
        .any(|key| value(source, key).is_some_and(|value| value.starts_with(['"', '\''])))
}

/// Whether the key `nodes` or `roads` comes before any `map`.
pub(super) fn is_graph(source: &Source) -> bool {
    let is_telling = |&(key, rest): &(&str, &str)| {
        ["map", "source", "nodes", "roads"].contains(&key) && rest.starts_with(['=', ']', '.'])
    };
    keys(source).find(is_telling).is_some_and(|(key, _)| key == "nodes" || key == "roads")
}

/// Whether it has a `[lesson]` table.
#[cfg(feature = "lesson")]
pub(crate) fn is_lesson(source: &Source) -> bool {
    keys(source).any(|(key, rest)| key == "lesson" && rest.starts_with(['=', ']', '.']))
}

/// Refuses a level that would take far more memory to parse than any map needs.
pub(super) fn check_size(source: &Source) -> Result<(), LevelError> {
    let Some(token) = toml_parser::Source::new(source.text()).lex().nth(MAX_TOKENS) else {
        return Ok(());
    };
    Err(fault_of_map(source).unwrap_or_else(|| {
        let cause =
            format_args!("a level may have {MAX_TOKENS} keys, values and marks outside its map");
        source.error_at(token.span().start(), cause).with_fix(MAP_SHAPE)
    }))
}

/// What is wrong with the way that the map is quoted, if anything is.
pub(super) fn fault_of_map(source: &Source) -> Option<LevelError> {
    let value = value(source, "map")?;
    let (first, line) = (value.chars().next()?, value.lines().next().unwrap_or_default());
    let cause = match (first, value.get(..3)) {
        (_, Some(quotes @ ("'''" | "\"\"\""))) if value[3..].contains(quotes) => return None,
        (_, Some(quotes @ ("'''" | "\"\"\""))) => {
            let error = source.error_in(value, "the map is never closed");
            return Some(error.with_fix(format_args!(
                "add a line {quotes} below its last row, in straight quotes"
            )));
        }
        ('[', _) => {
            let error = source.error_in(value, "the map is a list, not text");
            return Some(error.with_fix(format_args!(
                "{MAP_SHAPE}; or save the list alone as a .txt file, which opens as it is"
            )));
        }
        ('"' | '\'', _) if line[1..].trim_start_matches(first).contains(first) => return None,
        ('"' | '\'', _) => format!(
            "a map of several lines needs three quotes at each end, and this has {}",
            line.len() - line.trim_start_matches(first).len()
        ),
        ('‘' | '’' | '“' | '”' | '´', _) => {
            format!("the map is between curly quotes, such as {first}, and not straight ones")
        }
        ('`', _) => "the map is between backticks, not quotes".into(),
        _ => return None,
    };
    Some(source.error_in(value, cause).with_fix(MAP_SHAPE))
}

/// Sets a key of a file's table, and keeps the comment beside its old value.
#[cfg(feature = "tiled")]
pub(crate) fn set(table: &mut toml_edit::Table, key: &str, mut new: toml_edit::Item) {
    match table.get(key).and_then(toml_edit::Item::as_value).zip(new.as_value_mut()) {
        Some((old, new)) => *new.decor_mut() = old.decor().clone(),
        // A table's key is spaced otherwise than a value's.
        None => _ = table.remove(key),
    }
    table[key] = new;
}
