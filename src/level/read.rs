//! Hands a level file to its reader.

use super::{
    Choice, Format, Legend, Level, LevelError, moving_ai,
    source::{Open, Source, read_bytes, unreadable},
    toml_file,
};
use crate::storage::{self, read_file};
use std::{
    cell::RefCell,
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

/// What reading a level goes by, beside its own file.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub open: Open<'a>,
    /// Gives the paths of the files in a folder.
    #[cfg_attr(
        not(feature = "tiled"),
        expect(dead_code, reason = "only a Tiled map has a project to find")
    )]
    pub list: &'a dyn Fn(&Path) -> Vec<PathBuf>,
    pub legend: &'a Legend,
    pub choice: Option<&'a Choice>,
}

impl Level {
    /// Reads a level file of any [`Format`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LevelError> {
        Self::from_bytes(&path, &read_bytes(path.as_ref())?)
    }

    /// Reads another editor's map, with the walls, the markers or the level that are chosen.
    pub fn load_choosing(path: impl AsRef<Path>, choice: &Choice) -> Result<Self, LevelError> {
        let reading = Reading {
            open: &read_file,
            list: &storage::list,
            legend: &Legend::built_in(),
            choice: Some(choice),
        };
        reading.level(path.as_ref(), &read_bytes(path.as_ref())?)
    }

    /// Reads a level whose files, its own and any [sources](Self::sources), come from `open`
    /// instead of the disk. That lists no folder, so a Tiled map does without its project's classes.
    pub fn load_with(
        path: impl AsRef<Path>,
        open: impl Fn(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, LevelError> {
        let path = path.as_ref();
        let reading = Reading {
            open: &open,
            list: &|_| Vec::new(),
            legend: &Legend::built_in(),
            choice: None,
        };
        reading.level(path, &open(path).map_err(|error| unreadable(path, &error))?)
    }

    /// Reads a level as the game does: over the symbols in `assets/`, if the working directory has
    /// any. That file is then one of its sources, whether or not it exists.
    #[cfg(feature = "lesson")]
    pub(crate) fn with_assets(
        path: &Path,
        bytes: &[u8],
        open: Open,
        choice: Option<&Choice>,
    ) -> Result<Self, LevelError> {
        let symbols = Path::new(Legend::PATH);
        let legend = match open(symbols) {
            Ok(bytes) => Legend::built_in().changed_by(symbols, &bytes).map(Into::into),
            Err(_) if !storage::exists(symbols) => Ok(Legend::built_in()),
            Err(error) => Err(unreadable(symbols, &error)),
        };
        let with_symbols = |sources: &[PathBuf]| [sources, &[symbols.into()]].concat();
        match legend.and_then(|legend| {
            Reading { open, list: &storage::list, legend: &legend, choice }.level(path, bytes)
        }) {
            Ok(level) => Ok(Self { sources: with_symbols(&level.sources), ..level }),
            Err(error) => Err(error.clone().with_sources(with_symbols(error.sources()))),
        }
    }

    /// Reads a level from the contents of the file at `path`.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, LevelError> {
        Reading {
            open: &read_file,
            list: &storage::list,
            legend: &Legend::built_in(),
            choice: None,
        }
        .level(path.as_ref(), bytes)
    }
}

impl Reading<'_> {
    /// Reads a level, and notes the other files that it asked for.
    pub fn level(self, path: &Path, bytes: &[u8]) -> Result<Level, LevelError> {
        let asked = RefCell::new(BTreeSet::<PathBuf>::new());
        let open = |path: &Path| {
            asked.borrow_mut().insert(path.into());
            (self.open)(path)
        };
        let result = Reading { open: &open, ..self }.read(path, bytes, true);
        let sources = asked.into_inner().into_iter().collect();
        match result {
            Ok(level) => Ok(Level { sources, ..level }),
            Err(error) => Err(error.with_sources(sources)),
        }
    }

    /// `may_be_ours` is false for the map that one of our levels points at.
    pub(super) fn read(
        self,
        path: &Path,
        bytes: &[u8],
        may_be_ours: bool,
    ) -> Result<Level, LevelError> {
        if Format::is_picture(path, bytes)? {
            return self.import(path, bytes, Format::Picture);
        }
        let source = Source::decode(path, bytes)?;
        let level = match Format::of_text(&source)? {
            Format::Toml | Format::MovingAi if !may_be_ours => {
                return Err(source
                    .error("a level can point only at another editor's map")
                    .with_fix("open this file itself"));
            }
            Format::Toml => toml_file::read(&source, self)?,
            Format::MovingAi => moving_ai::read(&source, self.legend)?,
            format => self.import(path, bytes, format)?,
        };
        match self.choice.filter(|&choice| *choice != Choice::default() && !level.is_imported()) {
            Some(_) => {
                Err(source
                    .error("this level says what every tile is, so there is nothing to choose"))
            }
            None => Ok(level),
        }
    }

    fn import(self, path: &Path, bytes: &[u8], format: Format) -> Result<Level, LevelError> {
        cfg_select! {
            feature = "tiled" => super::import::read(path, bytes, format, self),
            _ => {
                _ = (bytes, format);
                Err(LevelError::new(path, "this build reads only our TOML and Moving AI maps").with_fix("turn on the `tiled` feature"))
            }
        }
    }
}
