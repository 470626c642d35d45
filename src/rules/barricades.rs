//! Barricades: the player drops them, and enemies that they seal out break them.

use super::{CurrentLevel, Deed, Happening, Home, Intent, PLACEMENT, Restart};
use crate::{
    agents::{Agent, AgentState, Body, Chase, NavGrid, Navigator, TerrainClass},
    grid::Tile,
};
use bevy::{ecs::system::SystemParam, prelude::*};

/// The seconds that one enemy takes to break a barricade.
const STURDINESS: f32 = 5.0;
/// More enemies than this many break it no sooner.
const MOST_AT_WORK: f32 = 2.0;
/// The seconds between two blows.
const BLOW: f32 = 0.4;
/// In choosing what to break, a barricade counts as this many tiles of walking.
const DETOUR: f32 = 20.0;
/// The seconds between two looks at who is sealed out.
const REVIEW: f32 = 0.25;
/// The most searches in one such look. Those who stand together share one.
const MOST_SEARCHES: usize = 4;

/// A tile that the player has blocked.
#[derive(Component, Clone, Copy, Debug)]
pub struct Barricade {
    /// Where it stands.
    pub tile: Tile,
    /// How broken it is, from 0 to 1.
    pub damage: f32,
    /// What the tile was before.
    pub(super) ground: (TerrainClass, Option<f32>),
}

/// Why a barricade can't be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// All are in use or broken.
    #[error("No barricades are left.")]
    NoneLeft,
    /// The tile is blocked, or something is on it.
    #[error("There is no room for a barricade there.")]
    NoRoom,
    /// The one there can't be taken back.
    #[error("That barricade is damaged, and stays.")]
    Damaged,
}

/// How many barricades have been dropped and not taken back.
#[derive(Resource, Default)]
pub(super) struct Spent(u8);

/// Drops barricades, and takes them back.
#[derive(SystemParam)]
pub struct Barricades<'w, 's> {
    level: Res<'w, CurrentLevel>,
    map: ResMut<'w, NavGrid>,
    spent: ResMut<'w, Spent>,
    standing: Query<'w, 's, (Entity, &'static Barricade)>,
    units: Query<'w, 's, (&'static Home, Option<&'static Body>)>,
    commands: Commands<'w, 's>,
}

impl Barricades<'_, '_> {
    /// How many can still be dropped.
    pub fn left(&self) -> u8 {
        self.level.barricades.saturating_sub(self.spent.0)
    }

    /// Whether [`toggle`](Self::toggle) would work. It gives the barricade that it would take back.
    pub fn check(&self, tile: Tile) -> Result<Option<(Entity, Barricade)>, Refusal> {
        let is_on_it =
            |(home, body): (&Home, Option<&Body>)| body.map_or(home.tile, Body::tile) == tile;
        let is_free = || {
            let is_mouth = self.level.links().as_flattened().contains(&tile);
            self.map.grid().is_open(tile) && !is_mouth && !self.units.iter().any(is_on_it)
        };
        match self.standing.iter().find(|standing| standing.1.tile == tile) {
            Some((_, barricade)) if barricade.damage > 0.0 => Err(Refusal::Damaged),
            Some((entity, &barricade)) => Ok(Some((entity, barricade))),
            None if self.left() == 0 => Err(Refusal::NoneLeft),
            None => is_free().then_some(None).ok_or(Refusal::NoRoom),
        }
    }

    /// Drops one on a tile, or takes back the one that is there.
    pub fn toggle(&mut self, tile: Tile) -> Result<(), Refusal> {
        if let Some((entity, barricade)) = self.check(tile)? {
            barricade.lift(&mut self.map);
            self.commands.entity(entity).despawn();
            self.spent.0 -= 1;
        } else {
            let place = Transform::from_translation(PLACEMENT.to_world(tile.centre()).extend(0.0));
            self.commands.spawn((Barricade::lay(&mut self.map, tile, 0.0), place));
            self.spent.0 += 1;
        }
        self.commands.write_message(Happening(Deed::Built, tile.centre()));
        Ok(())
    }
}

impl Barricade {
    pub(super) fn lay(map: &mut NavGrid, tile: Tile, damage: f32) -> Self {
        let ground = (map.class(tile).unwrap_or(TerrainClass::WALL), map.grid().cost(tile));
        _ = map.set(tile, None);
        Self { tile, damage, ground }
    }

    pub(super) fn lift(&self, map: &mut NavGrid) {
        _ = map.set_terrain(self.tile, self.ground.0, self.ground.1);
    }
}

pub(super) fn clear(
    mut restarts: MessageReader<Restart>,
    mut map: Option<ResMut<NavGrid>>,
    barricades: Query<(Entity, &Barricade)>,
    mut spent: ResMut<Spent>,
    mut commands: Commands,
) {
    if restarts.read().count() > 0 {
        spent.0 = 0;
        for (entity, barricade) in &barricades {
            map.iter_mut().for_each(|map| barricade.lift(map));
            commands.entity(entity).despawn();
        }
    }
}

/// Sends each enemy that only barricades keep from its orc to the first of them on its best way.
pub(super) fn choose_breaches(
    (time, map): (Res<Time>, Res<NavGrid>),
    barricades: Query<(Entity, &Barricade)>,
    bodies: Query<&Body>,
    mut enemies: Query<(&Home, &Agent, &Body, &Navigator, Option<&Chase>, &mut Intent)>,
    (mut since_review, mut revision): (Local<f32>, Local<u64>),
    (mut any_breach, mut unbarred): (Local<bool>, Local<Option<NavGrid>>),
) {
    *since_review += time.delta_secs();
    let is_edited = std::mem::replace(&mut *revision, map.revision()) != map.revision();
    unbarred.take_if(|_| is_edited);
    if (barricades.is_empty() && !*any_breach) || (*since_review < REVIEW && !is_edited) {
        return;
    }
    (*since_review, *any_breach) = (0.0, false);
    let mut known = Vec::new();
    for (home, agent, body, navigator, chase, mut intent) in &mut enemies {
        let sealed_from = match intent.breach {
            Some(_) if !is_edited => None,
            Some((_, orc)) => Some(orc),
            None => chase.filter(|_| navigator.is_cut_off()).map(|chase| chase.target),
        };
        if let Some(orc) = sealed_from {
            let goal = bodies.get(orc).map(Body::tile).ok().filter(|&it| !map.can_reach(*body, it));
            let barricade = goal.and_then(|goal| {
                let unbarred =
                    unbarred.get_or_insert_with(|| without_barricades(&map, &barricades));
                unbarred.can_reach(*body, goal).then_some(())?;
                let shared = known.iter().find(|&&(kind, prey, tile, _)| {
                    (kind, prey) == (home.kind, orc) && map.can_reach(*body, tile)
                });
                match shared {
                    Some(&(.., first)) => first,
                    None if known.len() >= MOST_SEARCHES => None,
                    None => {
                        let first = first_on_way(unbarred, (body, agent), goal, &barricades);
                        known.push_mut((home.kind, orc, body.tile(), first)).3
                    }
                }
            });
            intent.set_if_neq(Intent { breach: barricade.map(|it| (it, orc)), ..*intent });
        } else if let Some((_, orc)) = intent.breach
            && bodies.get(orc).ok().is_none_or(|orc| map.can_reach(*body, orc.tile()))
        {
            intent.breach = None;
        }
        *any_breach |= intent.breach.is_some();
    }
}

fn without_barricades(map: &NavGrid, barricades: &Query<(Entity, &Barricade)>) -> NavGrid {
    let mut trial = map.clone();
    barricades.iter().for_each(|(_, barricade)| _ = trial.set(barricade.tile, Some(DETOUR)));
    trial
}

fn first_on_way(
    unbarred: &NavGrid,
    (body, agent): (&Body, &Agent),
    goal: Tile,
    barricades: &Query<(Entity, &Barricade)>,
) -> Option<Entity> {
    let legs = unbarred.preview_legs(*body, goal)?;
    let lines = legs.iter().flat_map(|leg| leg.points.array_windows());
    let mut points = lines.flat_map(|&[from, to]| {
        let steps = (from.distance(to) * 4.0) as u32 + 1;
        (0..=steps).map(move |step| from.lerp(to, step as f32 / steps as f32))
    });
    // A way may pass between two that touch at a corner without entering either.
    let brushes = |point: Vec2, tile: Tile| {
        (point - tile.centre()).abs().max_element() < 0.5 + 0.6 * agent.radius
    };
    points.find_map(|point| Some(barricades.iter().find(|it| brushes(point, it.1.tile))?.0))
}

pub(super) fn batter(
    time: Res<Time>,
    mut map: ResMut<NavGrid>,
    mut barricades: Query<(Entity, &mut Barricade)>,
    enemies: Query<(&Intent, &AgentState, &Chase)>,
    mut commands: Commands,
) {
    if barricades.is_empty() {
        return;
    }
    let at_work = enemies.iter().filter(|it| it.0.breach.is_some() && *it.1 == AgentState::InReach);
    let targets = Vec::from_iter(at_work.map(|(.., chase)| chase.target));
    for (entity, mut barricade) in &mut barricades {
        let workers = targets.iter().filter(|&&target| target == entity).count() as f32;
        let blows = |damage: f32| (damage * STURDINESS / BLOW).ceil();
        let (before, at) = (barricade.damage, barricade.tile.centre());
        barricade.damage += workers.min(MOST_AT_WORK) * time.delta_secs() / STURDINESS;
        if barricade.damage >= 1.0 {
            barricade.lift(&mut map);
            commands.entity(entity).despawn();
            commands.write_message(Happening(Deed::Broken, at));
        } else if blows(barricade.damage) > blows(before) {
            commands.write_message(Happening(Deed::Chopped, at));
        }
    }
}
