//! The sprite sheets, which reload when they are repainted.

use crate::game::files::{Watch, assets};
use bevy::{asset::RenderAssetUsages, prelude::*};
use image::{RgbaImage, imageops};
use std::path::{Path, PathBuf};

/// A PNG file in `assets/art`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    /// The ground and the walls.
    Terrain,
    /// Six trees.
    Trees,
    /// The player's orc.
    Orc,
    /// An enemy.
    Knight,
    /// A large enemy.
    Ogre,
    /// Treasure, markers, icons and effects.
    Props,
    /// Whole tiles, for palettes.
    Tiles,
}

/// One picture of a sheet: its column and its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(pub Sheet, pub u32, pub u32);

impl Sheet {
    /// Every sheet.
    pub const ALL: [Self; 7] =
        [Self::Terrain, Self::Trees, Self::Orc, Self::Knight, Self::Ogre, Self::Props, Self::Tiles];

    /// The side of a cell in pixels, and the number of columns and of rows.
    const fn shape(self) -> (u32, u32, u32) {
        match self {
            Self::Terrain => (16, 16, 16),
            Self::Trees => (32, 6, 1),
            Self::Orc | Self::Knight => (24, 12, 4),
            Self::Ogre => (48, 12, 4),
            Self::Props => (16, 8, 4),
            Self::Tiles => (16, 8, 2),
        }
    }

    fn size(self) -> UVec2 {
        let (side, columns, rows) = self.shape();
        UVec2::new(columns, rows) * side
    }

    /// The row of pixels at which it begins, with all the sheets stacked.
    fn top(self) -> u32 {
        Self::ALL[..self as usize].iter().map(|sheet| sheet.size().y).sum()
    }

    /// The file that takes the place of the built-in sheet.
    pub fn path(self) -> PathBuf {
        Path::new(assets::ROOT).join("art").join(format!("{self:?}.png").to_lowercase())
    }

    fn decode(self, bytes: &[u8]) -> Result<RgbaImage, String> {
        let image = image::load_from_memory(bytes).map_err(|error| error.to_string())?;
        let (found, needed) = (UVec2::new(image.width(), image.height()), self.size());
        match found == needed {
            true => Ok(image.into_rgba8()),
            false => Err(format!(
                "it is {}×{} pixels, and must be {}×{}",
                found.x, found.y, needed.x, needed.y
            )),
        }
    }
}

impl Cell {
    /// A heart that is left.
    pub const HEART: Self = Self(Sheet::Props, 0, 2);
    /// A heart that was lost.
    pub const EMPTY_HEART: Self = Self(Sheet::Props, 1, 2);
    /// Treasure, as an icon.
    pub const TREASURE: Self = Self(Sheet::Props, 2, 2);
    /// A dot of a route.
    pub const DOT: Self = Self(Sheet::Props, 3, 2);
    /// The ring under a selected orc.
    pub const RING: Self = Self(Sheet::Props, 4, 2);
    /// The bubble over an enemy that is about to set off.
    pub const ALERT: Self = Self(Sheet::Props, 5, 2);
    /// A warning sign.
    pub const WARNING: Self = Self(Sheet::Props, 6, 2);
    /// An enemy, as an icon.
    pub const HELM: Self = Self(Sheet::Props, 7, 2);

    /// Its pixels in [`Art::sprites`].
    pub fn rect(self) -> Rect {
        let Self(sheet, column, row) = self;
        let (side, ..) = sheet.shape();
        let min = UVec2::new(column * side, sheet.top() + row * side);
        URect::from_corners(min, min + side).as_rect()
    }
}

/// The loaded sheets. It is marked as changed when one is repainted.
#[derive(Resource)]
pub struct Art {
    /// The terrain sheet.
    pub terrain: Handle<Image>,
    /// All the sheets in one picture, so that sprites sorted by depth still draw in one batch.
    pub sprites: Handle<Image>,
    /// What is wrong with a sheet on disk. Its last good version stands in.
    pub error: Option<String>,
    pixels: RgbaImage,
    watch: Watch,
}

impl Art {
    /// A sprite that shows one cell.
    pub fn sprite(&self, cell: Cell) -> Sprite {
        Sprite { image: self.sprites.clone(), rect: Some(cell.rect()), ..default() }
    }

    /// A cell's corners as shares of [`sprites`](Self::sprites).
    pub fn uv(&self, cell: Cell) -> Rect {
        let (rect, size) = (cell.rect(), UVec2::from(self.pixels.dimensions()).as_vec2());
        Rect { min: rect.min / size, max: rect.max / size }
    }

    /// The mean colour of a cell's opaque pixels.
    pub fn mean_colour(&self, cell: Cell) -> UVec3 {
        let URect { min, max } = cell.rect().as_urect();
        let pixels =
            (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| self.pixels[(x, y)].0));
        let opaque = pixels.filter(|pixel| pixel[3] == u8::MAX);
        let total: UVec4 =
            opaque.map(|[r, g, b, _]| UVec4::new(r.into(), g.into(), b.into(), 1)).sum();
        total.xyz() / total.w.max(1)
    }

    fn paste(&mut self, read: impl Fn(&Path) -> Result<Vec<u8>, String>) {
        self.error = None;
        for sheet in Sheet::ALL {
            match read(&sheet.path()).and_then(|bytes| sheet.decode(&bytes)) {
                Ok(image) => imageops::replace(&mut self.pixels, &image, 0, sheet.top().into()),
                Err(cause) => self.error = Some(format!("{}: {cause}", sheet.path().display())),
            }
        }
    }

    fn load(&mut self, images: &mut Assets<Image>) {
        self.paste(|path| assets::read(path).map_err(|error| error.to_string()));
        self.error.iter().for_each(|error| eprintln!("error: {error}"));
        let size = Sheet::Terrain.size();
        let terrain = imageops::crop_imm(&self.pixels, 0, 0, size.x, size.y).to_image();
        for (handle, pixels) in [(&self.terrain, terrain), (&self.sprites, self.pixels.clone())] {
            let image = Image::from_dynamic(pixels.into(), true, RenderAssetUsages::default());
            images.insert(handle, image).expect("the handle is strong");
        }
    }
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let mut images = world.resource_mut::<Assets<Image>>();
        let height = Sheet::ALL.iter().map(|sheet| sheet.size().y).sum();
        let mut art = Self {
            terrain: images.reserve_handle(),
            sprites: images.reserve_handle(),
            error: None,
            pixels: RgbaImage::new(Sheet::Ogre.size().x, height),
            watch: Watch::new(Sheet::ALL.map(Sheet::path)),
        };
        art.paste(|path| Ok(assets::built_in(path).unwrap_or_default().to_vec()));
        art.load(&mut images);
        art
    }
}

pub(super) fn reload(mut art: ResMut<Art>, mut images: ResMut<Assets<Image>>) {
    if art.bypass_change_detection().watch.has_changed() {
        // A new handle, since the tilemap keeps its own copy of each picture that it has seen.
        art.terrain = images.reserve_handle();
        art.load(&mut images);
        debug!("art loaded");
    }
}
