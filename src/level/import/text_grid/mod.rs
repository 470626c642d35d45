//! Reads a grid of characters or numbers, as a learner types it or a program prints it.

mod rows;

use super::map::Map;
use crate::{
    grid::Grid,
    level::{LevelError, formats::READABLE, source::Source},
};
use glam::IVec2;
use rows::{Cells, Rows};
use std::{borrow::Cow, collections::HashMap};

/// The most different symbols in one grid.
const MAX_SYMBOLS: usize = 1 << 16;

/// `text` is a slice of the source's.
pub(super) fn read(source: &Source, text: &str) -> Result<Map, LevelError> {
    let Rows { rows, cells: form, mut notes } = Rows::find(source, text)?;
    let widths = Vec::from_iter(rows.iter().map(|row| form.count(row)));
    let width = widths.iter().copied().max().unwrap_or_default();
    if width == 0 {
        return Err(unknown(source));
    }
    Grid::check_size(width as u64, rows.len() as u64)
        .map_err(|error| source.error(error).with_fix("split it into smaller levels"))?;

    let (mut symbols, mut cells) = (Symbols::default(), Vec::with_capacity(width * rows.len()));
    for (row, &length) in rows.iter().zip(&widths) {
        form.for_each(row, length, |word| cells.push(symbols.number(word, form)));
        if symbols.names.len() > MAX_SYMBOLS {
            return Err(source
                .error_in(row, format_args!("a grid may have {MAX_SYMBOLS} different values")));
        }
        cells.resize(cells.len() + width - length, 0);
    }
    let is_numeric = symbols.names.iter().all(|name| name.parse::<f64>().is_ok());
    let is_rectangle = widths.len() > 1 && widths.iter().all(|&length| length == width);
    if !is_numeric && !is_rectangle && !looks_like_a_map(&cells, symbols.names.len()) {
        return Err(unknown(source));
    }
    // Where a space or an empty cell is floor, nobody types those at the end of a row.
    let usual = rows::commonest(widths.iter().copied());
    let odd = widths
        .iter()
        .position(|&length| length != usual)
        .filter(|_| is_numeric || !symbols.numbers.contains_key("space"));
    if let Some(odd) = odd {
        let cause = format!("this row has {} tiles, but the map is {usual} wide", widths[odd]);
        let error = source.error_in(rows[odd], cause).with_fix("make all the rows equally long");
        if is_numeric && form != Cells::Characters {
            return Err(error);
        }
        let (line, _) = error.position().unwrap_or_default();
        notes.push(format!("line {line}: {}; short rows end in open ground", error.cause()));
    }
    if cells.contains(&0) && symbols.numbers.contains_key("space") {
        let space = symbols.number(" ", form);
        cells.iter_mut().filter(|cell| **cell == 0).for_each(|cell| *cell = space);
    }
    Ok(Map {
        notes,
        ..Map::of_symbols(IVec2::new(width as i32, rows.len() as i32), cells, symbols.names)
    })
}

fn unknown(source: &Source) -> LevelError {
    source.error("this is text, but no grid of tiles").with_fix(READABLE)
}

/// Prose and programs use many characters evenly, and a map a few of them most of the time.
fn looks_like_a_map(cells: &[u32], symbols: usize) -> bool {
    let mut counts = vec![0_usize; symbols + 1];
    cells.iter().for_each(|&cell| counts[cell as usize] += 1);
    let total = cells.len() - std::mem::take(&mut counts[0]);
    counts.sort_unstable_by(|a, b| b.cmp(a));
    symbols <= 6 || counts.iter().take(4).sum::<usize>() * 10 >= total * 7
}

/// Numbers the symbols from 1, in the order in which they come up.
struct Symbols {
    names: Vec<String>,
    numbers: HashMap<String, u32>,
    /// Those of words of one or two bytes, which most are.
    short: Vec<u32>,
}

impl Default for Symbols {
    fn default() -> Self {
        Self { names: Vec::new(), numbers: HashMap::new(), short: vec![0; 1 << 16] }
    }
}

impl Symbols {
    #[inline]
    fn number(&mut self, word: &str, form: Cells) -> u32 {
        let place = match *word.as_bytes() {
            [only] => usize::from(only),
            [first, second] => usize::from(u16::from_be_bytes([first, second])),
            _ => return self.look_up(word, form),
        };
        if self.short[place] == 0 {
            self.short[place] = self.look_up(word, form);
        }
        self.short[place]
    }

    fn look_up(&mut self, word: &str, form: Cells) -> u32 {
        if let Some(&number) = self.numbers.get(word) {
            return number;
        }
        let name = name(if let Cells::PartedBy(_) = form { rows::unquoted(word) } else { word });
        let number = self.numbers.get(&*name).copied().unwrap_or_else(|| {
            self.names.push(name.to_string());
            self.names.len() as u32
        });
        self.numbers.insert(name.into(), number);
        if self.numbers.len() < 4 * MAX_SYMBOLS {
            self.numbers.insert(word.into(), number);
        }
        number
    }
}

/// One name for all the spellings of a value.
fn name(word: &str) -> Cow<'_, str> {
    match word.parse::<f64>() {
        _ if word.trim().is_empty() => "space".into(),
        _ if word.eq_ignore_ascii_case("true") => "1".into(),
        _ if word.eq_ignore_ascii_case("false") => "0".into(),
        // Tiled writes a tile's flips in the top bits.
        Ok(number) if (2e8..5e9).contains(&number.abs()) => {
            (number as i64 & 0xfff_ffff).to_string().into()
        }
        Ok(number) if number.is_finite() => (number + 0.0).to_string().into(),
        // A table of costs has inf or NaN where there is no way.
        Ok(_) => "wall".into(),
        _ => word.into(),
    }
}
