//! What each enemy means to do, and the order that follows from it.

use super::{CurrentLevel, Home, Restart, units::ORCS};
use crate::{
    agents::{Agent, Chase, Hunt, Itinerary, MoveTo, Solid},
    grid::Tile,
};
use bevy::prelude::*;

/// On patrol, an enemy walks at this share of its speed.
const STROLL: f32 = 0.42;
/// The gap, from its body to a barricade's middle, from which an enemy strikes it.
const ARMS_LENGTH: f32 = 0.7;

/// The time that the orcs have at the start of a level, before those who hunt set off.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct Grace(pub Timer);

impl Default for Grace {
    fn default() -> Self {
        Self(Timer::from_seconds(3.0, TimerMode::Once))
    }
}

/// What an enemy is doing. Change it only when it differs, since each change is a new order.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// What it does unless one of the others is set.
    pub purpose: Purpose,
    /// The barricade that it must break first, and the orc beyond.
    pub breach: Option<(Entity, Entity)>,
    /// Whether it is knocked out.
    pub is_out: bool,
}

/// What an enemy is after.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    /// The orc that it can reach soonest, once the [`Grace`] is over.
    #[default]
    Hunt,
    /// This orc.
    Chase(Entity),
    /// This tile.
    Go(Tile),
    /// Its round or, with none, its post.
    Patrol,
    /// Nothing.
    Stand,
}

impl Intent {
    /// This intent with another purpose.
    pub(super) fn with(self, purpose: Purpose) -> Self {
        let breach = self.breach.filter(|_| matches!(purpose, Purpose::Hunt | Purpose::Chase(_)));
        Self { purpose, breach, ..self }
    }
}

pub(super) fn renew_grace(mut restarts: MessageReader<Restart>, mut grace: ResMut<Grace>) {
    if restarts.read().count() > 0 {
        grace.reset();
    }
}

pub(super) fn give_orders(
    (time, level): (Res<Time>, Res<CurrentLevel>),
    mut grace: ResMut<Grace>,
    mut enemies: ParamSet<(
        Query<&mut Intent>,
        Query<(Entity, &Intent, Option<&Home>, &mut Agent, Has<Solid>, Has<Hunt>), Changed<Intent>>,
    )>,
    mut commands: Commands,
) {
    if grace.tick(time.delta()).just_finished() {
        let mut all = enemies.p0();
        all.iter_mut().filter(|it| it.purpose == Purpose::Hunt).for_each(|mut it| it.set_changed());
    }
    for (entity, intent, home, mut agent, is_solid, is_hunting) in &mut enemies.p1() {
        if let Some(kind) = home.and_then(|home| level.legend().enemy(home.kind)) {
            let speed = kind.speed * if intent.purpose == Purpose::Patrol { STROLL } else { 1.0 };
            agent.set_if_neq(Agent { speed, radius: kind.size / 2.0 });
        }
        let mut enemy = commands.entity(entity);
        match (intent.is_out, is_solid) {
            (true, true) => _ = enemy.remove::<Solid>(),
            (false, false) => _ = enemy.insert(Solid),
            _ => {}
        }
        let purpose = if intent.is_out { Purpose::Stand } else { intent.purpose };
        let breach = intent.breach.filter(|_| !intent.is_out);
        let hunts = purpose == Purpose::Hunt && breach.is_none() && grace.is_finished();
        if is_hunting && !hunts {
            enemy.remove::<Hunt>();
        }
        let round = |home: &Home| level.patrol_from(home.tile);
        match (breach, purpose, home) {
            _ if hunts => enemy.insert(Hunt(ORCS)),
            (Some((target, _)), ..) => enemy.insert(Chase { target, reach: ARMS_LENGTH }),
            (_, Purpose::Chase(orc), _) => enemy.insert(Chase::new(orc)),
            (_, Purpose::Go(tile), _) => enemy.insert(MoveTo(tile)),
            (_, Purpose::Patrol, Some(home)) => match round(home) {
                Some(stops) => {
                    enemy.insert(Itinerary::patrol(stops[1..].iter().chain(&stops[..1]).copied()))
                }
                None => enemy.insert(MoveTo(home.tile)),
            },
            _ => enemy.remove::<(MoveTo, Itinerary, Chase)>(),
        };
    }
}
