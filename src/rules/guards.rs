//! Enemies that have to see an orc before they go after it.

use super::{CurrentLevel, Deed, FoundKeys, Grace, Happening, Home, Intent, Player, Purpose};
use crate::{
    agents::{AgentState, Body},
    grid::Tile,
    level::{Behaviour, EnemyKind, Level, MarkerKind},
};
use bevy::prelude::*;

/// The seconds from seeing an orc to running at it.
const START: f32 = 0.45;
/// The seconds for which it still follows one that has gone out of sight.
const PERSISTENCE: f32 = 0.35;
/// The most seconds that it takes to go to where it last saw one.
const LONGEST_SEARCH: f32 = 8.0;
/// The seconds for which it looks around there.
const LOOKING: f32 = 2.5;
/// It notices an orc this many tiles from its body even behind it, or in a bush.
const HEARING: f32 = 0.75;
/// In a chase it sees all round, and this many times as far.
const KEENNESS: f32 = 1.3;
/// Radians a second: turning to its way, looking around, and turning on the spot at its post.
const TURNS: (f32, f32, f32) = (4.5, 2.2, 0.7);

/// The eyes of an enemy that has a sight.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Lookout {
    /// The direction that it looks in.
    pub facing: Vec2,
    /// What it makes of what it has seen.
    pub alertness: Alertness,
    /// The seconds since that changed or, in a chase, since it last saw the orc.
    pub seconds: f32,
}

/// What a lookout is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alertness {
    /// It patrols, or keeps its post.
    Calm,
    /// It has just seen this orc, at this point.
    Startled(Entity, Vec2),
    /// It runs after this orc, which it last saw at this point.
    Chasing(Entity, Vec2),
    /// It goes to where it last saw one.
    Searching(Vec2),
    /// It looks around, before it gives up.
    Looking,
}

impl Lookout {
    pub(super) fn facing(facing: Vec2) -> Self {
        Self { facing, alertness: Alertness::Calm, seconds: 0.0 }
    }

    /// Moves on by a step in which it saw this orc, if any, and its order was done or not.
    fn advance(&mut self, seconds: f32, seen: Option<(Entity, Vec2)>, is_there: bool) {
        use Alertness::*;
        self.seconds += seconds;
        self.alertness = match (self.alertness, seen) {
            (Calm, Some((orc, at))) => Startled(orc, at),
            (Startled(..), Some((orc, at))) if self.seconds < START => {
                return self.alertness = Startled(orc, at);
            }
            (_, Some((orc, at))) => Chasing(orc, at),
            (Startled(_, at), None) if self.seconds >= START => Searching(at),
            (Chasing(_, at), None) if self.seconds >= PERSISTENCE => Searching(at),
            (Searching(_), None) if is_there || self.seconds >= LONGEST_SEARCH => Looking,
            (Looking, None) if self.seconds >= LOOKING => Calm,
            _ => return,
        };
        self.seconds = 0.0;
    }

    /// How far it sees now, and half of the angle in radians.
    pub fn field_of_view(&self, kind: &EnemyKind) -> (f32, f32) {
        let sight = kind.sight.unwrap_or(0.0);
        match self.alertness {
            Alertness::Chasing(..) => (sight * KEENNESS, std::f32::consts::PI),
            _ => (sight, kind.cone.to_radians() / 2.0),
        }
    }

    /// The distance within which it notices an orc that it can't see.
    pub fn earshot(kind: &EnemyKind) -> f32 {
        HEARING + kind.size / 2.0
    }

    fn purpose(&self) -> Purpose {
        match self.alertness {
            Alertness::Calm => Purpose::Patrol,
            Alertness::Startled(..) | Alertness::Looking => Purpose::Stand,
            Alertness::Chasing(orc, _) => Purpose::Chase(orc),
            Alertness::Searching(at) => Purpose::Go(Tile::containing(at)),
        }
    }

    fn turn(&mut self, seconds: f32, body: &Body) {
        let towards = match self.alertness {
            Alertness::Startled(_, at) | Alertness::Chasing(_, at) => at - body.position(),
            _ => body.velocity(),
        };
        let rate = if self.alertness == Alertness::Looking { TURNS.1 } else { TURNS.2 };
        self.facing = match towards.length() > 0.3 {
            true => self.facing.rotate_towards(towards, TURNS.0 * seconds),
            false => Vec2::from_angle(rate * seconds).rotate(self.facing),
        }
        .normalize();
    }
}

/// How far, up to `length`, a line of sight runs before terrain or a shut gate hides the rest.
/// The tile that it starts in hides nothing.
pub fn sight_line(
    (level, keys): (&Level, &[MarkerKind]),
    from: Vec2,
    direction: Vec2,
    length: f32,
) -> f32 {
    let (mut tile, steps) = (Tile::containing(from), direction.signum().as_ivec2());
    let stride = direction.abs().recip();
    let mut exits =
        (0.5 + (tile.centre() - from) * steps.as_vec2()).max(Vec2::splat(1e-6)) * stride;
    while exits.min_element() < length {
        let (reached, axis) = (exits.min_element(), exits.min_position());
        exits[axis] += stride[axis];
        tile = if axis == 0 { tile.offset(steps.x, 0) } else { tile.offset(0, steps.y) };
        let terrain = level.terrain_kind(tile);
        if terrain.is_none_or(|it| it.hides || it.key.is_some_and(|key| !keys.contains(&key))) {
            return reached;
        }
    }
    length
}

pub(super) fn look_out(
    (time, level, keys): (Res<Time>, Res<CurrentLevel>, Res<FoundKeys>),
    grace: Res<Grace>,
    orcs: Query<(Entity, &Body), With<Player>>,
    mut lookouts: Query<(Entity, &Home, &Body, &AgentState, &mut Lookout, &mut Intent)>,
    mut commands: Commands,
) {
    let mut orcs = Vec::from_iter(orcs.iter().map(|(orc, body)| (orc, body.position())));
    orcs.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
    for (entity, home, body, state, mut lookout, mut intent) in &mut lookouts {
        let Some(kind) = level.legend().enemy(home.kind) else { continue };
        if intent.is_out {
            (lookout.alertness, lookout.seconds) = (Alertness::Looking, 0.0);
            continue;
        }
        let ((sight, half_angle), eye) = (lookout.field_of_view(kind), body.position());
        let is_seen = |at: Vec2| {
            let (direction, distance) = (at - eye).normalize_and_length();
            let is_ahead = || direction.dot(lookout.facing) >= half_angle.cos() - 1e-4;
            let is_plain = || sight_line((&level, &keys), eye, direction, distance) == distance;
            match distance < Lookout::earshot(kind) {
                true => level.grid().is_clear(eye, at, 0.0) || is_plain(),
                false => distance <= sight && is_ahead() && is_plain(),
            }
        };
        let range = sight.max(Lookout::earshot(kind));
        let abreast = orcs[orcs.partition_point(|orc| orc.1.x < eye.x - range)..].iter().copied();
        let abreast = abreast.take_while(|orc| orc.1.x <= eye.x + range);
        let seen = abreast.filter(|orc| (orc.1.y - eye.y).abs() <= range && is_seen(orc.1));
        // It keeps to one orc unless another is clearly nearer.
        let distance = |&(orc, at): &(Entity, Vec2)| {
            at.distance(eye) - f32::from(intent.purpose == Purpose::Chase(orc))
        };
        let seen = seen.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let is_there = matches!(*state, AgentState::Arrived | AgentState::Unreachable)
            && lookout.seconds > 0.2;
        let was = lookout.alertness;
        lookout.advance(time.delta_secs(), seen, is_there);
        lookout.turn(time.delta_secs(), body);
        if seen.is_some() && matches!(was, Alertness::Calm | Alertness::Looking) {
            commands.write_message(Happening(Deed::Spotted, eye));
        }
        // Only a guard ever gives up. Until the hunt begins, the others too chase by sight.
        let is_roused = kind.behaviour != Behaviour::Guard
            && grace.is_finished()
            && matches!(lookout.alertness, Alertness::Chasing(..) | Alertness::Searching(_));
        if is_roused {
            commands.entity(entity).remove::<Lookout>();
        }
        let purpose = if is_roused { Purpose::Hunt } else { lookout.purpose() };
        intent.set_if_neq(intent.with(purpose));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sight_ends_at_what_hides_and_crosses_water() {
        let level = Level::from_bytes("a.toml", b"map = '''\n%.W.%.\n......\n#.....\n'''").unwrap();
        let line = |direction| sight_line((&level, &[]), Vec2::splat(0.5), direction, 5.0);
        assert_eq!([Vec2::X, Vec2::Y, Vec2::NEG_X].map(line), [3.5, 1.5, 0.5]);
        assert_eq!(sight_line((&level, &[]), Vec2::new(0.5, 1.5), Vec2::X, 5.0), 5.0);
    }
}
