//! Puts a parcel among the assets, once it is known to open, and over nothing that is there.
//!
//! A file picker gives names with no folders. So the level is read with each file that it asks for
//! served by name, and those files are then stored where it asked for them.

use super::Parcel;
use crate::{
    game::{draw::sheet_paths, files::assets},
    lesson::{Contents, is_lesson},
    level::{Format, Legend, LevelError},
    storage,
};
use std::{
    cell::RefCell,
    collections::BTreeMap,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

/// Where the level is taken to be while it is read: deep enough for any `..` in it.
const NEST: &str = "parcel/maps/maps/maps/maps/maps/maps";
/// How many of the files are tried as the level.
const MOST_TRIES: usize = 16;

/// Files by their paths from a folder of their own, and which of them is the level.
type Layout<'a> = (PathBuf, BTreeMap<PathBuf, &'a [u8]>);

impl Parcel {
    /// Stores it under `root`, and returns the file to open.
    pub fn unpack(&self, root: &Path) -> Result<PathBuf, String> {
        let mut files = Vec::from_iter(&self.0);
        files.sort_by_key(|(path, _)| likelihood(path));
        let (path, bytes) = files.first().ok_or("There is no file to open.")?;
        if self
            .0
            .iter()
            .all(|(path, bytes)| assets::built_in(path) == Some(bytes) && !storage::exists(path))
        {
            return Ok(path.clone());
        }
        let rivals = files[1..].iter().filter(|rival| likelihood(&rival.0) == likelihood(path));
        let (level, files) = self.lay_out(path, bytes).or_else(|error| {
            let mut others = rivals.take(MOST_TRIES).map(|(path, bytes)| self.lay_out(path, bytes));
            others.find_map(Result::ok).ok_or_else(|| self.explain(path, &error))
        })?;

        let folder = root.join(if is_lesson(files[&level]) { "lessons" } else { "levels" });
        let stem = level.file_stem().unwrap_or_default().to_string_lossy();
        let place = |name: &str, path: &Path| match files.len() {
            1 => {
                folder.join(name).with_added_extension(path.extension().unwrap_or("toml".as_ref()))
            }
            _ => folder.join(name).join(path),
        };
        let fits = |name: &String| {
            files.iter().all(|(path, bytes)| {
                assets::read(&place(name, path)).ok().is_none_or(|old| old == *bytes)
            })
        };
        let name = assets::numbered(&stem).find(fits).unwrap_or_default();
        for (path, bytes) in &files {
            storage::write_new(&place(&name, path), bytes)
                .map_err(|error| format!("It can't be stored: {error}"))?;
        }
        Ok(place(&name, &level))
    }

    fn lay_out<'a>(&'a self, path: &Path, bytes: &'a [u8]) -> Result<Layout<'a>, LevelError> {
        let level = Path::new(NEST).join(plain_name(path));
        let asked = RefCell::new(BTreeMap::from([(level.clone(), bytes)]));
        let open = |path: &Path| -> io::Result<Vec<u8>> {
            if path == Legend::PATH {
                return assets::read(path);
            }
            let found = self
                .find(path)
                .filter(|_| path.starts_with("parcel"))
                .ok_or(ErrorKind::NotFound)?;
            Ok(asked.borrow_mut().entry(path.into()).or_insert(found).to_vec())
        };
        if let (Contents::Level(read), _) = Contents::read(&level, bytes, &open, None)? {
            sheet_paths(read.legend()).for_each(|sheet| _ = open(&sheet));
        }
        let asked = asked.into_inner();
        let top =
            level.ancestors().skip(1).find(|top| asked.keys().all(|path| path.starts_with(top)));
        let within =
            |path: &Path| path.strip_prefix(top.unwrap_or(path)).unwrap_or(path).to_owned();
        Ok((within(&level), asked.iter().map(|(path, &bytes)| (within(path), bytes)).collect()))
    }

    fn explain(&self, level: &Path, error: &LevelError) -> String {
        let name = |path: &Path| plain_name(path).display().to_string();
        if self.find(error.file()).is_none() && name(error.file()) != name(level) {
            let (level, needed) = (name(level), name(error.file()));
            return format!(
                "{level} needs {needed}. Pick or drop them together, or drop their folder."
            );
        }
        let folders = Path::new(NEST).ancestors().filter(|folder| folder.starts_with("parcel"));
        folders.fold(error.to_string(), |text, folder| {
            text.replace(&format!("{}/", folder.display()), "")
        })
    }

    /// The file whose path ends most like this one.
    fn find(&self, wanted: &Path) -> Option<&[u8]> {
        let likeness = |path: &Path| {
            path.iter()
                .rev()
                .zip(wanted.iter().rev())
                .take_while(|(a, b)| a.eq_ignore_ascii_case(b))
                .count()
        };
        let (path, bytes) = self.0.iter().rev().max_by_key(|(path, _)| likeness(path))?;
        (likeness(path) > 0).then_some(bytes)
    }
}

/// The lower, the likelier that a file is the level, and not something that the level needs.
fn likelihood(path: &Path) -> u8 {
    match Format::of(path) {
        Some(Format::Toml) => 0,
        Some(Format::Tiled) if path.extension().is_some_and(|it| it == "json") => 2,
        Some(Format::TextGrid) => 3,
        Some(Format::Picture) => 4,
        Some(_) => 1,
        None => 5,
    }
}

/// A name that is short, can be shown, and is not hidden.
fn plain_name(path: &Path) -> PathBuf {
    let plain = |part: Option<&std::ffi::OsStr>, most: usize| {
        let part = part.unwrap_or_default().to_string_lossy().replace(char::is_control, "");
        format!("{:.most$}", part.replace('\\', "-").trim_start_matches(['.', ' ']))
    };
    let stem = Some(plain(path.file_stem(), 60)).filter(|stem| !stem.is_empty());
    PathBuf::from(stem.unwrap_or("level".into())).with_added_extension(plain(path.extension(), 8))
}
