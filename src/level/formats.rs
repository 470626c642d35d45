//! Tells what a file is, by its name and by how it begins.

use super::{LevelError, source::Source, toml_text};
use std::path::Path;

/// The advice for a file that is none of these.
pub(crate) const READABLE: &str = "open a level: our TOML, a Tiled or LDtk map, a Moving AI map, a text grid or a picture of a maze";

/// Other files that people may try, by their extensions.
const OTHERS: [(&str, &str); 14] = [
    ("lua", "Lua; if Tiled exported it, open the map that it was made from"),
    ("tscn escn tres scn", "a Godot scene"),
    ("unity prefab", "a Unity scene"),
    ("umap uasset", "an Unreal asset"),
    ("yy yyp gmx", "GameMaker's"),
    ("oel oep ogmo", "Ogmo Editor's"),
    ("rxdata rvdata rvdata2 lmu", "RPG Maker's"),
    ("ase aseprite", "an Aseprite picture"),
    ("svg", "an SVG drawing; export it as PNG"),
    ("webp tif tiff psd xcf", "a picture of a kind that we don't read; save it as PNG"),
    ("xlsx xls ods numbers", "a spreadsheet; save it as CSV"),
    ("doc docx odt rtf pdf", "a document; save the grid as plain text"),
    ("zip gz 7z rar tar", "an archive; unpack it"),
    ("html htm", "a web page; download the raw file"),
];

/// A kind of level file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.toml`: our own, and the only one that we write.
    Toml,
    /// `.map`: the Moving AI benchmarks'.
    MovingAi,
    /// `.tmx`, `.tmj` or `.json`: the Tiled editor's.
    Tiled,
    /// `.ldtk`: a project of the LDtk editor.
    Ldtk,
    /// `.txt`, `.csv` or `.tsv`: rows of characters or numbers.
    TextGrid,
    /// `.png`, `.gif`, `.bmp` or `.jpg`: a maze in black and white.
    Picture,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Format {
    /// The format that a path's extension names, in either letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match &*extension(path) {
            "toml" => Some(Self::Toml),
            "map" => Some(Self::MovingAi),
            "tmx" | "tmj" | "json" => Some(Self::Tiled),
            "ldtk" => Some(Self::Ldtk),
            "txt" | "csv" | "tsv" => Some(Self::TextGrid),
            "png" | "gif" | "bmp" | "jpg" | "jpeg" => Some(Self::Picture),
            _ => None,
        }
    }

    /// Whether a file is a picture. It is refused if its name says that it is no level.
    pub(super) fn is_picture(path: &Path, bytes: &[u8]) -> Result<bool, LevelError> {
        let is_meant =
            |(extensions, _): &&(&str, &str)| extensions.split(' ').any(|it| it == extension(path));
        if let Some((_, what)) = OTHERS.iter().find(is_meant) {
            let (what, fix) = what.split_once("; ").unwrap_or((what, READABLE));
            return Err(LevelError::new(path, format_args!("this is {what}")).with_fix(fix));
        }
        let signs: [&[u8]; 3] = [b"\x89PNG", b"GIF8", b"\xff\xd8\xff"];
        Ok(Self::of(path) == Some(Self::Picture)
            || signs.iter().any(|sign| bytes.starts_with(sign)))
    }

    /// The format of a text file. What is in it counts for more than its name.
    pub(super) fn of_text(source: &Source) -> Result<Self, LevelError> {
        let Some(first) = source.lines().next() else {
            return Err(source.error("the file is empty"));
        };
        let (named, word) = (
            Self::of(source.path()),
            first.split_whitespace().next().unwrap_or_default().to_lowercase(),
        );
        let is_header = |line: &str| line.eq_ignore_ascii_case("map");
        Ok(match first.as_bytes()[0] {
            _ if word == "version" && first.contains("git-lfs") => {
                return Err(source
                    .error("this only stands in for a file that Git LFS keeps")
                    .with_fix("fetch it with `git lfs pull`"));
            }
            _ if extension(source.path()) == "scen"
                || (word == "version" && !first.contains('=')) =>
            {
                return Err(source
                    .error("this is a benchmark scenario, not a level")
                    .with_fix("solve it with `orcstar bench`, or open the map that it names"));
            }
            b'<' => Self::Tiled,
            b'{' if named == Some(Self::Ldtk) => Self::Ldtk,
            b'{' => Self::Tiled,
            _ if named == Some(Self::Toml) => Self::Toml,
            _ if named == Some(Self::MovingAi) && ["type", "height", "width"].contains(&&*word) => {
                Self::MovingAi
            }
            _ if source.lines().take(5).any(is_header)
                && source.lines().take(4).any(|line| line.to_lowercase().starts_with("height")) =>
            {
                Self::MovingAi
            }
            _ if toml_text::is_level(source) => Self::Toml,
            _ => Self::TextGrid,
        })
    }
}
