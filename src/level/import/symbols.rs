//! What the characters or numbers of a grid mean by custom.

use super::{
    Meaning, Reason,
    map::{Content, Map, Sort},
    parts::Parts,
};
use crate::level::{Legend, MarkerKind, Symbol, Terrain};

/// What walls are drawn with, the likeliest first.
const WALLS: &str = "#%X1xW*+@=wBO0";
/// What a start is marked with, and then what its goal may be.
const ENDS: [(&str, &str); 6] =
    [("S", "GEFTDX"), ("s", "geftdx"), ("P", ""), ("p", ""), ("@", ""), ("A", "BZ")];

/// One symbol of a grid.
struct Use<'a> {
    name: &'a str,
    count: usize,
    on_edge: usize,
}

impl Use<'_> {
    fn character(&self) -> Option<char> {
        self.name.parse().ok()
    }

    fn is_in(&self, characters: &str) -> bool {
        self.character().is_some_and(|it| characters.contains(it))
    }
}

type Meanings = Vec<Option<(Symbol, Reason)>>;

const WALL: Symbol = Symbol::Terrain(Terrain::Wall);
const GRASS: Symbol = Symbol::Terrain(Terrain::Grass);

/// Gives a meaning to the symbols that have none by their names.
pub(super) fn assign(map: &Map, parts: &mut Parts, legend: &Legend) {
    let Some(Content::Cells { block, .. }) = map.layers.first().map(|layer| &layer.content) else {
        return;
    };
    if map.kinds.last().is_none_or(|kind| kind.sort != Sort::Symbol) {
        return;
    }
    let ids = Vec::from_iter(parts.of_kinds[1..].iter().map(|ids| ids[0]));
    let of = |(kind, &id): (&'_ super::map::Kind, &usize)| (kind.name.clone(), parts.all[id].uses);
    let named = Vec::from_iter(map.kinds[1..].iter().zip(&ids).map(of));
    let mut uses =
        Vec::from_iter(named.iter().map(|(name, count)| Use { name, count: *count, on_edge: 0 }));
    let rows = block.cells.chunks(block.size.x as usize);
    let ends = rows.clone().take(1).chain(rows.clone().next_back()).flatten();
    let edge = ends.chain(rows.flat_map(|row| [&row[0], &row[row.len() - 1]]));
    edge.filter(|&&cell| cell != 0).for_each(|&cell| uses[cell as usize - 1].on_edge += 1);

    let meanings = match uses.iter().all(|it| it.name.parse::<f64>().is_ok()) {
        true => of_numbers(&uses),
        false => of_ours(&uses, legend).unwrap_or_else(|| of_characters(&uses)),
    };
    let has_named_walls =
        ids.iter().any(|&id| parts.all[id].taken.is_some_and(|(it, _)| it.blocks(legend)));
    for (id, meaning) in ids.into_iter().zip(meanings) {
        let meaning = meaning.filter(|&(_, reason)| reason != Reason::Guess || !has_named_walls);
        parts.all[id].taken = parts.all[id]
            .taken
            .or(meaning.map(|(symbol, reason)| (Meaning::Symbol(symbol), reason)));
    }
}

/// Nothing is -1 in Tiled's export, and 0 in most programs.
fn of_numbers(uses: &[Use]) -> Meanings {
    let named = |name| uses.iter().find(|it| it.name == name);
    let is_binary = uses.iter().all(|it| it.is_in("01"));
    let empty = named("-1").or(named("0")).filter(|_| !is_binary);
    let open = empty.or(uses.iter().max_by_key(|it| it.count)).map_or("0", |it| it.name);
    let open = if is_binary { "0" } else { open };
    // Beside walls of 1, a number that is there once is the start, and the next the goal.
    let is_end =
        |it: &&Use| open == "0" && named("1").is_some() && it.count == 1 && !it.is_in("01");
    let mut ends = Vec::from_iter(uses.iter().filter(is_end).map(|it| it.name));
    ends.sort_unstable();
    let is_plain = (open == "-1" && uses.len() <= 2)
        || uses.iter().all(|it| it.is_in("01") || ends.contains(&it.name));
    let reason = if is_plain { Reason::Custom } else { Reason::Guess };
    let meaning = |it: &Use| match ends.iter().take(2).position(|&end| end == it.name) {
        Some(0) => (Symbol::Marker(MarkerKind::Player), Reason::Custom),
        Some(_) => (Symbol::Marker(MarkerKind::Treasure), Reason::Custom),
        None if it.name == open => (GRASS, Reason::Custom),
        None => (WALL, reason),
    };
    uses.iter().map(meaning).map(Some).collect()
}

/// The rows of one of our own levels, unless they have a sign of being another game's.
fn of_ours(uses: &[Use], legend: &Legend) -> Option<Meanings> {
    let symbols: Vec<_> =
        uses.iter().map(|it| legend.spelt(it.character()?)).collect::<Option<_>>()?;
    let edge = (0..uses.len()).max_by_key(|&place| uses[place].on_edge)?;
    let is_ours = !uses[edge].is_in("%*+=BbOo") && uses.iter().any(|it| it.is_in(".#"));
    is_ours.then(|| symbols.into_iter().map(|symbol| Some((symbol, Reason::Custom))).collect())
}

fn of_characters(uses: &[Use]) -> Meanings {
    let is_drawn = |it: &Use| {
        it.character().is_some_and(|it| matches!(it, '─'..='╿' | '▀'..='▐' | '▓' | '■' | '⬛'))
    };
    let candidates =
        WALLS.chars().filter_map(|wall| uses.iter().find(|it| it.character() == Some(wall)));
    // An X may mark the spot, and a 0 is a wall only if it is all round the edge.
    let (edge, has_drawn) =
        (uses.iter().map(|it| it.on_edge).sum::<usize>(), uses.iter().any(is_drawn));
    let mut candidates = candidates.filter(|it| it.is_in("#") || it.count > 1);
    let fence = candidates.clone().find(|it| {
        2 * it.on_edge > edge
            && (!it.is_in("0O") || it.on_edge == edge)
            && !uses.iter().any(|it| it.is_in("#1"))
    });
    let has_lines = uses.iter().any(|it| it.is_in("|")) && uses.iter().any(|it| it.is_in("-_"));
    let wall = fence.or(candidates.find(|it| !it.is_in("0OB="))).filter(|_| !has_drawn);
    let is_usual = |it: &Use| {
        is_drawn(it)
            || wall.is_some_and(|wall| wall.name == it.name)
            || (has_lines && it.is_in("+-|_"))
    };
    let guess = uses
        .iter()
        .filter(|it| !is_floor(it) && it.count > 1)
        .max_by_key(|it| (it.on_edge, it.count));
    let guess = guess.filter(|_| !uses.iter().any(is_usual));

    let is_free = |it: &&Use| !is_usual(it) && guess.is_none_or(|guess| guess.name != it.name);
    let ends = ENDS
        .iter()
        .find(|(start, _)| uses.iter().filter(is_free).any(|it| it.is_in(start) && it.count <= 8));
    let (start, goals) = ends.copied().unwrap_or_default();
    let goal = goals.chars().find(|&goal| {
        uses.iter().filter(is_free).any(|it| it.character() == Some(goal) && it.count == 1)
    });
    let meaning = |it: &Use| {
        let symbol = match it.character() {
            _ if is_usual(it) => WALL,
            _ if !is_free(&it) => return Some((WALL, Reason::Guess)),
            _ if is_floor(it) => GRASS,
            _ if it.is_in(start) => Symbol::Marker(MarkerKind::Player),
            character if character.is_some() && character == goal => {
                Symbol::Marker(MarkerKind::Treasure)
            }
            Some('*' | '$') => Symbol::Marker(MarkerKind::Treasure),
            Some('E' | 'G' | 'M') if goals.is_empty() && !start.is_empty() => {
                Symbol::Marker(MarkerKind::Enemy)
            }
            _ => return None,
        };
        Some((symbol, Reason::Custom))
    };
    uses.iter().map(meaning).collect()
}

fn is_floor(symbol: &Use) -> bool {
    symbol.is_in(".0_-·░□⬜") || matches!(symbol.name, "space" | "white")
}
