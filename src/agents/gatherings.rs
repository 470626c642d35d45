//! Groups that have reached their goal.
//!
//! Newcomers stop where they meet the group, so it would grow back along their way and block it.
//! While they keep coming, it flows on over its [`Site`] to make room.

use super::{
    NavGrid, Searches,
    edits::{EditMark, Edits},
    layers::Layer,
    movement::{Bodies, HasStepped},
    searches::Pending,
};
use crate::{
    grid::{Floor, Tile},
    jobs::Priority,
    motion::{Site, Size, footprint},
};
use bevy::{platform::collections::HashMap, prelude::*};

/// A group makes room for this many seconds after each arrival.
const WELCOME: f32 = 2.5;
/// A body that is this near its place stays put.
const NEAR_ENOUGH: f32 = 0.25;
/// The members are counted a step late, by when the nearest to the goal may have moved this far.
const KEEPER_MOVES: f32 = 0.15;
/// A site is laid out for at least this many tiles' worth of bodies.
const SMALLEST_SITE: f32 = 8.0;

/// The gathering of each group that has had an arrival lately.
#[derive(Resource, Default)]
pub(super) struct Gatherings(HashMap<Group, Gathering>);

/// A group's number, and the floor that it stands on.
type Group = (u32, Floor);

#[derive(Default)]
struct Gathering {
    goal: Tile,
    /// That of the last to arrive.
    layer: Layer,
    /// The seconds since the last arrival.
    quiet: f32,
    /// The position and the radius of those who are there or on their way.
    bodies: Vec<(Vec2, f32)>,
    /// The tiles that those who are there need.
    settled_area: f32,
    /// Of those, the position of the nearest to the goal, if nobody is about to come.
    keeper: Option<Vec2>,
    site: Option<Site>,
    pending: Option<Pending<Site>>,
    /// The tiles' worth of bodies that the site was asked for, and the edits as of then.
    asked: (f32, EditMark),
}

pub(super) fn count(
    (time, grid, edits): (Res<Time>, Res<NavGrid>, Res<Edits>),
    has_stepped: Res<HasStepped>,
    mut gatherings: ResMut<Gatherings>,
    mut searches: ResMut<Searches>,
    bodies: Res<Bodies>,
) {
    gatherings.0.retain(|_, gathering| {
        gathering.bodies.clear();
        (gathering.settled_area, gathering.keeper) = (0.0, None);
        gathering.quiet += has_stepped.seconds(&time);
        gathering.quiet < WELCOME
    });
    if gatherings.0.is_empty() {
        return;
    }
    let mut is_expecting = Vec::new();
    for member in bodies.members.iter().filter(|member| !member.cut_off) {
        let group = (member.group, Floor(member.plane.0));
        let Some(gathering) = gatherings.0.get_mut(&group).filter(|_| member.position.is_finite())
        else {
            continue;
        };
        let (goal, radius) = (gathering.goal.centre(), member.radius);
        if member.settled {
            let distance = |position: Vec2| position.distance_squared(goal);
            gathering.keeper.take_if(|keeper| distance(*keeper) > distance(member.position));
            gathering.keeper.get_or_insert(member.position);
            gathering.settled_area += footprint(radius);
        } else if member.speed > 0.0
            && member.remaining < 2.0 * gathering.asked.0.max(SMALLEST_SITE).sqrt()
        {
            is_expecting.push(group);
        } else {
            continue;
        }
        gathering.bodies.push((member.position, radius));
    }
    for group in is_expecting {
        gatherings.0.get_mut(&group).into_iter().for_each(|gathering| gathering.keeper = None);
    }
    // A game that removes those who arrive has no gatherings.
    gatherings.0.retain(|_, gathering| gathering.settled_area > 0.0);
    let mut in_order: Vec<_> = gatherings.0.iter_mut().collect();
    in_order.sort_unstable_by_key(|(group, _)| **group);
    for (_, gathering) in in_order.into_iter().filter(|(_, it)| it.bodies.len() > 1) {
        gathering.keep_site(&grid, &edits, &mut searches);
        gathering.site.iter_mut().for_each(|site| site.balance(&gathering.bodies));
    }
}

impl Gathering {
    /// Asks for a site when there is none, or it is outgrown or edited.
    fn keep_site(&mut self, grid: &NavGrid, edits: &Edits, searches: &mut Searches) {
        self.site = searches.collect(&mut self.pending).or(self.site.take());
        let needed = self.site.as_ref().map_or(0.0, Site::needed).max(self.settled_area);
        let (room, mark) = self.asked;
        let goal = IVec2::new(self.goal.x, self.goal.y);
        let around = IRect::from_center_half_size(goal, IVec2::splat(2 * room.sqrt() as i32 + 2));
        let is_edited = edits.since(mark, self.layer.kind).is_none_or(|mut edits| {
            edits.any(|edit| edit.layer == self.layer && !edit.area.intersect(around).is_empty())
        });
        if self.pending.is_some() || !(needed > room || is_edited) {
            return;
        }
        let (room, goal) = ((2.0 * needed).max(SMALLEST_SITE), self.goal);
        let views = grid.layer(self.layer).views().clone();
        self.asked = (room, edits.mark());
        self.pending = Some(searches.start(Priority::Order, 0, async move {
            // A room that is entered at a corner is filled before anyone stays outside.
            let (count, surcharge) = (4 * room as usize + 16, 1.2 * room.sqrt() + 1.0);
            Site::new(&views.for_size(Size::new(0.0)).site(goal, count, surcharge).await)
        }));
    }
}

impl Gatherings {
    /// Notes arrivals, each of a group and at its goal.
    pub fn welcome(&mut self, arrivals: Vec<(u32, Layer, Tile)>) {
        for (group, layer, goal) in arrivals {
            let gathering = self.0.entry((group, layer.floor)).or_default();
            (gathering.goal, gathering.layer, gathering.quiet) = (goal, layer, 0.0);
        }
    }

    /// How far a member should still move to make room, or zero.
    #[inline]
    pub fn shift(&self, group: Group, position: Vec2) -> Vec2 {
        let Some(gathering) = self.0.get(&group).filter(|it| it.bodies.len() > 1) else {
            return Vec2::ZERO;
        };
        let shift = match &gathering.site {
            _ if gathering
                .keeper
                .is_some_and(|keeper| keeper.distance(position) < KEEPER_MOVES) =>
            {
                gathering.goal.centre() - position
            }
            Some(site) => site.shift(position),
            None => Vec2::ZERO,
        };
        if shift.length() > NEAR_ENOUGH { shift } else { Vec2::ZERO }
    }

    /// The middle and the radius of the ground that a group is filling.
    pub fn disc(&self, group: Group) -> (Vec2, f32) {
        let disc = |it: &Gathering| {
            (it.goal.centre(), it.site.as_ref().map_or(0.0, Site::needed).sqrt() + 1.0)
        };
        self.0.get(&group).map(disc).unwrap_or_default()
    }

    /// Whether a walker that has met its group has come far enough. If no room is being made, it
    /// has, and room is made for it afterwards.
    pub fn holds(&self, group: Group, position: Vec2) -> bool {
        self.0.get(&group).is_none_or(|Gathering { site, asked: (room, _), pending, .. }| {
            let is_current = |site: &&Site| pending.is_none() && site.needed() <= *room;
            site.as_ref().filter(is_current).is_some_and(|site| site.holds(position))
        })
    }
}
