//! Writes a level in our own format.

use super::{
    Costs, Level, LevelError, Span, Symbol,
    source::{Source, offset_in},
    toml_file::{self, MapString},
    tracks::{tiles_in, write_list},
};
use crate::{grid::Tile, storage};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use std::path::Path;

impl Level {
    /// The text of a new file that holds this level, made [plain](Self::plain).
    pub fn to_toml(&self) -> String {
        let mut text = format!("# {}\n", self.legend.summary());
        for (key, value) in [("name", &self.name), ("hint", &self.hint)] {
            if let Some(value) = value {
                text += &format!("{key} = {}\n", toml::Value::from(value.as_str()));
            }
        }
        let numbers = [
            ("hearts", (self.hearts != Self::DEFAULT_HEARTS).then_some(self.hearts.into())),
            ("barricades", (self.barricades > 0).then_some(self.barricades.into())),
            ("par", self.par),
        ];
        text.extend(
            numbers.iter().filter_map(|&(key, value)| Some(format!("{key} = {}\n", value?))),
        );
        text += "map = ";
        let plain = self.plain();
        plain.write_map(&mut text, "\n", None);
        text.push('\n');
        for (key, tracks) in plain.lists().iter().filter(|(_, tracks)| !tracks.is_empty()) {
            text += &format!("{key} = {}\n", write_list(tracks, "\n"));
        }
        let cost = |(terrain, cost): (_, Option<f32>)| {
            Some(format!("{} = {}\n", self.legend.terrain(terrain).name, cost?))
        };
        let costs = Costs::TERRAINS.into_iter().zip(self.legend.own_costs).filter_map(cost);
        text.extend(self.legend.own_costs.iter().any(Option::is_some).then_some("\n[costs]\n"));
        text.extend(costs);
        text + &self.legend.own
    }

    fn lists(&self) -> [(&'static str, Vec<Vec<Tile>>); 2] {
        let links = self.links().iter().map(|ends| ends.to_vec());
        [("patrols", self.patrols().to_vec()), ("links", links.collect())]
    }

    /// Writes the level to `path` as TOML, atomically: a failure leaves what was there. A link
    /// is followed, and a pipe or a device is written to rather than replaced.
    ///
    /// Given the contents of an `original` file, it writes those with only the map, the patrols
    /// and the links changed: the comments, other keys, indentation, line endings and encoding stay.
    pub fn save(&self, path: impl AsRef<Path>, original: Option<&[u8]>) -> Result<(), LevelError> {
        let path = path.as_ref();
        let bytes = match original {
            Some(original) => self.plain().splice(path, original)?,
            None => self.to_toml().into_bytes(),
        };
        storage::write(path, &bytes)
            .map_err(|error| LevelError::new(path, format_args!("can't be written: {error}")))
    }

    pub(crate) fn splice(&self, path: &Path, original: &[u8]) -> Result<Vec<u8>, LevelError> {
        let source = Source::decode(path, original)?;
        let (old, document) = (source.text(), toml_file::parse(&source)?);
        let (map, _) = document.map(&source)?;
        let crlf = old.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        let (newline, mut rows) = (if crlf { "\r\n" } else { "\n" }, String::new());
        self.write_map(&mut rows, newline, Some(&map));
        let line_end =
            old[map.span.end..].find(['\r', '\n']).map_or(old.len(), |at| map.span.end + at);
        let mut changes = vec![(map.span, rows)];
        for ((key, tracks), list) in
            self.lists().into_iter().zip([document.patrols, document.links])
        {
            let entries = list.iter().flat_map(|list| list.get_ref());
            let mut had =
                Vec::from_iter(entries.map(|it| tiles_in(it.get_ref()).unwrap_or_default()));
            let mut has = tracks.clone();
            [&mut had, &mut has].into_iter().for_each(|tracks| tracks.sort_unstable());
            if had != has {
                let new = write_list(&tracks, newline);
                changes.push(match list {
                    Some(list) => (list.span(), new),
                    None => (line_end..line_end, format!("{newline}{key} = {new}")),
                });
            }
        }
        changes.sort_by_key(|(span, _)| span.start);
        let (mut text, mut copied) = (String::with_capacity(old.len()), 0);
        for (span, new) in changes {
            text.extend([&old[copied..span.start], &new]);
            copied = span.end;
        }
        text += &old[copied..];

        let Some((encoding, _)) = Encoding::for_bom(original) else { return Ok(text.into()) };
        text.insert(0, '\u{feff}');
        Ok(match encoding {
            _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        })
    }

    /// Writes the map's string, quotes included, laid out as the `old` one was.
    fn write_map(&self, text: &mut String, newline: &str, old: Option<&MapString>) {
        let fresh = format!("'''{newline}.{newline}'''");
        let (old, old_rows) = match old.and_then(|old| Some((old.written, old.inside()?.trim()))) {
            Some((old, rows)) if old.contains('\n') && !rows.is_empty() => (old, rows),
            _ => (fresh.as_str(), &fresh[3 + newline.len()..][..1]),
        };
        let mut old_rows = old_rows.lines().map(str::trim).filter(|row| !row.is_empty());
        let (mut copied, mut indent) = (0, "");
        let codes =
            Vec::from_iter(self.legend.terrains().map(|it| self.code(Symbol::Terrain(it.0))));
        for y in 0..self.grid.height() as i32 {
            let old_row = old_rows.next();
            if let Some(old_row) = old_row {
                let before = &old[copied..offset_in(old, old_row)];
                indent = &before[before.trim_end_matches([' ', '\t']).len()..];
                copied += before.len() + old_row.len();
                *text += before;
            } else {
                text.extend([newline, indent]);
            }
            self.write_row(text, &codes, y, old_row.unwrap_or_default());
        }
        *text += &old[old_rows.next_back().map_or(copied, |row| offset_in(old, row) + row.len())..];
    }

    fn code(&self, symbol: Symbol) -> u8 {
        self.legend.spelling(symbol).map_or(b'.', |character| character as u8)
    }

    /// `codes` has each terrain's character.
    fn write_row(&self, text: &mut String, codes: &[u8], y: i32, old: &str) {
        let row = self.rows[y as usize].iter();
        let mut row: Vec<_> = row.map(|&terrain| codes[terrain.index()]).collect();
        for marker in &self.markers[self.markers_on(&Span { y, x: 0..i32::MAX })] {
            row[marker.tile.x as usize] = self.code(Symbol::Marker(marker.kind));
        }
        // An untouched tile keeps its letter case.
        for (new, old) in row.iter_mut().zip(old.bytes()) {
            *new = if old.to_ascii_uppercase() == *new { old } else { *new };
        }
        *text += str::from_utf8(&row).expect("every symbol is ASCII");
    }
}
