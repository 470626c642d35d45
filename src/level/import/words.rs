//! The words that games use for walls and units, in any case and with any separators.

use crate::level::{MarkerKind, Terrain};
use heck::ToSnakeCase;

/// Stems that mean a wall wherever they stand in a word.
const SURE_STEMS: &str = "collis collid colis kollis obstac obstruct impass";
/// Words that mean a wall, but are also used of art.
const WALLS: &str = "wall block blocked blocker blocking blockade solid barrier boundary boundarie";
const PASSABLE: &str =
    "walk walkable walking passable pass passage traversable navigable pathable accessible";
const NEGATIONS: &str = "not non no un im without cannot";
/// With one of these, a wall is a picture of one.
const DECORATION: &str = "top deco decor decoration decal detail shadow overlay back background bg behind trim fake secret torch jump";
/// With one of these, it stops something other than a walker.
const NOT_FOR_WALKERS: &str =
    "sensor trigger camera light sight view vision bullet projectile enemy hurt damage";
/// What may stand beside the word that matters in a property's name.
const PROPERTY_FILLERS: &str =
    "is has can ge tile layer player movement move enable enabled flag cell type body object";
/// The same in a marker's name.
const MARKER_FILLERS: &str = "spawn spawner spawning point start starting pos position location marker entity object layer tile one the main default initial";
const ENEMIES: &str =
    "enemy enemie monster mob zombie skeleton goblin slime ghost boss baddie creep";
const TREASURE: &str = "chest coin gem loot gold diamond collectible collectable pickup goal";
/// With one of these, a name is of a place or a way, and not of who goes there.
const PLACES: &str = "path patrol route waypoint zone area region bound limit range door gate room trigger turn stop";

/// A name as lowercase words, without digits.
pub(super) struct Words(Vec<String>);

/// Whether a list has a word, or its singular.
fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| word.strip_prefix(known).is_some_and(|end| matches!(end, "" | "s")))
}

/// A word, and what is left of it if it was run together with a common one.
fn cores(word: &str) -> impl Iterator<Item = &str> {
    let starts = ["is", "can", "map", "tile", "invisible"].map(|start| word.strip_prefix(start));
    let ends = ["layer", "map", "tiles", "tile", "objects"].map(|end| word.strip_suffix(end));
    [word].into_iter().chain(starts.into_iter().chain(ends).flatten())
}

fn is_sure_wall(word: &str) -> bool {
    SURE_STEMS.split(' ').any(|stem| word.contains(stem))
}

fn is_wall(word: &str) -> bool {
    is_sure_wall(word) || cores(word).any(|core| has(WALLS, core))
}

fn is_passable(word: &str) -> bool {
    cores(word).any(|core| has(PASSABLE, core))
}

impl Words {
    pub fn of(name: &str) -> Self {
        let snake = String::from_iter(name.chars().take(100)).to_snake_case();
        let mut words = Vec::new();
        for word in snake.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty()) {
            let negated = NEGATIONS.split(' ').filter_map(|no| word.strip_prefix(no));
            let starts_with_stem =
                |rest: &str| SURE_STEMS.split(' ').any(|stem| rest.starts_with(stem));
            match negated
                .into_iter()
                .find(|rest| starts_with_stem(rest) || has(WALLS, rest) || has(PASSABLE, rest))
            {
                Some(rest) => words.extend(["not".into(), rest.into()]),
                None => words.push(word.into()),
            }
        }
        Self(words)
    }

    fn any(&self, test: impl Fn(&str) -> bool) -> bool {
        self.0.iter().any(|word| test(word))
    }

    pub fn mention(&self, list: &str) -> bool {
        self.any(|word| has(list, word))
    }

    fn without(&self, list: &str) -> Vec<&str> {
        self.0.iter().map(String::as_str).filter(|word| !has(list, word)).collect()
    }

    /// Whether what has this name blocks or is open, if the name says.
    pub fn blocks(&self) -> Option<bool> {
        let is_wall = self.any(is_sure_wall) || (self.any(is_wall) && !self.mention(DECORATION));
        let says = is_wall.then_some(true).or(self.any(is_passable).then_some(false));
        let says = says
            .filter(|_| !self.mention(NOT_FOR_WALKERS) && !self.mention("behind under through"))?;
        Some(says != self.mention(NEGATIONS))
    }

    /// The same for a property that is true. `wall_jump` and `blocks_light` say nothing.
    pub fn flag_blocks(&self) -> Option<bool> {
        let rest = self.without(PROPERTY_FILLERS).into_iter().filter(|word| !has(NEGATIONS, word));
        let is_plain = |word| is_wall(word) || is_passable(word);
        self.blocks().filter(|_| rest.into_iter().all(is_plain))
    }

    /// Whether a property of this name holds what kind of thing its owner is.
    pub fn is_category(&self) -> bool {
        matches!(self.without("tile object entity")[..], [word] if has("type kind class category tag terrain", word))
    }

    pub fn is_cost(&self) -> bool {
        matches!(self.without("move movement walk path tile travel terrain")[..], ["cost"])
    }

    /// The name without the words that any marker's may have.
    pub fn subject(&self) -> String {
        self.without(MARKER_FILLERS).join(" ")
    }

    /// The marker that this names, and whether it is one even on a layer of walls.
    pub fn marker(&self) -> Option<(MarkerKind, bool)> {
        let subject = self.subject();
        let is_start =
            subject.is_empty() && (self.mention("start starting") || self.0 == ["spawn", "point"]);
        let is_player =
            |end| subject.strip_suffix(end).is_some_and(|it| has("player hero orc", it));
        Some(match &*subject {
            _ if is_start || subject == "startpoint" => (MarkerKind::Player, true),
            _ if ["", "spawn", "start", "pos"].into_iter().any(is_player) => {
                (MarkerKind::Player, true)
            }
            _ if self.mention(PLACES) || self.any(is_wall) => return None,
            "knight" | "knights" | "enemyspawn" => (MarkerKind::Enemy, true),
            "ogre" | "ogres" => (MarkerKind::Ogre, true),
            _ if self.mention(ENEMIES) => (MarkerKind::Enemy, true),
            _ if self.mention("treasure") => (MarkerKind::Treasure, true),
            _ if subject.rsplit(' ').next().is_some_and(|last| has(TREASURE, last)) => {
                (MarkerKind::Treasure, false)
            }
            _ => return None,
        })
    }

    /// Whether it says that something appears here, and not what.
    pub fn is_bare_spawn(&self) -> bool {
        matches!(&*self.subject(), "" | "spawnpoint") && self.mention("spawn spawnpoint")
    }

    /// The terrain that a value of this name stands for. Values are few and named with care, so
    /// more words count than for art.
    pub fn terrain(&self) -> Option<Terrain> {
        const TERRAINS: [(&str, Terrain); 7] = [
            ("shallow ford", Terrain::Shallows),
            ("mud swamp marsh bog", Terrain::Mud),
            ("road", Terrain::Road),
            (
                "floor grass ladder stair path bridge door empty air open free sand white",
                Terrain::Grass,
            ),
            ("water lava river sea ocean lake", Terrain::DeepWater),
            ("tree forest", Terrain::Tree),
            ("stone rock cliff mountain fence brick building black", Terrain::Wall),
        ];
        TERRAINS.iter().find(|(list, _)| self.mention(list)).map(|&(_, terrain)| terrain)
    }
}

/// What a property's value says, if it is a yes or a no. Some games only ask whether it is there.
pub(super) fn truth(value: &str) -> Option<bool> {
    match &*value.trim().to_lowercase() {
        "" | "true" | "yes" | "y" | "on" => Some(true),
        "false" | "no" | "n" | "off" | "none" | "0" => Some(false),
        other => (other == "1").then_some(true),
    }
}

/// A cost within our range, with a decimal point or a comma.
pub(super) fn cost(value: &str) -> Option<f32> {
    value.trim().replace(',', ".").parse().ok().filter(|cost| crate::Grid::COSTS.contains(cost))
}
