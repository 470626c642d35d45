//! The sprite sheets, which reload when they are repainted.

use super::{Cell, Sheet};
use crate::{
    game::files::{Watch, assets},
    level::{Colour, Legend, MarkerKind, printable},
    motion::Size,
    rules::CurrentLevel,
};
use bevy::{asset::RenderAssetUsages, platform::collections::HashMap, prelude::*};
use image::{RgbaImage, imageops};
use std::path::{Path, PathBuf};

/// The longest side of a texture that every GPU has. The sheets, stacked, must fit in one.
pub(super) const MOST_PIXELS: u32 = 8192;

/// A sheet, its file, and how many times its least size it is drawn at.
type Wanted = (Sheet, PathBuf, u32);

/// A file, and the shape that it is read in.
type Key = (PathBuf, (u32, u32, u32));

/// Where a sheet lies among the others.
#[derive(Clone, Copy, Default)]
struct Slot {
    top: u32,
    /// A cell's side in the picture, and in the world.
    side: u32,
    drawn_side: f32,
    rows: u32,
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
    wanted: Vec<Wanted>,
    /// In the order of `wanted`.
    slots: Vec<Slot>,
    last_good: HashMap<Key, RgbaImage>,
    pixels: RgbaImage,
    watch: Watch,
}

/// The four sheets of every level, and then one for each kind of marker.
fn wanted(legend: &Legend) -> Vec<Wanted> {
    let path = |name: &str| Path::new(assets::ROOT).join("art").join(name);
    let fixed = [Sheet::Terrain, Sheet::Trees, Sheet::Props, Sheet::Tiles];
    let fixed = fixed.map(|sheet| (sheet, path(&format!("{sheet:?}.png").to_lowercase()), 1));
    let units = legend.roles().map(|(kind, _)| match legend.enemy(kind) {
        Some(it) => (Sheet::Unit(kind), it.sheet.clone(), Size::new(it.size / 2.0).span().into()),
        None => (Sheet::Unit(kind), path("orc.png"), 1),
    });
    fixed.into_iter().chain(units).collect()
}

/// The files that a level is drawn from.
pub fn sheet_paths(legend: &Legend) -> impl Iterator<Item = PathBuf> + use<> {
    wanted(legend).into_iter().map(|(_, path, _)| path)
}

/// What is wrong with a file as an enemy's sheet, if anything is.
pub fn fault_of_sheet(path: &Path) -> Option<String> {
    read(Sheet::ORC, path, MOST_PIXELS).err()
}

/// The binary's own picture or, for an enemy that has none, the knight's.
fn built_in(sheet: Sheet, path: &Path) -> RgbaImage {
    let decode =
        |path: &Path| Some(image::load_from_memory(assets::built_in(path)?).ok()?.into_rgba8());
    let own =
        decode(path).filter(|it| it.width().is_multiple_of(sheet.shape().0 * sheet.shape().1));
    own.or_else(|| decode(Path::new("assets/art/knight.png"))).expect("the built-in art is valid")
}

/// Reads a sheet that is no more than `room` pixels high.
fn read(sheet: Sheet, path: &Path, room: u32) -> Result<RgbaImage, String> {
    let bytes = assets::read(path).map_err(|error| format!("it can't be read: {error}"))?;
    let image = image::load_from_memory(&bytes).map_err(|error| error.to_string())?.into_rgba8();
    let ((least, columns, rows), (width, height)) = (sheet.shape(), image.dimensions());
    let side = width / columns;
    let fits = width > 0
        && width.is_multiple_of(least * columns)
        && match sheet {
            Sheet::Unit(_) => height.is_multiple_of(rows * side),
            Sheet::Props | Sheet::Tiles => height.is_multiple_of(side) && height <= rows * side,
            _ => height == rows * side,
        };
    if !fits {
        let (x, y) = (least * columns, least * rows);
        return Err(format!(
            "it is {width}×{height} pixels, and must be {x}×{y} or a whole multiple of that"
        ));
    } else if width > MOST_PIXELS || height.max(rows * side) > room {
        return Err(format!(
            "it is too large: stacked, all the sheets must fit in {MOST_PIXELS} pixels each way"
        ));
    } else if height >= rows * side {
        return Ok(image);
    }
    // The rows that it lacks are the built-in ones.
    let mut whole = imageops::resize(&built_in(sheet, path), width, rows * side, imageops::Nearest);
    imageops::replace(&mut whole, &image, 0, 0);
    Ok(whole)
}

impl Art {
    #[inline]
    fn slot(&self, sheet: Sheet) -> Slot {
        let index = match sheet {
            Sheet::Terrain => 0,
            Sheet::Trees => 1,
            Sheet::Props => 2,
            Sheet::Tiles => 3,
            Sheet::Unit(kind) => 4 + kind.index(),
        };
        *self.slots.get(index).unwrap_or_else(|| &self.slots[4 + MarkerKind::Enemy.index()])
    }

    /// A cell's pixels in [`sprites`](Self::sprites).
    #[inline]
    pub fn rect(&self, Cell(sheet, column, row): Cell) -> Rect {
        let Slot { top, side, .. } = self.slot(sheet);
        let min = UVec2::new(column * side, top + row * side);
        URect::from_corners(min, min + side).as_rect()
    }

    /// The side of a sheet's cells in the world.
    #[inline]
    pub fn drawn_side(&self, sheet: Sheet) -> f32 {
        self.slot(sheet).drawn_side
    }

    /// How many individuals a unit's sheet has.
    #[inline]
    pub fn individuals(&self, sheet: Sheet) -> u32 {
        self.slot(sheet).rows / 4
    }

    /// A sprite that shows one cell.
    pub fn sprite(&self, cell: Cell) -> Sprite {
        let custom_size = Some(Vec2::splat(self.drawn_side(cell.0)));
        Sprite {
            image: self.sprites.clone(),
            rect: Some(self.rect(cell)),
            custom_size,
            ..default()
        }
    }

    /// A cell's corners as shares of [`sprites`](Self::sprites).
    pub fn uv(&self, cell: Cell) -> Rect {
        let (rect, size) = (self.rect(cell), UVec2::from(self.pixels.dimensions()).as_vec2());
        Rect { min: rect.min / size, max: rect.max / size }
    }

    /// The mean colour of a cell's opaque pixels.
    pub fn mean_colour(&self, cell: Cell) -> UVec3 {
        let URect { min, max } = self.rect(cell).as_urect();
        let step = self.slot(cell.0).side.div_ceil(32) as usize;
        let places = (min.y..max.y)
            .step_by(step)
            .flat_map(|y| (min.x..max.x).step_by(step).map(move |x| (x, y)));
        let opaque = places.map(|place| self.pixels[place].0).filter(|pixel| pixel[3] == u8::MAX);
        let total: UVec4 =
            opaque.map(|[r, g, b, _]| UVec4::new(r.into(), g.into(), b.into(), 1)).sum();
        total.xyz() / total.w.max(1)
    }

    /// The tint that turns a cell's mean colour into another, or with none leaves it.
    pub fn recolouring(&self, cell: Cell, colour: Option<Colour>) -> Color {
        let linear = |[r, g, b]: Colour| Color::srgb_u8(r, g, b).to_linear().to_vec3();
        colour.map_or(Color::WHITE, |colour| {
            let mean = linear(self.mean_colour(cell).to_array().map(|channel| channel as u8));
            LinearRgba::from_vec3(linear(colour) / mean.max(Vec3::splat(0.01))).into()
        })
    }

    fn load(&mut self, images: &mut Assets<Image>) {
        let (mut stacked, mut size) = (Vec::<(Key, Slot)>::new(), UVec2::ZERO);
        self.watch = Watch::new(self.wanted.iter().map(|(_, path, _)| path.clone()));
        (self.error, self.slots) = (None, Vec::new());
        for (index, &(sheet, ref path, scale)) in self.wanted.iter().enumerate() {
            let (key, (least, columns, _)) = ((path.clone(), sheet.shape()), sheet.shape());
            if stacked.iter().all(|known| known.0 != key) {
                // Each of those still to come keeps room for a sheet of the least size.
                let kept = size.y + 96 * (self.wanted.len() - index) as u32;
                let image =
                    read(sheet, path, MOST_PIXELS.saturating_sub(kept)).unwrap_or_else(|cause| {
                        self.error = Some(printable(format_args!("{}: {cause}", path.display())));
                        self.last_good.remove(&key).unwrap_or_else(|| built_in(sheet, path))
                    });
                let side = image.width() / columns;
                let slot = Slot { top: size.y, side, drawn_side: 0.0, rows: image.height() / side };
                size = UVec2::new(size.x.max(image.width()), size.y + image.height());
                self.last_good.insert(key.clone(), image);
                stacked.push((key.clone(), slot));
            }
            let slot = stacked.iter().find(|known| known.0 == key).map(|known| known.1);
            self.slots
                .push(Slot { drawn_side: (least * scale) as f32, ..slot.unwrap_or_default() });
        }
        self.error.iter().for_each(|error| eprintln!("error: {error}"));
        self.pixels = RgbaImage::new(size.x, size.y);
        for (key, slot) in &stacked {
            imageops::replace(&mut self.pixels, &self.last_good[key], 0, slot.top.into());
        }
        // A new handle, since the tilemap keeps its own copy of each picture that it has seen.
        self.terrain = images.reserve_handle();
        let terrain = self.last_good[&stacked[0].0].clone();
        for (handle, pixels) in [(&self.terrain, terrain), (&self.sprites, self.pixels.clone())] {
            let image = Image::from_dynamic(pixels.into(), true, RenderAssetUsages::default());
            images.insert(handle, image).expect("the handle is strong");
        }
    }
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let wanted = wanted(world.resource::<CurrentLevel>().legend());
        let mut images = world.resource_mut::<Assets<Image>>();
        let mut art = Self {
            terrain: default(),
            sprites: images.reserve_handle(),
            error: None,
            wanted,
            slots: Vec::new(),
            last_good: default(),
            pixels: default(),
            watch: Watch::new([]),
        };
        art.load(&mut images);
        art
    }
}

pub(super) fn reload(
    level: Res<CurrentLevel>,
    mut art: ResMut<Art>,
    mut images: ResMut<Assets<Image>>,
) {
    let other = level.is_changed().then(|| wanted(level.legend())).filter(|it| *it != art.wanted);
    if other.is_some() || art.bypass_change_detection().watch.has_changed() {
        other.into_iter().for_each(|wanted| art.wanted = wanted);
        art.load(&mut images);
        debug!("art loaded");
    }
}
