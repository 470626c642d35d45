//! The mapping between tiles and the screen.

use crate::rules::TILE;
use bevy::prelude::*;

/// The largest zoom, in screen pixels to a pixel of the art.
const CLOSEST: f32 = 12.0;

/// A whole zoom is the crispest, so it is taken if it fills this share of the room.
const SNUG: f32 = 0.9;

/// Where the camera looks. Screen positions are in egui's points, from the window's top left.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct View {
    /// The room that panels take at the window's top left (`min`) and bottom right (`max`). A
    /// level is fitted into the rest.
    pub margins: Rect,
    /// Whether the panels are enlarged for a class to read.
    pub is_presenting: bool,
    /// The point in tiles at the middle of the window.
    pub(super) centre: Vec2,
    /// Screen pixels to a pixel of the art. At rest a tile is a whole number of pixels.
    pub(super) zoom: f32,
    /// The zoom being eased to, and the screen position that stays put meanwhile.
    pub(super) zooming: Option<(f32, Vec2)>,
    pub(super) pixels: Vec2,
    pub(super) pixels_per_point: f32,
    pub(super) level_size: Vec2,
    /// Whether the zoom is chosen for the player, who has not touched it.
    pub(super) is_automatic: bool,
    pub(super) follows: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            margins: Self::PLAY_MARGINS,
            is_presenting: false,
            centre: Vec2::ZERO,
            zoom: 2.0,
            zooming: None,
            pixels: Vec2::new(1280.0, 720.0),
            pixels_per_point: 1.0,
            level_size: Vec2::ONE,
            is_automatic: true,
            follows: true,
        }
    }
}

impl View {
    /// The margins that the HUD needs.
    pub const PLAY_MARGINS: Rect = Rect { min: Vec2::new(0.0, 48.0), max: Vec2::new(0.0, 48.0) };

    /// Where a point in tiles is on screen.
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        (point * self.tile_pixels() - self.corner_pixels()) / self.pixels_per_point
    }

    /// The point in tiles under a screen position.
    pub fn to_tiles(&self, screen: Vec2) -> Vec2 {
        (screen * self.pixels_per_point + self.corner_pixels()) / self.tile_pixels()
    }

    /// The side of a tile on screen.
    pub fn tile_size(&self) -> f32 {
        self.tile_pixels() / self.pixels_per_point
    }

    /// Screen pixels to a pixel of the art.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// Screen pixels to a point. It grows with the window, in halves, so that pixel text stays
    /// crisp.
    pub fn pixels_per_point(&self) -> f32 {
        self.pixels_per_point
    }

    /// The window's size.
    pub fn size(&self) -> Vec2 {
        self.pixels / self.pixels_per_point
    }

    /// What the window shows, in tiles.
    pub fn visible(&self) -> Rect {
        Rect { min: self.to_tiles(Vec2::ZERO), max: self.to_tiles(self.size()) }
    }

    /// The level's tiles that the window shows. `max` is one past the last.
    pub fn visible_tiles(&self) -> IRect {
        let Rect { min, max } = self.visible();
        let clip = |corner: Vec2| corner.clamp(Vec2::ZERO, self.level_size).as_ivec2();
        IRect { min: clip(min.floor()), max: clip(max.ceil()) }
    }

    /// Whether the window shows the whole level.
    pub fn shows_all(&self) -> bool {
        let visible = self.visible().inflate(0.5);
        visible.contains(Vec2::ZERO) && visible.contains(self.level_size)
    }

    /// Looks at a point in tiles, and stops following the orcs.
    pub fn look_at(&mut self, point: Vec2) {
        self.centre = point;
        (self.follows, self.is_automatic) = (false, false);
    }

    /// Looks at a point in tiles from an exact zoom.
    pub fn place(&mut self, point: Vec2, zoom: f32) {
        self.look_at(point);
        (self.zoom, self.zooming) = (zoom.clamp(1.0 / 1024.0, CLOSEST), None);
    }

    /// Shows all of a level of this size between the margins, however large it is.
    pub fn show_whole(&mut self, size: Vec2) {
        let fit = (self.free_size() * self.pixels_per_point / (size * TILE)).min_element();
        self.place(size / 2.0, if fit < 1.0 { fit } else { self.zoom_to_fit(size) });
        self.centre += self.free_offset();
    }

    /// Goes back to choosing the zoom for the player, and to following the orcs.
    pub fn reset(&mut self) {
        (self.is_automatic, self.follows, self.zooming) = (true, true, None);
    }

    /// Follows the orcs again if one, walking at `point`, is about to leave the window.
    pub(super) fn keep_in_sight(&mut self, point: Vec2) {
        let visible = self.visible();
        let calm = Rect::from_center_size(visible.center(), visible.size() * 0.8);
        self.follows |= visible.contains(point) && !calm.contains(point) && !self.shows_all();
    }

    /// The largest resting zoom at which `size` tiles fit between the margins.
    pub(super) fn zoom_to_fit(&self, size: Vec2) -> f32 {
        let exact = (self.free_size() * self.pixels_per_point / (size * TILE)).min_element();
        let resting = match exact {
            ..1.0 => exact.log2().floor().exp2(),
            _ if exact.floor() >= SNUG * exact => exact.floor(),
            _ => (exact * TILE).floor() / TILE,
        };
        resting.min(4.0 * self.pixels_per_point).min(CLOSEST)
    }

    /// The resting zoom that is `steps` closer than the one being eased to.
    pub(super) fn zoom_after(&self, steps: i32) -> f32 {
        let farthest = self.zoom_to_fit(self.level_size).min(1.0);
        let step = |zoom: f32, _| match (steps > 0, zoom) {
            (true, 1.0..) => (zoom * 1.25 + 0.5).ceil().min(CLOSEST),
            (false, 1.01..) => (zoom * 0.75).floor().max(1.0),
            (true, _) => (zoom.log2().floor() + 1.0).exp2(),
            (false, _) => (zoom.min(1.0).log2().ceil() - 1.0).exp2().max(farthest).min(zoom),
        };
        (0..steps.abs().min(16)).fold(self.zooming.map_or(self.zoom, |(zoom, _)| zoom), step)
    }

    pub(super) fn free_size(&self) -> Vec2 {
        (self.size() - self.margins.min - self.margins.max).max(Vec2::splat(64.0))
    }

    /// From the middle of the room between the margins to the middle of the window, in tiles.
    pub(super) fn free_offset(&self) -> Vec2 {
        (self.margins.max - self.margins.min) / 2.0 / self.tile_size()
    }

    fn tile_pixels(&self) -> f32 {
        self.zoom * TILE
    }

    /// The window's top left, in pixels from the level's. At a whole zoom it is whole too, so that
    /// each pixel of the art covers the same number on screen.
    fn corner_pixels(&self) -> Vec2 {
        let corner = self.centre * self.tile_pixels() - self.pixels / 2.0;
        if self.zoom.fract() == 0.0 || self.zoom < 1.0 { corner.round() } else { corner }
    }
}
