//! What each part of a map most likely means.

use super::{
    Meaning, Part, PartKind, Reason,
    map::{Content, Map, Sort},
    parts::{Owners, Parts},
    symbols,
    words::{self, Words, truth},
};
use crate::level::{Legend, MarkerKind, Symbol, Terrain};

/// Layers that are the walls of many a game in which no word says so.
const LIKELY_WALLS: &str =
    "platform building house tree rock water fence cliff furniture structure";
const PLAYER: Meaning = Meaning::Symbol(Symbol::Marker(MarkerKind::Player));

/// What a part's name says, beyond its meaning.
#[derive(Clone, Copy, Default)]
pub(super) struct Hint {
    /// That what has it doesn't block.
    pub is_open: bool,
    /// That this holds, or that it is a marker, even on a layer of walls.
    pub is_sure: bool,
    /// The terrain that it looks like.
    pub look: Option<Terrain>,
}

/// Gives the parts their usual meanings, and returns a hint for each.
pub(super) fn assign(
    map: &Map,
    parts: &mut Parts,
    legend: &Legend,
    notes: &mut Vec<String>,
) -> Vec<Hint> {
    let mut hints = vec![Hint::default(); parts.all.len()];
    for ((part, &owners), hint) in parts.all.iter_mut().zip(&parts.owners).zip(&mut hints) {
        let meaning = match part.kind {
            _ if part.uses == 0 => None,
            PartKind::Shapes => Some(Meaning::WALL),
            PartKind::Property => of_property(part, hint, legend, notes),
            PartKind::Layer => of_layer(&part.name, owners, hint, legend),
            PartKind::Tile if !owners.symbols => None,
            _ => of_name(&part.name, owners.values || owners.symbols, hint, legend),
        };
        let reason = match part.kind {
            PartKind::Shapes => Reason::Shape,
            PartKind::Tile => Reason::Custom,
            _ => Reason::Name,
        };
        part.taken = meaning.map(|meaning| (meaning, reason));
    }
    symbols::assign(map, parts, legend);
    defer_to_properties(map, parts);
    sort_out_full_layers(map, parts, legend, notes);
    if !blocks_any(&parts.all, legend) {
        guess_walls(map, parts, &hints);
    }
    if !parts.all.iter().any(|part| part.taken.is_some_and(|(meaning, _)| meaning == PLAYER)) {
        // Where there are many, they are for monsters or for rounds of a match.
        let is_start = |(part, _): &(&mut Part, _)| {
            let is_name = part.kind != PartKind::Property && part.taken.is_none();
            part.uses == 1 && is_name && Words::of(&part.name).is_bare_spawn()
        };
        if let Some((part, hint)) = parts.all.iter_mut().zip(&mut hints).find(is_start) {
            (part.taken, hint.is_sure) = (Some((PLAYER, Reason::Name)), true);
        }
    }
    hints
}

fn blocks_any(parts: &[Part], legend: &Legend) -> bool {
    parts.iter().any(|part| part.taken.is_some_and(|(meaning, _)| meaning.blocks(legend)))
}

fn of_property(
    part: &Part,
    hint: &mut Hint,
    legend: &Legend,
    notes: &mut Vec<String>,
) -> Option<Meaning> {
    let (name, value) = part.property()?;
    let (name, said) = (Words::of(name), Words::of(value));
    if name.is_cost() {
        return words::cost(value).map(Meaning::Cost);
    } else if name.is_category() {
        return of_name(value, false, hint, legend);
    }
    if let Some((kind, true)) = name.marker().filter(|_| value.is_empty() && !name.mention("start"))
    {
        return Some(Meaning::Symbol(Symbol::Marker(kind)));
    }
    let blocks_if_true = name.flag_blocks()?;
    let is_whole = said.mention("full all whole") || value.parse::<u32>().is_ok();
    let blocks = truth(value)
        .or(is_whole.then_some(true))
        .map(|is_true| is_true == blocks_if_true)
        .or(said.blocks());
    if blocks.is_none() {
        notes.push(format!(
            "the property `{}` is neither true nor false, and is passed over",
            part.name
        ));
    }
    (hint.is_open, hint.is_sure) = (!blocks?, !blocks_if_true);
    blocks?.then_some(Meaning::WALL)
}

fn of_layer(name: &str, owners: Owners, hint: &mut Hint, legend: &Legend) -> Option<Meaning> {
    let words = Words::of(name);
    hint.is_open = words.blocks() == Some(false);
    match words.blocks() {
        Some(true) if owners.layers_of_tiles => Some(Meaning::WALL),
        // A layer of tiles is called Player for what it is drawn with.
        _ if owners.layers_of_objects => {
            marker(&words, name, legend).map(|(kind, _)| Meaning::Symbol(Symbol::Marker(kind)))
        }
        _ => None,
    }
}

/// The meaning of a class, or of an object's or a value's name.
fn of_name(name: &str, is_value: bool, hint: &mut Hint, legend: &Legend) -> Option<Meaning> {
    let words = Words::of(name);
    if let Some((kind, is_sure)) = marker(&words, name, legend).filter(|_| name.chars().count() > 1)
    {
        hint.is_sure = is_sure || is_value;
        return Some(Meaning::Symbol(Symbol::Marker(kind)));
    }
    let own = legend.named(&name.replace('_', " ")).or(legend.named(name));
    hint.look = own.filter(|it| matches!(it, Symbol::Terrain(_))).map(|it| legend.ground(it));
    (hint.is_open, hint.is_sure) = (words.blocks() == Some(false), is_value);
    let cost = name
        .to_lowercase()
        .strip_prefix("cost")
        .and_then(|rest| words::cost(&rest.trim_start_matches('_').replace('_', ".")));
    // Other people's classes must not block by chance, so for art only the map's own terrain counts.
    let terrain = hint.look.filter(|&look| is_value || legend.is_own(look));
    let terrain = terrain.or((words.blocks() == Some(true)).then_some(Terrain::Wall));
    let terrain = terrain.or(words.terrain().filter(|_| is_value));
    cost.filter(|_| is_value)
        .map(Meaning::Cost)
        .or(terrain.map(|it| Meaning::Symbol(Symbol::Terrain(it))))
}

fn marker(words: &Words, name: &str, legend: &Legend) -> Option<(MarkerKind, bool)> {
    let subject = words.subject();
    let names = [name, &subject, subject.strip_suffix('s').unwrap_or_default()];
    let own = names.into_iter().find_map(|name| match legend.named(name)? {
        symbol @ Symbol::Marker(kind) => legend.spelling(symbol).map(|_| kind),
        Symbol::Terrain(_) => None,
    });
    // A wall may well be called a guard, but not an ogre.
    own.map(|kind| (kind, kind.index() <= MarkerKind::Treasure.index())).or(words.marker())
}

/// In Phaser's games a layer called Walls is art, of which only the tiles that collide block.
fn defer_to_properties(map: &Map, parts: &mut Parts) {
    for (_, of_layer) in map
        .layers
        .iter()
        .zip(&parts.of_layers)
        .filter(|(it, _)| it.tint.is_some() && matches!(it.content, Content::Cells { .. }))
    {
        let collides = |&id: &usize| {
            parts.all[id].taken.is_some()
                && parts.all[id]
                    .property()
                    .is_some_and(|(name, _)| Words::of(name).mention("collide"))
        };
        if of_layer.kinds.iter().flat_map(|&(kind, _)| &parts.of_kinds[kind]).any(collides) {
            let is_art = |id: &&usize| {
                parts.all[**id].kind == PartKind::Layer
                    && Words::of(&parts.all[**id].name).mention("wall")
            };
            let art = of_layer.own.iter().find(is_art);
            art.into_iter().for_each(|&id| parts.all[id].taken = None);
        }
    }
}

/// A layer of walls that has a tile everywhere has one for open ground too.
fn sort_out_full_layers(map: &Map, parts: &mut Parts, legend: &Legend, notes: &mut Vec<String>) {
    for (layer, of_layer) in map.layers.iter().zip(&parts.of_layers) {
        let (kinds, cells) = (&of_layer.kinds, of_layer.kinds.iter().map(|&(_, count)| count));
        let is_full = matches!(layer.content, Content::Cells { .. })
            && cells.sum::<usize>() == map.size.element_product() as usize;
        let is_wall = |&&id: &&usize| parts.all[id].taken == Some((Meaning::WALL, Reason::Name));
        let Some(&id) = of_layer.own.iter().find(is_wall).filter(|_| is_full && kinds.len() > 1)
        else {
            continue;
        };
        parts.all[id].taken = None;
        let mut ids = kinds.iter().flat_map(|&(kind, _)| &parts.of_kinds[kind]);
        if !ids.any(|&id| blocks_any(&parts.all[id..=id], legend)) {
            notes.push(format!("{} has a tile everywhere, so it can't all be wall", parts.all[id]));
            let mut tiles = Vec::from_iter(
                kinds.iter().filter_map(|&(kind, _)| parts.of_kinds[kind].first().copied()),
            );
            tiles.sort_by_key(|&id| (parts.all[id].name.len(), parts.all[id].name.clone()));
            // Tilesets for collisions begin with the open one.
            tiles
                .iter()
                .skip(1)
                .for_each(|&id| parts.all[id].taken = Some((Meaning::WALL, Reason::Guess)));
        }
    }
}

/// Takes the likeliest parts for walls, or for the floor, when no word says.
fn guess_walls(map: &Map, parts: &mut Parts, hints: &[Hint]) {
    let free = |&id: &usize| parts.all[id].uses > 0 && parts.all[id].taken.is_none();
    let all = || (0..parts.all.len()).filter(free);
    let says_walkable = |&id: &usize| {
        let name = parts.all[id].property().map_or(&*parts.all[id].name, |(name, _)| name);
        hints[id].is_open && Words::of(name).mention("walkable passable navigable traversable")
    };
    let is_unnamed_value = |&&(kind, _): &&(usize, usize)| {
        map.kinds[kind].sort == Sort::Value && parts.of_kinds[kind].iter().all(free)
    };
    let values = parts.of_layers.iter().rev().map(|layer| {
        Vec::from_iter(
            layer.kinds.iter().filter(is_unnamed_value).map(|&(kind, _)| parts.of_kinds[kind][0]),
        )
    });
    let is_likely = |&id: &usize| {
        parts.all[id].kind == PartKind::Layer
            && Words::of(&parts.all[id].name).mention(LIKELY_WALLS)
    };
    let guesses = [
        (Meaning::Floor, all().filter(says_walkable).collect()),
        (Meaning::WALL, values.into_iter().find(|ids| !ids.is_empty()).unwrap_or_default()),
        (Meaning::WALL, all().filter(is_likely).collect()),
    ];
    if let Some((meaning, ids)) = guesses.into_iter().find(|(_, ids)| !ids.is_empty()) {
        ids.into_iter().for_each(|id| parts.all[id].taken = Some((meaning, Reason::Guess)));
    }
}
