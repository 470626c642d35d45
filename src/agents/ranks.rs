//! Which member of a formation has which post, and where those are.
//!
//! A post is measured from the formation's middle along its facing and then across, as far as walls
//! allow. So the ranks fold into a gap, and spread out after it.

use super::{Body, NavGrid};
use crate::{
    grid::{Floor, Grid, Profile, Tile},
    motion::{Size, dearest_sidestep},
};
use bevy::{ecs::entity::EntityHashMap, prelude::*};
use std::cmp::Reverse;

/// Past a turn with this cosine the members turn on the spot, and change posts, rather than wheel.
pub(super) const SHARP_TURN: f32 = 0.6;
/// Posts are dealt anew after this many seconds of disorder, so that few have to pass each other.
const DISORDER: f32 = 0.7;

/// Who has which post.
#[derive(Default)]
pub(super) struct Ranks {
    /// Row by row from the front, each with its rank.
    members: Vec<(Entity, u8)>,
    /// The facing and the columns as of the last step.
    shape: (Vec2, usize),
    /// For how many seconds since the posts were dealt some member has been far from its own.
    pub disorder: f32,
}

pub(super) struct Soldier<'a> {
    /// Its entity and its rank.
    pub id: (Entity, u8),
    pub speed: f32,
    pub body: &'a Body,
    pub profile: Option<&'a Profile>,
    /// Whether it makes for its post and can get there, and whether it would but can't.
    pub keeps_up: bool,
    pub is_cut_off: bool,
}

impl Ranks {
    /// Puts the troop in the order of its posts. Those are dealt anew, each to one who stands near
    /// it, when the members change, turn on the spot or are out of order.
    pub fn assign(&mut self, troop: &mut [Soldier], shape: (Vec2, usize), floor: Floor) {
        let (before, (facing, columns)) = (std::mem::replace(&mut self.shape, shape), shape);
        let posts: EntityHashMap<_> =
            (self.members.iter().enumerate()).map(|(n, it)| (it.0, (n, it.1))).collect();
        let has_post = |it: &Soldier| posts.get(&it.id.0).is_some_and(|post| post.1 == it.id.1);
        if self.disorder < DISORDER
            && before.1 == columns
            && before.0.dot(facing) >= SHARP_TURN
            && posts.len() == troop.len()
            && troop.iter().all(has_post)
        {
            return troop.sort_unstable_by_key(|it| posts[&it.id.0].0);
        }
        let along = |it: &Soldier, axis: Vec2| (64.0 * it.body.position.dot(axis)) as i32;
        troop.sort_by_key(|it| (it.id.1, it.body.floor() != floor, Reverse(along(it, facing))));
        troop.chunks_mut(columns).for_each(|row| row.sort_by_key(|it| along(it, facing.perp())));
        self.disorder = 0.0;
        self.members = troop.iter().map(|it| it.id).collect();
    }

    /// The post of each of a troop that is in order, and by how much it has been folded in.
    pub fn posts(
        &self,
        map: &NavGrid,
        troop: &[Soldier],
        (floor, middle): (Floor, Vec2),
        spacing: f32,
    ) -> Vec<(Vec2, f32)> {
        let ((facing, columns), mut posts) = (self.shape, Vec::new());
        let centred =
            |index: usize, count: usize| spacing * (index as f32 - (count - 1) as f32 / 2.0);
        for (row, rank) in troop.chunks(columns).enumerate() {
            let ahead = -facing * centred(row, troop.len().div_ceil(columns));
            for (column, Soldier { body, .. }) in rank.iter().enumerate() {
                let (grid, aside) =
                    (map.under_on(body, floor), facing.perp() * centred(column, rank.len()));
                let step = |from: Vec2, way: Vec2| as_far_as_is_firm(grid, body.size, from, way);
                let point = step(step(middle, ahead), aside);
                posts.push((point, point.distance(middle + ahead + aside)));
            }
        }
        posts
    }
}

/// How far a body gets along `way`, short of walls and of much dearer ground.
fn as_far_as_is_firm(grid: &Grid, size: Size, from: Vec2, way: Vec2) -> Vec2 {
    let dearest = dearest_sidestep(grid.cost(Tile::containing(from)).unwrap_or(1.0).max(1.0));
    let is_firm = |share: f32| {
        let to = from + way * share;
        grid.is_clear(from, to, size.brushing())
            && grid.is_clear(to, to, size.radius())
            && grid.cost(Tile::containing(to)) <= Some(dearest)
    };
    if is_firm(1.0) {
        return from + way;
    }
    let share = (1..=6).fold(0.0, |share, bit| {
        let further = share + 0.5f32.powi(bit);
        if is_firm(further) { further } else { share }
    });
    from + way * share
}
