//! Groups that march in rank and file.
//!
//! A formation is an agent that nobody bumps into. It takes any order, and slows down for those who
//! lag. Each member keeps to a post that is measured from it.

use super::{
    Agent, Body, NavGrid, Navigator,
    order::{Destination, OrderId},
    posts::{Post, Posts},
    ranks::{Ranks, SHARP_TURN, Soldier},
};
use crate::{
    grid::{Floor, Profile},
    motion::Size,
};
use bevy::{ecs::entity::EntityHashMap, prelude::*};

/// It slows down from when a member lags by this many tiles to when one lags by that many.
const LAG: (f32, f32) = (0.6, 3.0);
/// The share of its pace that it keeps while any member is still with it.
const SLOWEST: f32 = 0.2;

/// A group that moves in rank and file, at its slowest member's pace. Spawn it as an entity of its
/// own, give its members an [`InFormation`], and give it any order.
///
/// The plugin sets its [`Agent`] and its [`Profile`] from its members', and first puts it in their
/// middle.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Agent, Profile, March)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct Formation {
    /// How many stand side by side. With 0, it is a little wider than it is deep.
    pub columns: u32,
    /// The gap between neighbours, in tiles.
    pub gap: f32,
    /// The way that it faces, in tiles. It follows the march, and can be set while it stands.
    pub facing: Vec2,
}

impl Default for Formation {
    fn default() -> Self {
        Self::of_columns(0)
    }
}

impl Formation {
    /// One in which this many stand side by side.
    pub fn of_columns(columns: u32) -> Self {
        Self { columns, gap: 0.4, facing: Vec2::X }
    }
}

/// Keeps an agent at its post in a [`Formation`], whenever it has no order of its own. There it is
/// `Arrived`.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(storage = "SparseSet")]
#[reflect(Component, Clone)]
#[non_exhaustive]
pub struct InFormation {
    /// The formation.
    #[entities]
    pub formation: Entity,
    /// Those with a lower number stand further forward.
    pub rank: u8,
}

impl InFormation {
    /// In this formation, with rank 0.
    pub fn new(formation: Entity) -> Self {
        Self { formation, rank: 0 }
    }

    /// The same, behind those of a lower rank.
    #[must_use]
    pub fn with_rank(self, rank: u8) -> Self {
        Self { rank, ..self }
    }
}

/// What a formation remembers.
#[derive(Component, Default)]
pub(super) struct March {
    ranks: Ranks,
    /// Its order as of the last step, once it has had members.
    order: Option<OrderId>,
    /// For how many seconds it has had nowhere to go.
    rest: f32,
}

pub(super) fn lead(
    (map, time): (Res<NavGrid>, Res<Time>),
    mut formations: Query<(
        (Entity, &mut Formation, &mut March, &Body, &Navigator),
        (&mut Agent, &mut Profile, &mut Transform, &mut Floor),
    )>,
    members: Query<
        (Entity, &InFormation, &Agent, &Body, &Navigator, Option<&Profile>),
        Without<Formation>,
    >,
    mut posts: ResMut<Posts>,
) {
    posts.0.clear();
    let mut troops: EntityHashMap<Vec<Soldier>> = default();
    for (entity, member, agent, body, navigator, profile) in &members {
        let is_free = matches!(navigator.order.goal(), None | Some(Destination::Post));
        let keeps_up =
            is_free && agent.speed > 0.0 && body.fault.is_none() && !navigator.is_cut_off();
        let soldier = Soldier {
            id: (entity, member.rank),
            speed: agent.speed,
            body,
            profile,
            keeps_up,
            is_cut_off: is_free && navigator.is_cut_off(),
        };
        troops.entry(member.formation).or_default().push(soldier);
    }
    for (
        (entity, mut formation, march, body, navigator),
        (mut agent, mut profile, mut transform, mut floor),
    ) in &mut formations
    {
        let (March { ranks, order, rest }, Some(mut troop)) =
            (march.into_inner(), troops.remove(&entity))
        else {
            agent.set_if_neq(Agent { speed: 0.0, ..*agent });
            continue;
        };
        profile.set_if_neq(shared_profile(&troop));
        let radius = troop.iter().map(|it| it.body.size.radius()).fold(0.0, f32::max);
        let columns = match formation.columns {
            0 => (1.5 * troop.len() as f32).sqrt().ceil() as usize,
            columns => columns as usize,
        };
        let (columns, spacing) = (columns.min(troop.len()), 2.0 * radius + formation.gap.max(0.0));
        let extent = spacing * columns.max(troop.len().div_ceil(columns)) as f32 / 2.0;

        // It begins among its members. It goes back to them if they can't follow, or if an order
        // finds it far from them all.
        let is_lost = troop.iter().any(|it| it.is_cut_off) && !troop.iter().any(|it| it.keeps_up);
        let is_near = |it: &Soldier| distance(it.body, body.whereabouts()) < extent + LAG.1;
        let last_order = order.replace(navigator.order.id());
        let mut centre = body.whereabouts();
        if last_order.is_none() || is_lost || (last_order != *order && !troop.iter().any(is_near)) {
            centre = middle(&map, &troop, Size::new(radius));
            let placement = map.placement_of(centre.0);
            transform.translation =
                placement.moved(transform.translation, placement.to_world(centre.1));
            *floor = centre.0;
        }

        let turn = 0.5 * body.velocity.length() / extent * time.delta_secs();
        let facing = formation.facing.normalize_or(Vec2::X);
        let facing = match body.velocity.try_normalize() {
            Some(heading) if heading.dot(facing) < SHARP_TURN => heading,
            Some(heading) => facing.rotate_towards(heading, turn),
            None => facing,
        };
        formation.set_if_neq(Formation { facing, ..*formation });
        ranks.assign(&mut troop, (facing, columns), centre.0);
        let is_marching = navigator.order.goal().is_some() && navigator.order.is_under_way();
        *rest = if is_marching { 0.0 } else { *rest + time.delta_secs() };

        let points = ranks.posts(&map, &troop, centre, spacing);
        // Those whose posts are folded together string out behind them, and in the end stay there.
        let tail: f32 = points.iter().map(|(_, folded)| folded.min(spacing)).sum();
        let (leeway, mut pace, mut lags) =
            ((*rest - 2.0).clamp(0.0, tail), f32::MAX, (f32::MAX, 0.0f32));
        for (soldier, (point, _)) in troop.iter().zip(points) {
            let post =
                Post { floor: centre.0, point, velocity: body.velocity, is_marching, leeway };
            posts.0.insert(soldier.id.0, post);
            if soldier.keeps_up {
                let lag = distance(soldier.body, (centre.0, point));
                lags = (lags.0.min(lag), lags.1.max(lag));
                pace = pace.min(soldier.speed / soldier.body.ground_cost);
            }
        }
        let is_out_of_order = lags.1 > spacing + leeway;
        ranks.disorder = if is_out_of_order { ranks.disorder + time.delta_secs() } else { 0.0 };
        let share = (1.0 - (lags.1 - 0.5 * tail - LAG.0) / (LAG.1 - LAG.0)).clamp(SLOWEST, 1.0);
        let speed = if lags.0 < LAG.1 { share * pace * body.ground_cost } else { 0.0 };
        agent.set_if_neq(Agent { speed, radius });
    }
}

fn shared_profile(troop: &[Soldier]) -> Profile {
    let plain = Profile::default();
    let mut profiles = troop.iter().map(|it| it.profile.unwrap_or(&plain));
    let first = profiles.next().cloned().unwrap_or_default();
    profiles.fold(first, |all, one| if all == *one { all } else { all.shared_with(one) })
}

fn distance(body: &Body, (floor, point): (Floor, Vec2)) -> f32 {
    if body.floor() == floor { body.position.distance(point) } else { f32::MAX }
}

/// The mean of the members' places if the nearest of them can walk straight there, and else that
/// one's place.
fn middle(map: &NavGrid, troop: &[Soldier], size: Size) -> (Floor, Vec2) {
    let mean = troop.iter().map(|it| it.body.position).sum::<Vec2>() / troop.len() as f32;
    let bodies = troop.iter().map(|it| it.body);
    let nearest =
        bodies.min_by_key(|it| it.position.distance(mean).to_bits()).unwrap_or(troop[0].body);
    let is_clear = map.under(nearest).is_clear(nearest.position, mean, size.radius());
    (nearest.floor(), if is_clear { mean } else { nearest.position })
}
