//! Makes a level of a map, and says what is doubtful about it.

use super::{
    Import, Meaning, PartKind, Reason, choice,
    laying::Builder,
    map::{Map, property},
    parts::Parts,
    raster::TooMuchWork,
    report::list,
    terms, usual,
};
use crate::level::{Level, LevelError, art, printable, read::Reading};
use std::{mem::take, path::Path, sync::Arc};

/// The most warnings that one map gets.
pub(super) const MAX_NOTES: usize = 10;
const HOW_TO_CHOOSE: &str = "with C in the game or with --walls";

pub(super) fn level(path: &Path, mut map: Map, reading: Reading) -> Result<Level, LevelError> {
    let legend = terms::legend(path, &map.properties, reading)?;
    let mut notes = take(&mut map.notes);
    let (mut parts, choice) = (Parts::of(&map), reading.choice.cloned().unwrap_or_default());
    let mut doubts = Vec::new();
    let hints = usual::assign(&map, &mut parts, &legend, &mut doubts);
    let names_walls = parts.all.iter().any(|part| {
        part.taken == Some((Meaning::WALL, Reason::Name)) && part.kind != PartKind::Property
    });
    for (fault, is_fatal) in [(map.doubt.take(), true), (map.lack.take(), !names_walls)] {
        let Some(fault) = fault else { continue };
        if is_fatal && reading.choice.is_none() {
            let fix = fault.fix().unwrap_or_default();
            return Err(fault.clone().with_fix(format_args!(
                "{fix}; or do without it by choosing the walls, {HOW_TO_CHOOSE}"
            )));
        }
        notes.insert(
            0,
            format!("{}: {}, so the map is read without it", fault.file().display(), fault.cause()),
        );
    }
    notes.extend(doubts.into_iter().filter(|_| !choice.says_what_blocks()));
    notes.extend(choice::apply(path, &choice, &mut parts.all, &legend)?);

    let mut builder = Builder::new(&map, &map.kinds, &parts, &hints, &legend);
    let layers = builder.layers(map.layers).map_err(|TooMuchWork| {
        LevelError::new(path, "the map's shapes cover its tiles too many times over")
            .with_fix("remove overlapping shapes, or draw the walls on a layer of tiles")
    })?;
    let Builder { ground, markers, tracks, is_shown, notes: strays, .. } = builder;
    notes.extend(strays);
    parts.all.iter_mut().zip(&ground.gave).for_each(|(part, &gave)| part.gave = gave);
    let mut level =
        ground.into_level(markers, legend).map_err(|error| LevelError::new(path, error))?;
    notes.extend(terms::read(&map.properties, &mut level));
    notes.extend(tracks.iter().filter_map(|track| track.add_to(&mut level).err()));
    let sprites = map.kinds.iter().map(|kind| kind.sprite).collect();
    let mut art =
        map.art.map(|art| art::Art { tile_size: map.tile_size.as_uvec2(), sprites, layers, ..art });
    art.iter_mut().for_each(|art| art.drop_unused(&is_shown));
    let missing = art.iter().flat_map(art::Art::images).filter(|image| image.bytes.is_none());
    notes.extend(missing.map(|image| format!("the image {} can't be read", image.path.display())));
    notes.truncate(MAX_NOTES);
    let mut import = Import { map: path.into(), choice, levels: map.levels, parts: parts.all };
    import.parts.sort_by_key(|part| part.kind);
    notes.splice(..0, doubt_of_walls(&import, &level));
    let title = import.levels.as_ref().map(|(names, place)| names[*place].replace('_', " "));
    Ok(Level {
        name: property(&map.properties, "name").map(Into::into).or(title),
        hint: property(&map.properties, "hint").map(Into::into),
        notes: notes.iter().map(printable).collect(),
        art: art.map(Arc::new),
        import: Some(Arc::new(import)),
        ..level
    })
}

fn doubt_of_walls(import: &Import, level: &Level) -> Option<String> {
    let taken = import.taken(level.legend());
    let guesses = Vec::from_iter(taken.iter().filter(|it| it.2 == Reason::Guess));
    if let Some((_, meaning, _)) = guesses.first() {
        let (parts, meaning) =
            (list(guesses.iter().map(|it| it.0), 4), meaning.name(level.legend()));
        return Some(format!(
            "nothing says what blocks, so the {meaning} may not be {parts}: choose {HOW_TO_CHOOSE}"
        ));
    }
    let blocks =
        taken.iter().any(|(part, meaning, _)| part.gave > 0 && meaning.blocks(level.legend()));
    (!blocks).then(|| format!("nothing in the map blocks: choose its walls, {HOW_TO_CHOOSE}"))
}
