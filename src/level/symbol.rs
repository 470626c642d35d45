//! What can be on a tile. Each is a place in its level's [`Legend`](super::Legend), which says what
//! it means. Those that every level has are named here.

#![expect(non_upper_case_globals, reason = "they are used as an open enum's variants")]

/// What covers a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Terrain(pub(super) u8);

impl Terrain {
    /// `.`
    pub const Grass: Self = Self(0);
    /// `=`
    pub const Road: Self = Self(1);
    /// `,`
    pub const Mud: Self = Self(2);
    /// `~`
    pub const Shallows: Self = Self(3);
    /// `#`, which blocks.
    pub const Wall: Self = Self(4);
    /// `T`, which blocks.
    pub const Tree: Self = Self(5);
    /// `W`, which blocks.
    pub const DeepWater: Self = Self(6);

    /// Its place among its legend's terrain.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a marker puts into the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MarkerKind(pub(super) u8);

impl MarkerKind {
    /// `P`: one of the player's orcs.
    pub const Player: Self = Self(0);
    /// `E`: a knight.
    pub const Enemy: Self = Self(1);
    /// `O`: a large enemy, which needs gaps two tiles wide.
    pub const Ogre: Self = Self(2);
    /// `*`: treasure.
    pub const Treasure: Self = Self(3);

    /// Its place among its legend's markers.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One character of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symbol {
    /// Bare terrain.
    Terrain(Terrain),
    /// A marker, on grass unless its kind says otherwise.
    Marker(MarkerKind),
}

impl Symbol {
    /// The symbols that no file can respell or take away, each with its character and its name.
    pub(crate) const FIXED: [(Self, u8, &str); 11] = [
        (Self::Terrain(Terrain::Grass), b'.', "grass"),
        (Self::Terrain(Terrain::Road), b'=', "road"),
        (Self::Terrain(Terrain::Mud), b',', "mud"),
        (Self::Terrain(Terrain::Shallows), b'~', "shallows"),
        (Self::Terrain(Terrain::Wall), b'#', "wall"),
        (Self::Terrain(Terrain::Tree), b'T', "tree"),
        (Self::Terrain(Terrain::DeepWater), b'W', "deep water"),
        (Self::Marker(MarkerKind::Player), b'P', "orc"),
        (Self::Marker(MarkerKind::Enemy), b'E', "knight"),
        (Self::Marker(MarkerKind::Ogre), b'O', "ogre"),
        (Self::Marker(MarkerKind::Treasure), b'*', "treasure"),
    ];
}
