//! Turns a level's markers into orcs, enemies, keys and treasure.

use super::{
    CurrentLevel, Deed, FoundKeys, Happening, Intent, Lookout, PLACEMENT, Purpose, Restart,
    interception::Interceptor, map::profile,
};
use crate::{
    agents::{
        Agent, Arrived, Body, EnteredLink, Failed, Goal, Itinerary, LongestDetour, MoveTo, NavGrid,
        Profile, Reached, Side, Solid, Urgent,
    },
    grid::Tile,
    level::{Behaviour, Level, Marker, MarkerKind, Role, Symbol},
};
use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use std::sync::Arc;

/// The side of the player's orcs.
pub const ORCS: Side = Side(0);
/// The side of the enemies.
pub const ENEMIES: Side = Side(1);
const ORC: Agent = Agent { speed: 4.5, radius: 0.35 };
/// Scattered enemies land at least this many tiles from the orcs, where there is room.
const FAIR_DISTANCE: f32 = 14.0;
/// Where there isn't, they land at least this many.
const CLOSEST: f32 = 5.0;

/// One of the player's orcs.
#[derive(Component, Clone, Copy, Debug)]
#[require(Urgent, Solid, Side = ORCS, LongestDetour(8.0))]
pub struct Player;

/// An orc that takes the player's orders.
#[derive(Component, Clone, Copy, Debug)]
pub struct Selected;

/// An enemy of any kind.
#[derive(Component, Clone, Copy, Debug)]
#[require(Solid, Side = ENEMIES, Intent)]
pub struct Enemy;

/// Treasure that is still to be collected.
#[derive(Component, Clone, Copy, Debug)]
pub struct Treasure;

/// A key that is still to be picked up.
#[derive(Component, Clone, Copy, Debug)]
pub struct Key;

/// What a unit is, and where it started.
#[derive(Component, Clone, Copy, Debug, Deref)]
pub struct Home(pub Marker);

/// A unit that no marker in the level stands for.
#[derive(Component)]
pub(super) struct Unmarked;

pub(super) fn apply_level(
    level: Res<CurrentLevel>,
    mut restarts: MessageReader<Restart>,
    units: Query<(Entity, &Home, Has<Unmarked>)>,
    mut applied: Local<Option<Level>>,
    mut commands: Commands,
) {
    let is_restart = restarts.read().count() > 0;
    if !is_restart && !level.is_changed() {
        return;
    }
    let before = applied.replace(level.0.clone()).filter(|_| !is_restart);
    // A change to the legend may give a kind's number to another.
    let is_same_kind = |marker: &Marker| {
        let name = |level: &Level| level.legend().name(Symbol::Marker(marker.kind)).to_owned();
        let role = |level: &Level| std::mem::discriminant(level.legend().role(marker.kind));
        before.as_ref().is_none_or(|old| {
            Arc::ptr_eq(old.legend(), level.legend())
                || (name(old), role(old)) == (name(&level), role(&level))
        })
    };
    let old: HashSet<Marker> =
        before.iter().flat_map(Level::markers).copied().filter(is_same_kind).collect();
    let new: HashSet<Marker> = level.markers().iter().copied().collect();
    let is_orc = |marker: &Marker| marker.kind == MarkerKind::Player;
    let mut needs_orc = !new.iter().any(is_orc);
    let has_marked_orc = !needs_orc;
    for (entity, home, is_unmarked) in &units {
        let stays = if is_unmarked {
            !(is_orc(home) && has_marked_orc)
        } else {
            new.contains(&home.0) && old.contains(&home.0)
        };
        if stays && !is_restart {
            needs_orc &= !is_orc(home);
        } else {
            commands.entity(entity).despawn();
        }
    }
    for &marker in level.markers().iter().filter(|marker| !old.contains(*marker)) {
        spawn(&mut commands, &level, marker);
    }
    if needs_orc && let Some(marker) = level.spawns().into_iter().find(is_orc) {
        spawn(&mut commands, &level, marker).insert(Unmarked);
    }
}

/// Gives new enemies what their kind has, and all of them when that or their patrol changes.
pub(super) fn equip(
    (level, keys): (Res<CurrentLevel>, Res<FoundKeys>),
    mut enemies: Query<(Entity, Ref<Home>, &mut Agent, &mut Intent, Option<&Profile>)>,
    new: Query<(), (Added<Home>, With<Enemy>)>,
    mut earlier: Local<Option<Level>>,
    mut commands: Commands,
) {
    if new.is_empty() && !level.is_changed() && !keys.is_changed() {
        return;
    }
    let (legend, before) = (level.legend(), earlier.replace(level.0.clone()));
    let mut kinds = HashMap::new();
    for (entity, home, mut agent, mut intent, old_profile) in &mut enemies {
        let Some(kind) = legend.enemy(home.kind) else { continue };
        let (profile, is_altered) = kinds.entry(home.kind).or_insert_with(|| {
            let own =
                Some(profile(legend, home.kind, &keys)).filter(|it| *it != Profile::default());
            (own, before.as_ref().is_none_or(|old| old.legend().enemy(home.kind) != Some(kind)))
        });
        let mut enemy = commands.entity(entity);
        match profile {
            _ if profile.as_ref() == old_profile => {}
            Some(profile) => _ = enemy.insert(profile.clone()),
            None => _ = enemy.remove::<Profile>(),
        }
        let round = level.patrol_from(home.tile);
        if *is_altered || home.is_added() {
            *agent = Agent { speed: kind.speed, radius: kind.size / 2.0 };
            let purpose = if kind.sight.is_some() { Purpose::Patrol } else { Purpose::Hunt };
            *intent = intent.with(purpose);
            if !home.is_added() {
                enemy.remove::<(Lookout, Interceptor)>();
            }
            let ahead = round.and_then(|it| (it[1].centre() - it[0].centre()).try_normalize());
            enemy.insert_if(
                Lookout::facing(ahead.unwrap_or(if kind.cone < 360.0 {
                    Vec2::Y
                } else {
                    Vec2::NEG_X
                })),
                || kind.sight.is_some(),
            );
            enemy.insert_if(Interceptor::default(), || kind.behaviour == Behaviour::Intercept);
        } else if before.as_ref().is_some_and(|old| old.patrol_from(home.tile) != round) {
            intent.set_changed();
        }
    }
}

/// Adds `count` knights on random open tiles from which they can reach the first of `orcs`.
pub fn scatter_enemies(
    commands: &mut Commands,
    grid: &NavGrid,
    orcs: &[Tile],
    count: usize,
    rng: &mut fastrand::Rng,
) {
    let Some(&first) = orcs.first() else { return };
    let is_joined = |tile: &Tile| grid.snapshot().is_reachable(first, *tile);
    let clearance = |tile: &Tile| {
        orcs.iter().map(|orc| orc.centre().distance(tile.centre())).fold(f32::MAX, f32::min)
    };
    let is_fair = |tile: &Tile| clearance(tile) >= FAIR_DISTANCE;
    let (width, height) = (grid.grid().width() as i32, grid.grid().height() as i32);
    let guesses = (0..count * 20).map(|_| Tile::new(rng.i32(0..width), rng.i32(0..height)));
    let mut seen = HashSet::new();
    let guesses = guesses.filter(is_joined).filter(is_fair).filter(|&tile| seen.insert(tile));
    let mut tiles: Vec<Tile> = guesses.take(count).collect();
    if tiles.len() < count {
        // There is little room, so they stand two to a tile, from the furthest to a few steps away.
        let mut region: Vec<Tile> = grid.grid().tiles().filter(is_joined).collect();
        region.sort_by_cached_key(|tile| std::cmp::Reverse(clearance(tile).to_bits()));
        let beyond = |distance| region.partition_point(|tile| clearance(tile) >= distance);
        let needed = count.div_ceil(2).min(beyond(CLOSEST)).max(beyond(FAIR_DISTANCE));
        region.truncate(if needed == 0 { region.len() } else { needed });
        rng.shuffle(&mut region);
        tiles = region.into_iter().cycle().take(count).collect();
    }
    // Neighbours on the map are then neighbours in memory.
    tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
    let mut rng = rng.fork();
    commands.spawn_batch(tiles.into_iter().map(move |tile| {
        let point = tile.centre() + (Vec2::new(rng.f32(), rng.f32()) - 0.5) * 0.25;
        (place(Marker { kind: MarkerKind::Enemy, tile }, point), Enemy, Agent::default(), Unmarked)
    }));
}

fn place(marker: Marker, point: Vec2) -> (Home, Transform) {
    (Home(marker), Transform::from_translation(PLACEMENT.to_world(point).extend(0.0)))
}

fn spawn<'a>(commands: &'a mut Commands, level: &Level, marker: Marker) -> EntityCommands<'a> {
    let place = place(marker, marker.tile.centre());
    match level.legend().role(marker.kind) {
        Role::Orc => commands.spawn((place, Player, ORC)),
        Role::Enemy(_) => commands.spawn((place, Enemy, Agent::default())),
        Role::Treasure => commands.spawn((place, Treasure)),
        Role::Key(_) => commands.spawn((place, Key)),
    }
}

pub(super) fn note_descent(
    entered: On<EnteredLink>,
    orcs: Query<&Body, With<Player>>,
    mut happenings: MessageWriter<Happening>,
) {
    happenings.write_batch(
        orcs.get(entered.entity).map(|orc| Happening(Deed::Descended, orc.position())),
    );
}

pub(super) fn log_order(order: On<Insert, MoveTo>, orcs: Query<&MoveTo, With<Player>>) {
    if let Ok(MoveTo(goal)) = orcs.get(order.entity) {
        debug!("ordered to {goal}");
    }
}

pub(super) fn log_arrival(arrival: On<Arrived>, orcs: Query<(), With<Player>>) {
    if orcs.contains(arrival.entity) {
        debug!("arrived at {}", arrival.tile);
    }
}

/// The last stop is logged as an arrival, and so is each before it.
pub(super) fn log_stop(stop: On<Reached>, orcs: Query<(&Body, &Itinerary), With<Player>>) {
    if let Ok((body, itinerary)) = orcs.get(stop.entity) {
        debug!("arrived at {}", body.tile());
        if let Some(Goal::Tile(next)) = itinerary.stops.front() {
            debug!("ordered to {}", next.tile);
        }
    }
}

pub(super) fn log_failure(failure: On<Failed>, orcs: Query<&Body, With<Player>>) {
    if let Ok(body) = orcs.get(failure.entity) {
        debug!("arrived at {}, short of the goal: {:?}", body.tile(), failure.cause);
    }
}
