//! Keeps the `NavGrid` in line with the level, its caves, and the gates that keys have opened.

use super::{Barricade, CurrentLevel, Deed, Happening, Home, Key, PLACEMENT, Player, Restart};
use crate::{
    agents::{Body, Link, NavGrid, Profile, TerrainClass},
    grid::Tile,
    level::{Legend, Level, MarkerKind, Symbol},
};
use bevy::prelude::*;
use std::sync::Arc;

/// The class of a level's links, which those who fly don't take.
const CAVE: TerrainClass = TerrainClass(0);

/// An orc picks up a key within this many tiles, so that passing it on a wide road is enough.
const KEY_GRAB: f32 = 1.4;

/// The kinds of key that the orcs have picked up.
#[derive(Resource, Clone, Debug, Default, Deref)]
pub struct FoundKeys(Vec<MarkerKind>);

/// What terrain costs a kind of enemy, where that is not what it costs an orc.
pub(super) fn profile(legend: &Legend, kind: MarkerKind, keys: &[MarkerKind]) -> Profile {
    let flies = legend.enemy(kind).is_some_and(|enemy| enemy.flies);
    let plain = if flies { Profile::flying().forbid(CAVE) } else { Profile::default() };
    legend.terrains().fold(plain, |profile, (terrain, _)| {
        let usual =
            if flies { Some(1.0) } else { legend.cost_for(MarkerKind::Player, keys, terrain) };
        match legend.cost_for(kind, keys, terrain) {
            own if own == usual => profile,
            Some(cost) => profile.allow(terrain.into(), cost),
            None => profile.forbid(terrain.into()),
        }
    })
}

/// Whether any enemy that is or can be in the level needs the tiles' classes, which take time to set.
fn needs_classes(level: &Level, keys: &[MarkerKind]) -> bool {
    let is_used =
        |kind| kind == MarkerKind::Enemy || level.markers().iter().any(|it| it.kind == kind);
    let mut kinds = level.legend().roles().filter(|it| level.legend().enemy(it.0).is_some());
    kinds
        .any(|(kind, _)| profile(level.legend(), kind, keys) != Profile::default() && is_used(kind))
}

pub(super) fn apply_level(
    level: Res<CurrentLevel>,
    mut keys: ResMut<FoundKeys>,
    map: Option<ResMut<NavGrid>>,
    mut restarts: MessageReader<Restart>,
    mut barricades: Query<(Entity, &mut Barricade)>,
    (mut classified, mut legend): (Local<Option<Level>>, Local<Option<Arc<Legend>>>),
    mut commands: Commands,
) {
    if restarts.read().count() > 0 {
        keys.0.clear();
    }
    if !level.is_changed() && !keys.is_changed() {
        return;
    }
    // Another legend may number the keys otherwise.
    if let Some(old) = legend.replace(level.legend().clone()).filter(|old| old != level.legend()) {
        let same = |key| match level.legend().named(old.name(Symbol::Marker(key))) {
            Some(Symbol::Marker(same)) => Some(same),
            _ => None,
        };
        keys.0 = keys.iter().copied().filter_map(same).collect();
    }
    let grid = level.grid_for(MarkerKind::Player, &keys);
    let mut first = map.is_none().then(|| NavGrid::placed(grid.clone(), PLACEMENT));
    let Some(map) = map.map(ResMut::into_inner).or(first.as_mut()) else { return };
    barricades.iter().for_each(|(_, barricade)| barricade.lift(map));
    let old = map.grid().clone();
    map.replace(grid.clone());

    let is_same_size = (old.width(), old.height()) == (grid.width(), grid.height());
    let earlier = classified.take().filter(|_| is_same_size);
    if needs_classes(&level, &keys) {
        let mut classify = |tile: Tile| {
            let class = level.terrain(tile).map(Into::into);
            class.into_iter().for_each(|class| _ = map.set_terrain(tile, class, grid.cost(tile)));
        };
        match earlier {
            Some(it) => {
                level.terrain_differences(&it).chain(grid.differences(&old)).for_each(classify)
            }
            None => grid.tiles().for_each(&mut classify),
        }
        *classified = Some(level.0.clone());
    }

    let links = level
        .links()
        .iter()
        .map(|&[from, to]| Link::two_way(from, to, Level::LINK_COST).of_class(CAVE));
    if !map.links().map(|(_, link)| link).eq(links.clone()) {
        Vec::from_iter(map.links()).into_iter().for_each(|(id, _)| _ = map.remove_link(id));
        links.for_each(|link| _ = map.add_link(link));
    }
    for (entity, mut barricade) in &mut barricades {
        match grid.is_open(barricade.tile) {
            true => *barricade = Barricade::lay(map, barricade.tile, barricade.damage),
            false => commands.entity(entity).despawn(),
        }
    }
    first.into_iter().for_each(|map| commands.insert_resource(map));
}

pub(super) fn pick_up_keys(
    lying: Query<(Entity, &Home), With<Key>>,
    orcs: Query<&Body, With<Player>>,
    mut found: ResMut<FoundKeys>,
    mut commands: Commands,
) {
    for (key, home) in &lying {
        if orcs.iter().any(|orc| orc.position().distance(home.tile.centre()) < KEY_GRAB) {
            if !found.contains(&home.kind) {
                found.0.push(home.kind);
            }
            commands.entity(key).despawn();
            commands.write_message(Happening(Deed::Unlocked, home.tile.centre()));
        }
    }
}
