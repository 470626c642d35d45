//! The chasers of each target, and how they are getting on.

use super::{
    Body, NavGrid, far_fields::FarField, layers::Layer, order::Event, progress::Hold,
    shared_field::SharedField, steering::Steering, targets::Target, traffic::Traffic,
};
use crate::{
    grid::{Floor, Grid, Location},
    motion::{FieldHeading, Size},
    search::{Flow, FlowField, Prices},
};
use bevy::{platform::collections::HashMap, prelude::*};

/// This many chasers of one target share a field.
const FIELD_FROM: u32 = 16;
/// A pack stops trying new ways, and comes to rest, when for this many seconds none has come nearer
/// than ever and most have stood.
const LIVELY: f32 = 4.0;
/// A target on another floor counts as this many tiles further off.
const OTHER_FLOOR: f32 = 40.0;

/// The chasers, grouped by their target, their kind, their width and their side.
#[derive(Resource, Default)]
pub struct Packs {
    pub(super) packs: Vec<Pack>,
    pub(super) far_fields: Vec<FarField>,
    index: HashMap<PackKey, u32>,
}

/// What the members of a pack have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PackKey {
    pub target: Entity,
    pub kind: u8,
    pub span: u8,
    pub side: Option<u8>,
}

pub(super) struct Pack {
    pub key: PackKey,
    pub size: Size,
    pub target: Target,
    pub census: Census,
    pub near: Option<Box<SharedField>>,
    /// The index of the far field that brings in those beyond the near one.
    pub far: Option<u8>,
    pub has_been_cut_off: bool,
    /// Its target's tile, its number and the barriers to it, and whether those have just changed.
    circumstances: (Location, u32, u64),
    pub is_disturbed: bool,
    /// The seconds since it was disturbed or got nearer, and since any member waited.
    stale: f32,
    unhindered: f32,
    /// The direction from the target to the side that those in reach fill first.
    far_side: Option<Vec2>,
}

/// What a pack's members add up to.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub members: u32,
    /// Whether any has come nearer than ever.
    gains: bool,
    pub nearest: f32,
    longest_reach: f32,
    /// The nodes' worth of work that routes would take for those beyond the near field.
    pub far_work: f32,
    /// How many of those wait, though they can get there.
    pub far_waiting: u32,
    waiting: u32,
    walking: u32,
    is_cut_off: bool,
    /// The sum of the directions to the target from those who wait behind the ones in reach.
    pressure: Vec2,
}

impl Census {
    /// Counts in a chaser that is `offset` short of its target.
    #[inline]
    fn add(&mut self, offset: Vec2, is_level: bool, is_disturbed: bool, chaser: &mut Steering) {
        let distance = offset.length() + if is_level { 0.0 } else { OTHER_FLOOR };
        if self.members == 0 || distance < self.nearest {
            self.nearest = distance;
        }
        if chaser.reach > self.longest_reach {
            self.longest_reach = chaser.reach;
        }
        self.members += 1;
        if is_disturbed || distance < chaser.nearest_yet - 0.5 {
            self.gains |= !is_disturbed;
            (chaser.nearest_yet, chaser.has_come_up) = (distance, false);
        }
        self.is_cut_off |= chaser.is_cut_off;
        self.walking += u32::from(chaser.hold == Hold::Free);
        if chaser.is_far {
            self.far_work += 200.0 + distance * (10.0 + distance / 16.0);
        }
        // No other way would help one that is cut off.
        if chaser.hold >= Hold::Waiting && !chaser.is_cut_off {
            self.waiting += 1;
            self.far_waiting += u32::from(chaser.is_far);
        }
        if chaser.hold == Hold::Parked {
            self.pressure += offset / distance.max(1e-3);
            // Once it has come up to the rest, a few steps nearer are no news.
            if !std::mem::replace(&mut chaser.has_come_up, true) {
                chaser.nearest_yet -= (distance / 2.0).max(3.0);
            }
        }
    }
}

impl Packs {
    /// The fields that lead chasers of one tile's width, those near their targets first. They are
    /// for drawing.
    pub fn fields(&self) -> impl Iterator<Item = &FlowField> {
        let near = self.packs.iter().filter(|pack| pack.key.span == 1).flat_map(|pack| &pack.near);
        let far = self.far_fields.iter().filter(|far| far.key.span == 1).map(|far| &far.shared);
        near.map(Box::as_ref).chain(far).flat_map(|shared| &shared.fields)
    }

    #[inline]
    pub(super) fn get(&self, index: Option<u32>) -> Option<&Pack> {
        self.packs.get(index? as usize)
    }

    pub(super) fn recount(&mut self) {
        if self.packs.iter().any(|pack| pack.census.members == 0) {
            self.packs.retain(|pack| pack.census.members > 0);
            self.index = (0..).zip(&self.packs).map(|(index, pack)| (pack.key, index)).collect();
        }
        self.packs.iter_mut().for_each(|pack| pack.census = Census::default());
    }

    /// Counts a chaser in and returns the index of its pack, or why `locate` can't find the target.
    #[inline]
    pub(super) fn join(
        &mut self,
        target: Entity,
        body: &Body,
        chaser: &mut Steering,
        locate: impl Fn(Entity) -> Result<Target, Event>,
    ) -> Result<u32, Event> {
        let (size, last) = (body.size, chaser.pack);
        let key = PackKey { target, kind: body.layer.kind, span: size.span(), side: chaser.side };
        let index = last.filter(|_| self.get(last).is_some_and(|pack| pack.key == key));
        let index = index.unwrap_or_else(|| {
            *self.index.entry(key).or_insert_with(|| {
                let (target, census, near, far, circumstances, stale, far_side) = default();
                let unhindered = f32::INFINITY;
                let pack = Pack {
                    key,
                    size,
                    target,
                    census,
                    near,
                    far,
                    circumstances,
                    is_disturbed: true,
                    has_been_cut_off: false,
                    stale,
                    unhindered,
                    far_side,
                };
                self.packs.push(pack);
                self.packs.len() as u32 - 1
            })
        });
        let pack = &mut self.packs[index as usize];
        if pack.census.members == 0 {
            pack.target = locate(key.target)?;
        }
        let is_level = pack.target.floor == body.floor();
        pack.census.add(pack.target.position - body.position, is_level, pack.is_disturbed, chaser);
        Ok(index)
    }

    /// What a pack's far field says under a body.
    #[inline]
    pub(super) fn far_flow(&self, pack: Option<u32>, body: &Body) -> Option<Flow> {
        let far = &self.far_fields[usize::from(self.get(pack)?.far?)];
        far.shared.on(body.floor())?.at(body.tile())
    }

    /// The field that carries a body and where to, and whether it is beyond the near one.
    #[inline]
    pub(super) fn heading<'a>(
        &'a self,
        pack: &'a Pack,
        grid: &Grid,
        body: &Body,
    ) -> (Option<(&'a FlowField, FieldHeading)>, bool) {
        if let Some(near) = pack.near.as_ref().and_then(|it| it.heading(grid, pack.size, body)) {
            return (Some(near), false);
        }
        let far = pack.far.map(|far| &self.far_fields[usize::from(far)].shared);
        (far.and_then(|far| far.heading(grid, pack.size, body)), true)
    }
}

impl Pack {
    /// Takes in the census.
    pub fn review(&mut self, traffic: &Traffic, seconds: f32) {
        let Census { members, gains, waiting, walking, is_cut_off, pressure, .. } = self.census;
        self.has_been_cut_off |= is_cut_off;
        let circumstances = (self.target.location(), members, traffic.barriers_to(self.key.side));
        if circumstances.0 != self.circumstances.0 {
            self.far_side = None;
        }
        self.is_disturbed =
            std::mem::replace(&mut self.circumstances, circumstances) != circumstances;
        self.stale = if gains || self.is_disturbed || 3 * walking > members {
            0.0
        } else {
            self.stale + seconds
        };
        self.unhindered = if waiting > 0 { 0.0 } else { self.unhindered + seconds };
        self.far_side = self.far_side.or(pressure.try_normalize());
    }

    /// Whether it is still getting nearer, or has reason to think that it might.
    #[inline]
    pub fn is_lively(&self) -> bool {
        self.stale < LIVELY
    }

    /// Whether new tolls could show it a better way.
    pub fn needs_new_prices(&self) -> bool {
        self.is_lively() && self.unhindered < LIVELY
    }

    /// The side of the target to which those in reach should move, while others wait for a place.
    #[inline]
    pub fn far_side(&self) -> Option<Vec2> {
        self.far_side.filter(|_| self.census.pressure != Vec2::ZERO)
    }

    /// The tolls that it pays on each floor.
    pub fn prices(&self, map: &NavGrid, traffic: &Traffic) -> Vec<Prices> {
        let (PackKey { span, side, .. }, flies) =
            (self.key, map.kind(self.key.kind).profile.flies());
        let on = |floor| Prices {
            tolls: traffic.tolls(floor, flies),
            side,
            span,
            free: self.free_ground(floor),
        };
        map.floors().map(on).collect()
    }

    /// The middle and the radius of the disc around its target where it pays none.
    pub fn free_ground(&self, floor: Floor) -> (Vec2, f32) {
        let Target { position, radius, .. } = self.target;
        let radius = radius + self.census.longest_reach.max(0.7);
        if floor == self.target.floor { (position, radius) } else { default() }
    }

    /// The block that its fields should lead to.
    pub fn end(&self, map: &NavGrid) -> Location {
        let Location { floor, tile } = self.target.location();
        let grid = &map.layer(Layer { kind: self.key.kind, floor }).grid;
        floor.at(self.size.block_at(grid, tile.centre()))
    }

    #[inline]
    pub fn shares_fields(&self) -> bool {
        self.census.members >= FIELD_FROM
    }

    #[inline]
    pub fn near_field(&self, floor: Floor) -> Option<&FlowField> {
        self.near.as_ref()?.on(floor)
    }

    /// Whether a member needs a route of its own, rather than a field that is there or on its way.
    #[inline]
    pub fn takes_routes(&self, is_far: bool) -> bool {
        !self.shares_fields() || (is_far && self.far.is_none())
    }
}
