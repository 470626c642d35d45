//! Who hurts whom: a touch costs a heart, unless the orcs outnumber the enemy and knock it out.

use super::{Score, Switches};
use crate::{
    agents::{Agent, Body, Crossing, MoveTo, NavGrid, Side},
    rules::{CurrentLevel, Deed, ENEMIES, Enemy, Happening, Home, Intent, ORCS, Player},
};
use bevy::prelude::*;

/// The seconds after a hit in which no other counts.
const RECOVERY: f32 = 1.8;
/// Bodies with a gap below this many tiles touch.
const TOUCH: f32 = 0.08;
/// Orcs swing at an enemy across a gap of this many tiles.
const AXE: f32 = 0.3;
/// Those within this many tiles of an enemy's body take part in its fight.
const FRAY: f32 = 2.0;
/// The seconds for which an enemy is knocked out.
const SLEEP: f32 = 12.0;

/// The seconds until an enemy comes round.
#[derive(Component, Clone, Copy, Debug)]
pub struct KnockedOut(pub f32);

pub(super) fn fight(
    (time, map, level): (Res<Time>, Res<NavGrid>, Res<CurrentLevel>),
    switches: Res<Switches>,
    mut score: ResMut<Score>,
    orcs: Query<(&Agent, &Body), (With<Player>, Without<Crossing>)>,
    mut enemies: Query<
        (Entity, &Agent, &Body, Option<&Home>, &mut Intent),
        (With<Enemy>, Without<Crossing>),
    >,
    mut commands: Commands,
) {
    score.recovering = (score.recovering - time.delta_secs()).max(0.0);
    // One that swims or flies is no less near for being over what blocks an orc.
    let is_in_sight = |orc: &Body, enemy: &Body| {
        map.grid().is_clear(orc.position(), enemy.position(), 0.0)
            || !map.grid().is_open(enemy.tile())
    };
    let gap = |a: (&Agent, &Body), b: (&Agent, &Body)| {
        a.1.position().distance(b.1.position()) - a.0.radius - b.0.radius
    };
    let reach = orcs.iter().fold(Rect::EMPTY, |area, orc| area.union_point(orc.1.position()));
    let reach = Rect { min: reach.min - 4.0 * FRAY, max: reach.max + 4.0 * FRAY };
    let awake = enemies.iter().filter(|it| reach.contains(it.2.position()) && !it.4.is_out);
    let strength = |home: Option<&Home>| {
        home.and_then(|home| level.legend().enemy(home.kind)).map_or(1.0, |kind| kind.strength)
    };
    let mut awake = Vec::from_iter(awake.map(|it| (it.0, *it.1, *it.2, strength(it.3))));

    for index in 0..awake.len() {
        let (entity, agent, body, own) = awake[index];
        let nearest = orcs.iter().map(|orc| (gap(orc, (&agent, &body)), orc.1));
        let nearest = nearest.filter(|&(gap, orc)| gap < AXE && is_in_sight(orc, &body));
        let Some((gap, orc)) = nearest.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        let is_in_fray =
            |other: &Body| other.position().distance(body.position()) < FRAY + agent.radius;
        let axes = orcs.iter().filter(|orc| is_in_fray(orc.1)).count() as f32;
        let swords = || awake.iter().filter(|it| is_in_fray(&it.2)).map(|it| it.3).sum::<f32>();
        if axes > own && axes > swords() {
            enemies.get_mut(entity).into_iter().for_each(|mut enemy| enemy.4.is_out = true);
            commands.entity(entity).insert(KnockedOut(SLEEP));
            commands.write_message(Happening(Deed::KnockedOut, body.position()));
            awake[index].3 = 0.0;
        } else if gap < TOUCH && !switches.shielded && score.recovering == 0.0 {
            commands.write_message(Happening(Deed::Hit, orc.position()));
            (score.hits, score.odds) = (score.hits + 1, (axes, swords()));
            score.recovering = RECOVERY;
        }
    }
}

pub(super) fn come_round(
    time: Res<Time>,
    mut sleepers: Query<(Entity, &mut KnockedOut, &mut Intent)>,
    mut commands: Commands,
) {
    for (entity, mut sleep, mut intent) in &mut sleepers {
        sleep.0 -= time.delta_secs();
        if sleep.0 <= 0.0 {
            intent.is_out = false;
            commands.entity(entity).remove::<KnockedOut>();
        }
    }
}

/// An orc that is sent off just after a hit slips through the enemies, or one mistake in a dead end
/// would cost every heart.
pub(super) fn slip_past(
    score: Res<Score>,
    mut orcs: Query<(&mut Side, Option<Ref<MoveTo>>), With<Player>>,
) {
    for (mut side, order) in &mut orcs {
        if score.recovering == 0.0 {
            side.set_if_neq(ORCS);
        } else if order.is_some_and(|order| order.is_changed()) {
            *side = ENEMIES;
        }
    }
}
