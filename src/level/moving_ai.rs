//! Reads the `.map` files of the Moving AI benchmarks.

use super::{
    Legend, Level, LevelError, Terrain,
    source::{Source, first_word, nearest},
};
use crate::grid::Grid;

const HEADER: &str =
    "a .map file begins with the lines `type octile`, `height N`, `width N` and `map`";

pub(super) fn read(source: &Source, legend: &Legend) -> Result<Level, LevelError> {
    let (mut lines, mut rows) = (source.lines(), Vec::new());
    let (_, height) = read_map(source, &mut lines, HEADER, |row| rows.push(row.into()))?;
    if let Some(line) = lines.next() {
        return Err(source
            .error_in(line, format_args!("there are more rows than the height, {height}"))
            .with_fix("remove the extra rows, or correct `height`"));
    }
    Level::from_rows(rows, legend.clone().into(), Vec::new()).map_err(|error| source.error(error))
}

/// Takes the lines of one map, hands over each row, and gives the width and height. `form` says
/// how the file is laid out.
pub(super) fn read_map<'a>(
    source: &Source,
    lines: &mut impl Iterator<Item = &'a str>,
    form: &str,
    mut take_row: impl FnMut(&[Terrain]),
) -> Result<(usize, usize), LevelError> {
    let (width, height) = read_header(source, lines, form)?;
    let mut row = Vec::with_capacity(width);
    for y in 0..height {
        let line = lines.next().ok_or_else(|| {
            let cause = format_args!("the map ends after {y} rows, but the height is {height}");
            source
                .error_at(source.text().trim_end().len(), cause)
                .with_fix("add the missing rows, or correct `height`")
        })?;
        let length = line.chars().count();
        if length != width {
            let end = line.char_indices().nth(width).map_or(line.len(), |(end, _)| end);
            let cause = format!("this row has {length} tiles, but the width is {width}");
            return Err(source
                .error_in(&line[end..], cause)
                .with_fix(format_args!("make it {width} tiles long, or correct `width`")));
        }
        if let Some(ours) =
            line.bytes().position(|byte| matches!(byte, b'P' | b'E' | b'*' | b'=' | b',' | b'~'))
        {
            let cause = format!(
                "`{}` is one of our own symbols, which a Moving AI map doesn't have",
                &line[ours..=ours]
            );
            return Err(source.error_in(&line[ours..], cause).with_fix(
                "to use our symbols, remove the lines above the rows; for a wall, write @",
            ));
        }
        row.clear();
        row.extend(line.chars().map(terrain));
        take_row(&row);
    }
    Ok((width, height))
}

/// Takes the lines up to `map`, and gives the width and height.
fn read_header<'a>(
    source: &Source,
    lines: &mut impl Iterator<Item = &'a str>,
    form: &str,
) -> Result<(usize, usize), LevelError> {
    let (mut width, mut height) = (None, None);
    for line in lines {
        let (key, value) = first_word(line);
        let number = || {
            let cause = || format!("the {key} must be a whole number of tiles, not `{value}`");
            let number = value.parse::<u64>().map_err(|_| source.error_in(value, cause()));
            number.map(|number| Some((number, value)))
        };
        match key.to_ascii_lowercase().as_str() {
            "type" => {}
            "width" => width = number()?,
            "height" => height = number()?,
            "map" => {
                let Some(((width, width_text), (height, height_text))) = width.zip(height) else {
                    return Err(source.error_in(line, "the size is missing").with_fix(form));
                };
                let larger = if width > height { width_text } else { height_text };
                Grid::check_size(width, height).map_err(|error| source.error_in(larger, error))?;
                return Ok((width as usize, height as usize));
            }
            _ => {
                let error = source.error_in(line, format_args!("unknown key `{key:.40}`"));
                return Err(match nearest(key, ["type", "height", "width", "map"]) {
                    Some(right) => error.with_fix(format_args!("did you mean `{right}`?")),
                    None => error.with_fix(form),
                });
            }
        }
    }
    Err(source.error_at(source.text().len(), "the line `map` is missing").with_fix(form))
}

#[inline]
fn terrain(symbol: char) -> Terrain {
    match symbol.to_ascii_uppercase() {
        '.' | 'G' | 'S' => Terrain::Grass,
        'T' => Terrain::Tree,
        'W' => Terrain::DeepWater,
        _ => Terrain::Wall,
    }
}
