//! Finds the rows of a grid among brackets, quotes, titles and comments, and what parts their cells.

use crate::{
    grid::Grid,
    level::{LevelError, source::Source},
};
use std::collections::BTreeMap;

/// One past the most rows, with room for blank lines and titles.
const MAX_LINES: usize = 2 * Grid::MAX_SIDE as usize + 64;
/// How many rows, and how much of each, are looked at to tell their form.
const SAMPLE: usize = 64;
const QUOTES: [char; 3] = ['"', '\'', '`'];
const BRACKETS: [char; 6] = ['[', ']', '{', '}', '(', ')'];

/// How the cells of a row are told apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cells {
    Characters,
    /// With a space after each, though a space may be one too.
    Spaced,
    /// A space stands for any run of them.
    PartedBy(char),
}

impl Cells {
    /// How many cells a row has, or a number past the limit.
    pub fn count(self, row: &str) -> usize {
        let most = Grid::MAX_SIDE as usize + 1;
        match self {
            Self::Characters => row.chars().count(),
            Self::Spaced => row.trim_end().chars().count().div_ceil(2),
            Self::PartedBy(' ') => row.split_whitespace().take(most).count(),
            Self::PartedBy(gap) => match row.trim_end_matches([gap, ' ']) {
                "" => 0,
                row => row.bytes().filter(|&byte| byte == gap as u8).count() + 1,
            },
        }
    }

    #[inline]
    pub fn for_each<'a>(self, row: &'a str, most: usize, take: impl FnMut(&'a str)) {
        match self {
            Self::Characters => row.split_inclusive(|_| true).take(most).for_each(take),
            Self::Spaced => row.split_inclusive(|_| true).step_by(2).take(most).for_each(take),
            Self::PartedBy(' ') => row.split_whitespace().take(most).for_each(take),
            Self::PartedBy(gap) => row.split([gap]).take(most).map(str::trim_ascii).for_each(take),
        }
    }

    /// Whether a row falls into cells that are all numbers or symbols, or names if commas part them.
    fn fits(self, row: &str) -> bool {
        let (mut count, mut fits) = (0, true);
        self.for_each(row, SAMPLE, |cell| {
            let cell = unquoted(cell);
            let is_name = self != Self::PartedBy(' ')
                && cell.chars().all(|it| it.is_alphanumeric() || it == '_');
            fits &= cell.chars().nth(1).is_none() || is_number(cell) || is_name;
            count += 1;
        });
        fits && count > 1
    }
}

/// A longer run of digits is a row of a maze.
fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok() && (text.len() <= 11 || text.contains('.'))
}

pub(super) fn unquoted(cell: &str) -> &str {
    let cell = if cell.len() > 1 { cell.trim().trim_matches(BRACKETS) } else { cell };
    QUOTES.iter().find_map(|&quote| cell.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(cell)
}

pub(super) fn commonest(numbers: impl Iterator<Item = usize>) -> usize {
    let mut counts = BTreeMap::<usize, usize>::new();
    numbers.for_each(|number| *counts.entry(number).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(number, _)| number)
}

pub(super) struct Rows<'a> {
    pub rows: Vec<&'a str>,
    pub cells: Cells,
    pub notes: Vec<String>,
}

impl<'a> Rows<'a> {
    pub fn find(source: &Source, text: &'a str) -> Result<Self, LevelError> {
        let (mut lines, is_listed) = match listed(source, text)? {
            Some(rows) => (rows, true),
            None => (lines(text).take(MAX_LINES).collect(), false),
        };
        let strings = lines.iter().filter(|line| string(line).is_some()).count();
        let are_strings = 2 * strings > lines.iter().filter(|line| !line.trim().is_empty()).count();
        if are_strings {
            lines = lines.into_iter().filter_map(string).collect();
        }
        let cells = form(&lines);
        let mut found = Self { rows: lines, cells, notes: Vec::new() };
        if !is_listed && !are_strings {
            found.drop_prose(source);
        }
        if !matches!(cells, Cells::PartedBy(_)) && !are_strings {
            let indent = found.rows.iter().filter(|row| !row.trim().is_empty());
            let indent = indent
                .map(|row| row.len() - row.trim_ascii_start().len())
                .min()
                .unwrap_or_default();
            found
                .rows
                .iter_mut()
                .for_each(|row| *row = row.get(indent..).unwrap_or(&row[..0]).trim_end());
        }
        Ok(found)
    }

    /// Keeps the first run of lines that are no title, size or comment.
    fn drop_prose(&mut self, source: &Source) {
        let usual = UsualRow::of(&self.rows, self.cells);
        let is_blank = |line: &&str| usual.count(line) == 0;
        // A row of empty cells, or of as many spaces as the map is wide, is open ground.
        let is_ground = |line: &&str| !usual.is_numeric && line.len() + 1 >= usual.width.max(2);
        let mut lines = std::mem::take(&mut self.rows)
            .into_iter()
            .filter(|line| !is_blank(line) || is_ground(line));
        let is_row = |line: &&str| !is_blank(line) && !usual.is_prose(line);
        let rows = lines.by_ref().skip_while(|line| !is_row(line));
        self.rows = rows.take_while(|line| is_blank(line) || is_row(line)).collect();
        while self.rows.pop_if(|line| is_blank(line)).is_some() {}
        if let Some(next) = lines.find(is_row) {
            let (line, _) = source.error_in(next, "").position().unwrap_or_default();
            self.notes
                .push(format!("another grid begins on line {line}, and only the first is read"));
        }
    }
}

/// What most lines of a file are like.
struct UsualRow {
    cells: Cells,
    width: usize,
    is_numeric: bool,
}

impl UsualRow {
    fn of(lines: &[&str], cells: Cells) -> Self {
        let mut usual = Self { cells, width: 0, is_numeric: false };
        let filled = Vec::from_iter(
            lines.iter().map(|line| (line, usual.count(line))).filter(|it| it.1 > 0),
        );
        usual.width = commonest(filled.iter().map(|&(_, count)| count));
        usual.is_numeric = filled.get(filled.len() / 2).is_some_and(|(line, _)| {
            has_a_digit(line)
                && line
                    .bytes()
                    .take(SAMPLE)
                    .all(|it| !it.is_ascii_alphabetic() || b"eE".contains(&it))
        });
        usual
    }

    fn count(&self, line: &str) -> usize {
        self.cells.count(if let Cells::PartedBy(_) = self.cells { line } else { line.trim_end() })
    }

    fn is_prose(&self, line: &str) -> bool {
        let is_odd = self.count(line) != self.width;
        let is_fence = ["\"\"\"", "'''", "```"].iter().any(|fence| line.contains(fence));
        let is_title = match self.cells {
            Cells::PartedBy(_) if self.is_numeric => {
                // A word among the numbers of a full row is one of its tiles.
                let mut numbers = 0;
                self.cells.for_each(line, self.width, |it| {
                    numbers += usize::from(is_number(unquoted(it)))
                });
                (has_a_word(line) || !has_a_digit(line)) && (is_odd || 2 * numbers <= self.width)
            }
            Cells::PartedBy(_) => is_odd && !self.cells.fits(line),
            _ => {
                has_a_word(line)
                    && (is_odd || self.is_numeric || !line.contains('#') && line.contains(' '))
            }
        };
        is_fence || is_title || (is_odd && self.is_size(line))
    }

    /// Whether it is a few numbers, such as `10 20`, that can't be a row which is a little short.
    fn is_size(&self, line: &str) -> bool {
        let is_numbers = line.len() < 24
            && has_a_digit(line)
            && line.chars().all(|it| it.is_ascii_digit() || " ,\t;x".contains(it));
        let has_other_gaps =
            self.cells == Cells::Characters && line.trim().contains([' ', ',', '\t']);
        is_numbers && (2 * self.count(line) <= self.width || !self.is_numeric || has_other_gaps)
    }
}

fn has_a_digit(line: &str) -> bool {
    line.contains(|it: char| it.is_ascii_digit())
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// Whether it has three different letters side by side, of which the later are lowercase.
fn has_a_word(line: &str) -> bool {
    let is_word = |&[a, b, c]: &[u8; 3]| {
        a.is_ascii_alphabetic()
            && b.is_ascii_lowercase()
            && c.is_ascii_lowercase()
            && a != b
            && b != c
            && a != c
    };
    line.as_bytes()[..line.len().min(200)].array_windows().any(is_word)
}

/// The text of a line that is one string, such as `"#..#",`.
fn string(line: &str) -> Option<&str> {
    let line = line.trim().trim_start_matches(BRACKETS).trim_start();
    let quote = line.chars().next().filter(|it| QUOTES.contains(it))?;
    let (inside, rest) = line[1..].split_once(quote)?;
    let rest = rest.trim_start_matches(|it: char| {
        it.is_whitespace() || ",;+".contains(it) || BRACKETS.contains(&it)
    });
    (inside.len() > 1 && (rest.is_empty() || rest.starts_with(['#', '/'])))
        .then(|| inside.trim_end_matches("\\n"))
}

/// The rows of a list in some programming language, if the text is one.
fn listed<'a>(source: &Source, text: &'a str) -> Result<Option<Vec<&'a str>>, LevelError> {
    let end = text.trim_end_matches(|it: char| it.is_whitespace() || ";,)".contains(it));
    let (open, close) = match end.bytes().last() {
        Some(b']') => ('[', ']'),
        Some(b'}') => ('{', '}'),
        _ => return Ok(None),
    };
    // What is declared may have brackets too.
    let head = &end[..end.floor_char_boundary(400)];
    let declared = head.find('=').filter(|&at| !head[..at].contains(QUOTES)).map_or(0, |at| at + 1);
    let Some(start) = end[declared..].find(open) else { return Ok(None) };
    let body = &end[declared + start..];
    let innermost = body.split(open).filter_map(|piece| Some(piece.split_once(close)?.0));
    let groups = Vec::from_iter(innermost.filter(|group| !group.trim().is_empty()).take(MAX_LINES));
    let is_nested = body[1..].trim_start().starts_with(open);
    Ok(Some(match groups[..] {
        [only] if !is_nested && only.trim().contains('\n') => {
            let code = lines(only).map(|line| line.split("//").next().unwrap_or(line));
            code.filter(|line| !line.trim().is_empty()).take(MAX_LINES).collect()
        }
        [only] if !is_nested && only.contains(QUOTES) => {
            only.split_inclusive(',').take(MAX_LINES).collect()
        }
        [only] if !is_nested => {
            return Err(source
                .error_in(only, "this is one flat list, which doesn't say how wide the map is")
                .with_fix("put each row on a line of its own"));
        }
        _ => groups,
    }))
}

fn form(lines: &[&str]) -> Cells {
    let filled =
        lines.iter().map(|line| line.trim_matches(' ')).filter(|line| !line.trim().is_empty());
    let sample = Vec::from_iter(filled.take(SAMPLE));
    let length = commonest(sample.iter().map(|line| line.len()));
    // In a maze whose floor is spaces, some row has walls side by side.
    let has_runs = sample
        .iter()
        .any(|line| line.len() == length && line.len() > 2 && !line.contains(char::is_whitespace));
    let is_spaced = |line: &&str| line.chars().skip(1).step_by(2).all(|it| it == ' ');
    if sample.iter().all(is_spaced) && sample.iter().any(|line| line.contains("   ")) {
        return Cells::Spaced;
    }
    let forms = [',', ';', '\t', ' '].map(Cells::PartedBy).into_iter();
    let mut forms = forms.filter(|&form| form != Cells::PartedBy(' ') || !has_runs);
    forms
        .find(|form| 2 * sample.iter().filter(|line| form.fits(line)).count() > sample.len())
        .unwrap_or(Cells::Characters)
}
