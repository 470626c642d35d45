//! After a short grace, each enemy hunts the orc that its own body can reach soonest.

use super::{Enemy, Player, Restart};
use crate::{
    agents::{Body, Chase, NavGrid, Pending, Searches},
    grid::Tile,
    jobs::Priority,
    motion::{Size, Views},
    search::FEW_STARTS,
    work::Pace,
};
use bevy::{platform::collections::HashMap, prelude::*};

/// The enemies think again about their prey after this many ticks, at the soonest.
const RETHINK_TICKS: u64 = 30;
/// Or after this many, if neither the orcs nor the map have changed.
const STILL_TICKS: u64 = 300;
/// An enemy keeps to its prey if that is within this share of the way to the nearest orc, and one
/// tile more, from that orc.
const LOYALTY: f64 = 0.1;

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

/// The search for each enemy's prey.
#[derive(Default)]
pub(super) struct Round {
    /// Each enemy that should turn to another orc, and that orc.
    pending: Option<Pending<Vec<(Entity, Entity)>>>,
    began: u64,
    next_tick: u64,
    /// The map's revision and the orcs' places, as of the last search.
    seen: (u64, Vec<(Entity, Tile)>),
}

struct Hunter {
    entity: Entity,
    position: Vec2,
    size: Size,
    prey: Option<Entity>,
}

pub(super) fn choose_prey(
    (time, grid): (Res<Time>, Res<NavGrid>),
    mut grace: ResMut<Grace>,
    mut searches: ResMut<Searches>,
    orcs: Query<(Entity, &Body), With<Player>>,
    enemies: Query<(Entity, &Body, Option<&Chase>), With<Enemy>>,
    idle: Query<Entity, (With<Enemy>, Without<Chase>)>,
    mut round: Local<Round>,
    mut commands: Commands,
) {
    if !grace.tick(time.delta()).is_finished() || orcs.is_empty() {
        *round = Round::default();
        return;
    }
    let mut send = |pairs: &mut dyn Iterator<Item = (Entity, Entity)>| {
        commands
            .try_insert_batch(Vec::from_iter(pairs.map(|(enemy, orc)| (enemy, Chase::new(orc)))));
    };
    if let Some(pairs) = searches.collect(&mut round.pending) {
        send(
            &mut pairs
                .into_iter()
                .filter(|&(enemy, orc)| enemies.contains(enemy) && orcs.contains(orc)),
        );
        // An enemy must have time to act on one answer before it asks again, or it would dither.
        round.next_tick = searches.tick() + RETHINK_TICKS.max(3 * (searches.tick() - round.began));
        return;
    }
    let is_due = searches.tick() >= round.next_tick;
    if let Ok((only, _)) = orcs.single() {
        let is_astray = |chase: Option<&Chase>| chase.is_some_and(|chase| chase.target != only);
        let astray =
            is_due.then(|| enemies.iter().filter(|enemy| is_astray(enemy.2)).map(|enemy| enemy.0));
        send(&mut idle.iter().chain(astray.into_iter().flatten()).map(|enemy| (enemy, only)));
        if is_due {
            round.next_tick = searches.tick() + RETHINK_TICKS;
        }
    } else if round.pending.is_none() && !enemies.is_empty() && (is_due || !idle.is_empty()) {
        let seen =
            (grid.revision(), Vec::from_iter(orcs.iter().map(|(orc, body)| (orc, body.tile()))));
        if seen == round.seen && idle.is_empty() && searches.tick() < round.began + STILL_TICKS {
            round.next_tick = searches.tick() + RETHINK_TICKS;
            return;
        }
        let hunters = enemies.iter().map(|(entity, body, chase)| {
            let prey = chase.map(|chase| chase.target).filter(|&prey| orcs.contains(prey));
            Hunter { entity, position: body.position(), size: body.size(), prey }
        });
        let (hunters, orcs) = (Vec::from_iter(hunters), seen.1.clone());
        round.seen = seen;
        let tiles = grid.grid().width() as usize * grid.grid().height() as usize;
        let ticks = if hunters.len() > FEW_STARTS { Searches::ticks_for(tiles) } else { 0 };
        let search = changes_of_prey(grid.views().clone(), hunters, orcs);
        (round.pending, round.began) =
            (Some(searches.search(Priority::Field, ticks, search)), searches.tick());
    }
}

async fn changes_of_prey(
    views: Views,
    mut hunters: Vec<Hunter>,
    orcs: Vec<(Entity, Tile)>,
) -> Vec<(Entity, Entity)> {
    let (grid, mut changes, mut pace) = (views.grid(), Vec::new(), Pace::default());
    let indices: HashMap<Entity, usize> =
        orcs.iter().enumerate().map(|(index, orc)| (orc.0, index)).collect();
    hunters.sort_by_key(|hunter| hunter.size.span());
    for hunters in hunters.chunk_by(|a, b| a.size.span() == b.size.span()) {
        let (size, view) = (hunters[0].size, views.for_size(hunters[0].size));
        let goals: Vec<Tile> = orcs.iter().map(|orc| size.block_at(grid, orc.1.centre())).collect();
        // An enemy that has just been spawned may still stand in a wall.
        let room = |hunter: &Hunter| {
            hunter.size.nearest_room(grid, hunter.position).unwrap_or(hunter.position)
        };
        let starts: Vec<Tile> =
            hunters.iter().map(|hunter| size.block_at(grid, room(hunter))).collect();
        let mut costs_between = HashMap::new();
        for (hunter, nearest) in hunters.iter().zip(view.nearest_goals(&starts, &goals).await) {
            let prey = hunter.prey.map(|prey| indices[&prey]);
            let better = match (nearest, prey) {
                (Some((nearest, _)), Some(prey)) if nearest == prey => None,
                (Some((nearest, cost)), Some(prey)) => {
                    let (pair, leeway) = ((goals[nearest], goals[prey]), 1.0 + LOYALTY * cost);
                    let least = view.layout().real_cost(view.layout().octile(pair.0, pair.1));
                    if least <= leeway && !costs_between.contains_key(&pair) {
                        let route = view.route_in_slices(pair.0, pair.1).await;
                        costs_between.insert(pair, route.map_or(f64::INFINITY, |route| route.cost));
                    }
                    costs_between.get(&pair).is_none_or(|&apart| apart > leeway).then_some(nearest)
                }
                (Some((nearest, _)), None) => Some(nearest),
                (None, Some(_)) => None,
                // It can reach none, so it comes as near as it can to the nearest as the crow flies.
                (None, None) => {
                    pace.after(orcs.len() / 8).await;
                    let distance =
                        |index: usize| orcs[index].1.centre().distance_squared(hunter.position);
                    (0..orcs.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
                }
            };
            changes.extend(better.map(|index| (hunter.entity, orcs[index].0)));
            pace.after(1).await;
        }
    }
    changes
}
