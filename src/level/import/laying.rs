//! Walks a map's layers from the bottom up, gathering its ground, its markers and its art.

use super::{
    Meaning,
    build::MAX_NOTES,
    effect::Effect,
    ground::{Coat, Ground},
    map::{Content, Kind, Layer, Map, Object, Shape},
    parts::{Ids, OfLayer, Parts},
    raster::{Raster, TooMuchWork},
    terms::Track,
    usual::Hint,
};
use crate::{
    grid::Tile,
    level::{
        Legend, Marker, MarkerKind,
        art::{self, Block, Cell, NUMBER, SQUARE, Stamp},
    },
};
use glam::{Affine2, IVec2, Vec2};
use std::collections::HashMap;

pub(super) struct Builder<'a> {
    kinds: &'a [Kind],
    parts: &'a Parts,
    hints: &'a [Hint],
    legend: &'a Legend,
    to_tiles: Affine2,
    pub ground: Ground,
    raster: Raster,
    /// What each kind of tile does on the layer in hand.
    outcomes: Vec<Outcome>,
    pub is_shown: Vec<bool>,
    pub markers: Vec<Marker>,
    pub tracks: Vec<Track>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Default)]
struct Outcome {
    coat: Coat,
    marker: Option<(MarkerKind, usize)>,
    /// Whether it is drawn on its own cell and no other.
    fits: bool,
}

impl<'a> Builder<'a> {
    pub fn new(
        map: &Map,
        kinds: &'a [Kind],
        parts: &'a Parts,
        hints: &'a [Hint],
        legend: &'a Legend,
    ) -> Self {
        let needs_floor =
            parts.all.iter().any(|part| matches!(part.taken, Some((Meaning::Floor, _))));
        let mut ground = Ground::new(map.size, parts.all.len(), needs_floor, legend);
        map.outline.iter().for_each(|outline| ground.keep_only(outline));
        Self {
            kinds,
            parts,
            hints,
            legend,
            ground,
            to_tiles: Affine2::from_scale(map.tile_size.recip()),
            raster: Raster { size: map.size, work: 0 },
            outcomes: vec![Outcome::default(); kinds.len()],
            is_shown: vec![false; kinds.len()],
            markers: Vec::new(),
            tracks: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Lays all the layers, and gives those that are drawn.
    pub fn layers(&mut self, layers: Vec<Layer>) -> Result<Vec<art::Layer>, TooMuchWork> {
        let (mut effects, mut drawn) = (Vec::<Effect>::new(), Vec::new());
        for (layer, parts) in layers.into_iter().zip(&self.parts.of_layers) {
            let mut own = self.effect(&parts.own);
            own.is_surely_open |= own.is_open;
            let effect = own.within(layer.group.map(|group| effects[group]).unwrap_or_default());
            effects.push(effect);
            if let Some((tint, content)) =
                layer.tint.zip(self.layer(layer.content, parts, effect)?)
            {
                self.show(&content, parts);
                drawn.push(art::Layer { tint, content });
            }
        }
        Ok(drawn)
    }

    fn effect(&self, ids: &Ids) -> Effect {
        Effect::of(ids.iter().copied(), &self.parts.all, self.hints)
    }

    /// Lays a layer, and gives what is to be drawn of it. The game draws its own markers.
    fn layer(
        &mut self,
        content: Content,
        parts: &OfLayer,
        layer: Effect,
    ) -> Result<Option<art::Content>, TooMuchWork> {
        let is_derived = matches!(content, Content::Stamps { is_derived: true, .. });
        for &(number, _) in &parts.kinds {
            let outer = Effect { is_ignored: layer.is_ignored, ..Effect::default() };
            let is_art = is_derived && self.has_cells(parts);
            let effect = self.effect(&self.parts.of_kinds[number]).within(if is_art {
                outer
            } else {
                layer
            });
            let fits = self.kinds[number].sprite.is_none_or(|sprite| {
                let size = self.to_tiles.transform_vector2(sprite.drawn_size);
                size.max_element() < 1.5
                    && self.to_tiles.transform_vector2(sprite.offset).abs().max_element() < 0.5
            });
            self.outcomes[number] = Outcome {
                coat: self.ground.coat(&effect, self.legend),
                marker: effect.marker(true),
                fits,
            };
        }
        Ok(Some(match content {
            Content::Group => return Ok(None),
            Content::Image { sprite, origin, repeats } => {
                art::Content::Image { sprite, origin, repeats }
            }
            Content::Cells { origin, mut block } => {
                let has_effect = |&(number, _): &(usize, usize)| {
                    !self.outcomes[number].coat.is_clear() || self.outcomes[number].marker.is_some()
                };
                if parts.kinds.iter().any(has_effect) {
                    self.cells(origin, &mut block)?;
                }
                art::Content::Tiles { origin, block }
            }
            Content::Stamps { stamps, .. } => {
                let mut drawn = Vec::new();
                for stamp in stamps {
                    match self.outcomes[stamp.sprite] {
                        Outcome { marker: Some(marker), .. } => {
                            self.mark(marker, stamp.to.transform_point2(Vec2::splat(0.5)))
                        }
                        Outcome { coat, .. } => {
                            self.stamp(stamp, coat, false).map(|()| drawn.push(stamp))?
                        }
                    }
                }
                art::Content::Stamps(drawn)
            }
            Content::Objects(objects) => {
                let drawn = objects
                    .iter()
                    .zip(&parts.objects)
                    .map(|(object, ids)| self.object(object, ids, layer));
                art::Content::Stamps(drawn.filter_map(Result::transpose).collect::<Result<_, _>>()?)
            }
        }))
    }

    /// Whether a layer's name is also that of a grid, which then speaks for it.
    fn has_cells(&self, parts: &OfLayer) -> bool {
        parts.own.iter().any(|&id| self.parts.owners[id].layers_of_tiles)
    }

    fn show(&mut self, content: &art::Content, parts: &OfLayer) {
        match content {
            art::Content::Tiles { .. } => {
                parts.kinds.iter().for_each(|&(number, _)| self.is_shown[number] = true)
            }
            art::Content::Stamps(stamps) => {
                stamps.iter().for_each(|stamp| self.is_shown[stamp.sprite] = true)
            }
            art::Content::Image { sprite, .. } => self.is_shown[*sprite] = true,
        }
    }

    fn cells(&mut self, origin: Vec2, block: &mut Block) -> Result<(), TooMuchWork> {
        let shift = self.to_tiles.transform_point2(origin).round().as_ivec2();
        let mut footprints = HashMap::<Cell, Vec<IVec2>>::new();
        for (y, row) in (0..).zip(block.cells.chunks_mut(block.size.x.max(1) as usize)) {
            for (x, cell) in (0..).zip(row).filter(|(_, cell)| **cell & NUMBER != 0) {
                let tile = IVec2::new(x, y).saturating_add(shift);
                match self.outcomes[(*cell & NUMBER) as usize] {
                    Outcome { marker: Some(marker), .. } => {
                        self.mark(
                            marker,
                            self.to_tiles.inverse().transform_point2(tile.as_vec2() + 0.5),
                        );
                        *cell = 0;
                    }
                    Outcome { coat, fits: true, .. } => self.ground.lay(tile, coat),
                    Outcome { coat, .. } if coat.is_clear() => {}
                    Outcome { coat, .. } => {
                        if !footprints.contains_key(cell) {
                            footprints.insert(*cell, self.footprint(*cell)?);
                        }
                        self.raster.spend(footprints[cell].len() as u64)?;
                        footprints[cell]
                            .iter()
                            .for_each(|&step| self.ground.lay(tile.saturating_add(step), coat));
                    }
                }
            }
        }
        Ok(())
    }

    /// The tiles that a large or shifted tile is drawn on, counted from its cell. If it has
    /// collision shapes, only those count.
    fn footprint(&mut self, cell: Cell) -> Result<Vec<IVec2>, TooMuchWork> {
        let kind = &self.kinds[(cell & NUMBER) as usize];
        let to =
            self.to_tiles * kind.sprite.map_or(Affine2::IDENTITY, |sprite| sprite.in_cell(cell));
        let is_large = (to.matrix2.x_axis + to.matrix2.y_axis).abs().max_element() >= 1.5;
        let (square, mut tiles) = ([SQUARE.to_vec()], Vec::new());
        // It is laid in the middle of a map with room for it on every side.
        let middle = self.raster.size;
        let mut raster = Raster { size: 2 * middle + 1, work: self.raster.work };
        for shape in if is_large && !kind.shapes.is_empty() { &kind.shapes[..] } else { &square } {
            let place = |&point| to.transform_point2(point) + Vec2::Y + middle.as_vec2();
            raster.cover(&Vec::from_iter(shape.iter().map(place)), |tile| {
                tiles.push(tile.saturating_sub(middle))
            })?;
        }
        self.raster.work = raster.work;
        Ok(tiles)
    }

    /// Adds what an object means, and gives its picture if it has one.
    fn object(
        &mut self,
        object: &Object,
        ids: &Ids,
        layer: Effect,
    ) -> Result<Option<Stamp>, TooMuchWork> {
        let (all, mut own) = (&self.parts.all, self.effect(ids));
        own.is_surely_open |= own.is_open;
        let name = |&id: &usize| all[id].property().map(|_| all[id].name.split('=').next());
        let is_inherited =
            |id: &usize| name(id).is_none() || !ids.iter().any(|own| name(own) == name(id));
        let of_tile = object.tile.map_or(&[][..], |tile| &self.parts.of_kinds[tile.sprite]);
        self.raster.spend((of_tile.len() * (ids.len() + 8)) as u64 * 8)?;
        let of_tile = Effect::of(of_tile.iter().copied().filter(is_inherited), all, self.hints);
        let effect = own.within(of_tile.within(layer));

        if let Some(track) = Track::of(object, self.to_tiles).filter(|_| effect.wall.is_none()) {
            self.tracks.push(track);
            return Ok(None);
        }
        if let Some(marker) = effect.marker(object.shape != Shape::Point) {
            self.mark(
                marker,
                object.corners.iter().sum::<Vec2>() / object.corners.len().max(1) as f32,
            );
            return Ok(None);
        }
        let coat = self.ground.coat(&effect, self.legend);
        let corners = object.corners.iter().copied();
        match (object.tile, object.shape) {
            (Some(stamp), _) if !self.kinds[stamp.sprite].name.is_empty() => {
                self.stamp(stamp, coat, effect.wall.is_some())?
            }
            (_, Shape::Point) => {}
            // There and back again: a polygon with no inside.
            (_, Shape::Line) => self.lay(corners.clone().chain(corners.rev()), coat)?,
            (_, Shape::Polygon | Shape::Area) => self.lay(corners, coat)?,
        }
        Ok(object.tile.filter(|stamp| stamp.opacity > 0.0))
    }

    fn stamp(&mut self, stamp: Stamp, coat: Coat, by_shapes: bool) -> Result<(), TooMuchWork> {
        let (shapes, square) = (&self.kinds[stamp.sprite].shapes[..], [SQUARE.to_vec()]);
        let shapes = if by_shapes && !shapes.is_empty() { shapes } else { &square };
        shapes.iter().try_for_each(|shape| {
            self.lay(shape.iter().map(|&it| stamp.to.transform_point2(it)), coat)
        })
    }

    fn lay(&mut self, corners: impl Iterator<Item = Vec2>, coat: Coat) -> Result<(), TooMuchWork> {
        if coat.is_clear() {
            return Ok(());
        }
        let corners = Vec::from_iter(corners.map(|corner| self.to_tiles.transform_point2(corner)));
        self.raster.cover(&corners, |tile| self.ground.lay(tile, coat))
    }

    fn mark(&mut self, (kind, part): (MarkerKind, usize), point: Vec2) {
        // A point on a tile's very edge belongs to that tile, despite rounding.
        let tile @ IVec2 { x, y } =
            (self.to_tiles.transform_point2(point) + 1e-4).floor().as_ivec2();
        if self.ground.contains(tile) {
            self.markers.push(Marker { kind, tile: Tile::new(x, y) });
            self.ground.gave[part] += 1;
        } else if self.notes.len() < MAX_NOTES {
            let name = self.legend.noun(kind);
            self.notes.push(format!("the {name} at {x},{y} is outside the map, and is left out"));
        }
    }
}
