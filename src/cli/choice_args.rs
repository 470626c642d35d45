//! The flags that say what another editor's map means.

use crate::level::{Choice, Level, printable};
use std::path::Path;

#[derive(clap::Args)]
#[command(next_help_heading = "Another editor's map (`orcstar check MAP` lists its parts)")]
pub(super) struct ChoiceArgs {
    /// What blocks, in place of the usual words: layer:NAME, property:NAME, class:NAME, object:NAME,
    /// shapes:TILESET or tile:ID. Each of these flags may be repeated
    #[arg(long, value_name = "PART", allow_negative_numbers = true)]
    walls: Vec<String>,
    /// What can be walked on, when all else blocks
    #[arg(long, value_name = "PART", allow_negative_numbers = true)]
    floor: Vec<String>,
    /// What counts for nothing
    #[arg(long, value_name = "PART", allow_negative_numbers = true)]
    ignore: Vec<String>,
    /// Take a part for a marker or a terrain, as in knight=object:zombie or mud=tile:3
    #[arg(long, value_name = "NAME=PART", value_parser = pair)]
    choose: Vec<(String, String)>,
    /// The level of an LDtk project: its name, or its number from 1 [default: 1]
    #[arg(long = "level", value_name = "NAME")]
    ldtk_level: Option<String>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, part) =
        text.split_once('=').ok_or("write a name and a part, as in knight=object:zombie")?;
    Ok((name.into(), part.into()))
}

impl ChoiceArgs {
    /// The choice, if any flag was given.
    pub fn choice(&self) -> Option<Choice> {
        let lists = [
            (Choice::WALLS, &self.walls),
            (Choice::FLOOR, &self.floor),
            (Choice::IGNORE, &self.ignore),
        ];
        let parts =
            lists.into_iter().flat_map(|(list, parts)| parts.iter().map(move |part| (list, part)));
        let parts = parts.chain(self.choose.iter().map(|(list, part)| (&**list, part)));
        let start = Choice { level: self.ldtk_level.clone(), ..Choice::default() };
        let choice = parts.fold(start, |choice, (list, part)| choice.with(list, part));
        (choice != Choice::default()).then_some(choice)
    }
}

/// Says what is doubtful about how a level was read, since an answer on it is then doubtful too.
pub(super) fn warn(path: &Path, level: &Level) {
    level
        .notes()
        .iter()
        .for_each(|note| eprintln!("warning: {}: {note}", printable(path.display())));
}
