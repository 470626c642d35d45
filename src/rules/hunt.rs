//! Enemies hunt the nearest orc, after a short grace.

use super::{Enemy, Player, Restart};
use crate::{
    agents::{Chase, NavGrid},
    grid::Tile,
};
use bevy::prelude::*;

/// An enemy thinks again about its prey once in this many ticks.
const RETHINK_TICKS: u32 = 30;
/// It turns to another orc only if that is nearer than this share of the present one's distance.
const TEMPTATION: f32 = 0.8;

/// The time that the orcs have at the start of a level, before the enemies set off.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct Grace(pub Timer);

impl Default for Grace {
    fn default() -> Self {
        Self(Timer::from_seconds(3.0, TimerMode::Once))
    }
}

pub(super) fn renew_grace(mut restarts: MessageReader<Restart>, mut grace: ResMut<Grace>) {
    if restarts.read().count() > 0 {
        grace.reset();
    }
}

pub(super) fn choose_prey(
    time: Res<Time>,
    grid: Res<NavGrid>,
    mut grace: ResMut<Grace>,
    orcs: Query<(Entity, &Transform), With<Player>>,
    idle: Query<(Entity, &Transform), (With<Enemy>, Without<Chase>)>,
    mut hunting: Query<(Entity, &Transform, &mut Chase), With<Enemy>>,
    mut tick: Local<u32>,
    mut commands: Commands,
) {
    if !grace.tick(time.delta()).is_finished() {
        return;
    }
    let point = |transform: &Transform| grid.from_world(transform.translation.xy());
    let orcs: Vec<(Entity, Vec2)> = orcs.iter().map(|(orc, at)| (orc, point(at))).collect();
    // Finding the regions of a large map is no work for the main thread.
    let knows_regions =
        grid.grid().width() * grid.grid().height() <= 1 << 16 || grid.snapshot().is_prepared();
    let nearest = |from: Vec2, prey: Option<Entity>| {
        let rank = |&(orc, at): &(Entity, Vec2)| {
            let (here, there) = (Tile::containing(from), Tile::containing(at));
            let is_sealed_off = knows_regions && !grid.snapshot().is_reachable(here, there);
            let distance = from.distance(at) * if prey == Some(orc) { TEMPTATION } else { 1.0 };
            (is_sealed_off, distance.to_bits())
        };
        match orcs[..] {
            [(only, _)] => Some(only),
            _ => orcs.iter().min_by_key(|orc| rank(orc)).map(|orc| orc.0),
        }
    };

    let orders =
        idle.iter().filter_map(|(enemy, at)| Some((enemy, Chase::new(nearest(point(at), None)?))));
    commands.try_insert_batch(orders.collect::<Vec<_>>());
    *tick = (*tick + 1) % RETHINK_TICKS;
    if orcs.len() > 1 {
        for (enemy, at, mut chase) in &mut hunting {
            if enemy.index_u32() % RETHINK_TICKS == *tick {
                chase.target = nearest(point(at), Some(chase.target)).unwrap_or(chase.target);
            }
        }
    }
}
