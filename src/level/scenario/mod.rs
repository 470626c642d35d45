//! `.scen` files: problems on a map, each with the cost of its cheapest route.

mod fields;
mod model;
mod patch_file;
mod version_1;
mod version_2;

pub use model::{Patch, Problem, Scenario};

use super::{
    LevelError,
    source::{Source, first_word, read_bytes},
};
use std::path::Path;

impl Scenario {
    /// Reads a `.scen` file and the files that it names. Moving AI's version 1 gives a scenario
    /// for each of its maps. The Grid-based Path Planning Competition's version 2 gives one, whose
    /// map changes between problems.
    ///
    /// A map or a patch file is looked for by its name beside the scenario, then by its path from
    /// there, then from the working folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Vec<Self>, LevelError> {
        let bytes = read_bytes(path.as_ref())?;
        let source = Source::decode(path.as_ref(), &bytes)?;
        let mut lines = source.lines().filter(|line| !line.starts_with('#')).peekable();
        let is_version_2 = |line: &&str| {
            let (key, value) = first_word(line);
            key.eq_ignore_ascii_case("version") && value.parse() == Ok(2.0)
        };
        match lines.next_if(is_version_2) {
            Some(_) => Ok(vec![version_2::read(&source, lines)?]),
            None => version_1::read(&source, lines),
        }
    }
}
