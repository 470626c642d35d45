//! What can stand on a tile, and the character that spells it in a map.

/// What covers a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Terrain {
    /// `.`
    Grass,
    /// `=`
    Road,
    /// `,`
    Mud,
    /// `~`
    Shallows,
    /// `#`, which blocks.
    Wall,
    /// `T`, which blocks.
    Tree,
    /// `W`, which blocks.
    DeepWater,
}

/// What a marker puts into the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MarkerKind {
    /// `P`: one of the player's orcs.
    Player,
    /// `E`: an enemy.
    Enemy,
    /// `O`: a large enemy, which needs gaps two tiles wide.
    Ogre,
    /// `*`: treasure.
    Treasure,
}

/// One character of a map: terrain, or a marker on grass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symbol {
    /// Bare terrain.
    Terrain(Terrain),
    /// A marker, on grass.
    Marker(MarkerKind),
}

impl Symbol {
    /// Every symbol: open terrain, blocking terrain, then markers.
    pub const ALL: [Self; 11] = [
        Self::Terrain(Terrain::Grass),
        Self::Terrain(Terrain::Road),
        Self::Terrain(Terrain::Mud),
        Self::Terrain(Terrain::Shallows),
        Self::Terrain(Terrain::Wall),
        Self::Terrain(Terrain::Tree),
        Self::Terrain(Terrain::DeepWater),
        Self::Marker(MarkerKind::Player),
        Self::Marker(MarkerKind::Enemy),
        Self::Marker(MarkerKind::Ogre),
        Self::Marker(MarkerKind::Treasure),
    ];

    /// The symbol that a character spells, in either letter case.
    #[inline]
    pub fn from_char(character: char) -> Option<Self> {
        const BY_CODE: [Option<Symbol>; 128] = {
            let (mut table, mut index) = ([None; 128], 0);
            while index < Symbol::ALL.len() {
                let symbol = Symbol::ALL[index];
                table[symbol.to_char() as usize] = Some(symbol);
                table[symbol.to_char().to_ascii_lowercase() as usize] = Some(symbol);
                index += 1;
            }
            table
        };
        *BY_CODE.get(character as usize)?
    }

    /// The character that spells it.
    #[inline]
    pub const fn to_char(self) -> char {
        self.spelling().0
    }

    /// What it is called.
    pub const fn name(self) -> &'static str {
        self.spelling().1
    }

    /// The terrain that it puts on its tile.
    #[inline]
    pub const fn terrain(self) -> Terrain {
        match self {
            Self::Terrain(terrain) => terrain,
            Self::Marker(_) => Terrain::Grass,
        }
    }

    #[inline]
    const fn spelling(self) -> (char, &'static str) {
        match self {
            Self::Terrain(Terrain::Grass) => ('.', "grass"),
            Self::Terrain(Terrain::Road) => ('=', "road"),
            Self::Terrain(Terrain::Mud) => (',', "mud"),
            Self::Terrain(Terrain::Shallows) => ('~', "shallows"),
            Self::Terrain(Terrain::Wall) => ('#', "wall"),
            Self::Terrain(Terrain::Tree) => ('T', "tree"),
            Self::Terrain(Terrain::DeepWater) => ('W', "deep water"),
            Self::Marker(MarkerKind::Player) => ('P', "orc"),
            Self::Marker(MarkerKind::Enemy) => ('E', "enemy"),
            Self::Marker(MarkerKind::Ogre) => ('O', "ogre"),
            Self::Marker(MarkerKind::Treasure) => ('*', "treasure"),
        }
    }

    /// Every symbol with its name, on one line.
    pub(super) fn legend() -> String {
        Self::ALL.map(|symbol| format!("{} {}", symbol.to_char(), symbol.name())).join("  ")
    }
}
