//! Lays the user's choice over what the usual words gave, and makes a choice by ticking parts.

use super::{Import, Meaning, Part, PartKind, Reason, report::list};
use crate::level::{Choice, Legend, LevelError, printable, source::nearest};
use std::{collections::HashMap, path::Path};

/// The most parts that a choice may name in short, since each is held against every part.
const MAX_SHORT_NAMES: usize = 256;

/// Gives the chosen parts their meanings, and returns the warnings.
pub(super) fn apply(
    path: &Path,
    choice: &Choice,
    parts: &mut [Part],
    legend: &Legend,
) -> Result<Vec<String>, LevelError> {
    let lists = choice.lists.iter().map(|(name, list)| Ok((meaning(path, name, legend)?, list)));
    let lists: Vec<_> = lists.collect::<Result<_, LevelError>>()?;
    let says_what_blocks = lists.iter().any(|(it, _)| [Meaning::WALL, Meaning::Floor].contains(it));
    for part in parts.iter_mut() {
        part.taken.take_if(|(old, _)| {
            lists.iter().any(|(new, _)| old == new) || (says_what_blocks && old.blocks(legend))
        });
    }
    let exact: HashMap<_, _> = parts.iter().map(Part::to_string).zip(0..).collect();
    let (mut notes, mut short_names) = (Vec::new(), 0);
    for (meaning, names) in lists {
        let mut unknown = Vec::new();
        for name in names {
            short_names += usize::from(!exact.contains_key(name));
            let found = match exact.get(name) {
                Some(&place) => vec![place],
                None if short_names <= MAX_SHORT_NAMES => find(parts, name),
                None => Vec::new(),
            };
            unknown.extend(found.is_empty().then_some(name));
            found
                .into_iter()
                .for_each(|place| parts[place].taken = Some((meaning, Reason::Chosen)));
        }
        let Some(first) = unknown.first() else { continue };
        let cause = format!(
            "the map has no `{}`",
            Vec::from_iter(unknown.iter().map(|it| it.as_str())).join("` or `")
        );
        // A map changes, and may lose its last tile or object of a kind. It must not lose its walls.
        if unknown.len() < names.len() || !meaning.blocks(legend) {
            notes.push(format!("{cause}; {}", advice(parts, first)));
        } else {
            return Err(LevelError::new(path, cause).with_fix(advice(parts, first)));
        }
    }
    Ok(notes)
}

fn meaning(path: &Path, name: &str, legend: &Legend) -> Result<Meaning, LevelError> {
    let own = [Meaning::WALL, Meaning::Floor, Meaning::Ignored];
    let spelling = name.to_lowercase();
    let cost = spelling.strip_prefix("cost").and_then(super::words::cost).map(Meaning::Cost);
    let found = own.into_iter().find(|it| it.name(legend) == spelling);
    found.or(legend.named(&spelling).map(Meaning::Symbol)).or(cost).ok_or_else(|| {
        let all = own.into_iter().chain(legend.symbols().map(Meaning::Symbol));
        let all = Vec::from_iter(all.map(|it| it.name(legend)));
        LevelError::new(path, format_args!("nothing can be chosen as `{name}`")).with_fix(
            match nearest(name, &all) {
                Some(right) => format!("did you mean `{right}`?"),
                None => format!("write one of {}, or a cost such as `cost 3`", all.join(", ")),
            },
        )
    })
}

/// The parts that a short name stands for. Letter case matters only where it tells two apart.
fn find(parts: &[Part], name: &str) -> Vec<usize> {
    let name = name.trim();
    let with = |same: fn(&str, &str) -> bool| {
        let is_meant = |part: &Part| {
            let of_kind = name
                .split_once(':')
                .filter(|(kind, _)| kind.eq_ignore_ascii_case(part.kind.word()));
            let name = of_kind.map_or(name, |(_, name)| name.trim());
            let short = match part.kind {
                PartKind::Tile => part.name.rsplit('/').next(),
                PartKind::Property => {
                    part.name.split('=').next().filter(|_| !part.name.ends_with("=false"))
                }
                _ => None,
            };
            same(&part.name, name.strip_suffix("=true").unwrap_or(name))
                || short.is_some_and(|short| same(short, name))
        };
        Vec::from_iter((0..parts.len()).filter(|&place| is_meant(&parts[place])))
    };
    Some(with(|a, b| a == b))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| with(str::eq_ignore_ascii_case))
}

fn advice(parts: &[Part], name: &str) -> String {
    let bare = name.split_once(':').map_or(name, |(_, name)| name);
    let words = parts.iter().filter(|part| part.kind != PartKind::Tile);
    let near = nearest(bare, words.map(|part| &part.name));
    match parts.iter().find(|part| Some(&part.name) == near) {
        Some(part) => format!("did you mean `{}`?", printable(part)),
        None => {
            let mut parts = Vec::from_iter(parts);
            parts.sort_by_key(|part| part.kind);
            format!("it has {}", list(parts.into_iter(), 12))
        }
    }
}

impl Import {
    /// What a [`Choice`] calls one of the [levels](Self::levels): its name, unless an earlier one has that too.
    pub fn level_name(&self, place: usize) -> String {
        let names = self.levels.as_ref().map_or(&[][..], |(names, _)| names);
        names
            .get(place)
            .filter(|name| !names[..place].contains(name))
            .cloned()
            .unwrap_or((place + 1).to_string())
    }

    /// The choice that gives one of the [parts](Self::parts) another meaning, or none, and leaves
    /// all the others as they are.
    pub fn choice_with(&self, part: &Part, meaning: Option<Meaning>, legend: &Legend) -> Choice {
        let now =
            |it: &Part| if it == part { meaning } else { it.taken.map(|(meaning, _)| meaning) };
        let mut changed = Vec::from_iter(meaning.into_iter().chain(part.taken.map(|(old, _)| old)));
        if changed.iter().any(|it| it.blocks(legend)) {
            changed.extend(self.parts.iter().filter_map(now).filter(|it| it.blocks(legend)));
            changed.push(Meaning::WALL);
        }
        let mut lists = Choice::default();
        changed
            .iter()
            .for_each(|it| _ = lists.lists.insert(it.name(legend).to_lowercase(), Vec::new()));
        for (part, meaning) in self.parts.iter().filter_map(|it| Some((it, now(it)?))) {
            lists
                .lists
                .entry(meaning.name(legend).to_lowercase())
                .and_modify(|list| list.push(part.to_string()));
        }
        lists.over(self.choice.clone())
    }
}
