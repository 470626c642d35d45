//! Levels as Bevy assets.

use super::{NavGrid, Placement};
use crate::{
    grid::Floor,
    level::{Level, LevelError},
};
use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    prelude::*,
};
use std::{
    cell::Cell,
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

/// Lets the `AssetServer` load a [`LevelAsset`], and keeps the [`NavGrid`] in step with each
/// [`NavLevel`]. Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct LevelPlugin;

/// A level file of any format. With Bevy's `file_watcher` it reloads when that or a tileset is
/// saved, and a mistake leaves the last good one in place.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct LevelAsset(pub Level);

/// Makes a floor of the [`NavGrid`] follow a level as it loads and reloads. The grid is inserted if
/// there is none, and a floor is added once those below it are there.
#[derive(Component, Reflect, Clone, Debug)]
#[require(Floor)]
#[reflect(Component, Clone)]
#[non_exhaustive]
pub struct NavLevel {
    /// The level.
    pub level: Handle<LevelAsset>,
    /// Where a floor that it adds lies.
    pub placement: Placement,
    #[reflect(ignore)]
    is_applied: bool,
}

impl NavLevel {
    /// A level for the entity's [`Floor`], which is the ground floor unless you give it another.
    pub fn new(level: Handle<LevelAsset>, placement: Placement) -> Self {
        Self { level, placement, is_applied: false }
    }
}

impl Plugin for LevelPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<LevelAsset>()
            .register_asset_loader(LevelLoader)
            .register_type::<NavLevel>()
            .add_systems(PreUpdate, apply);
    }
}

#[derive(TypePath)]
struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = LevelError;

    /// Reading a level can't wait for a file, so it begins again with each that it turns out to need.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset, LevelError> {
        let (own, mut bytes) = (context.path().clone_owned(), Vec::new());
        let read = reader.read_to_end(&mut bytes).await.map(|_| bytes).map_err(|it| it.to_string());
        let mut files = HashMap::from([(own.path().to_owned(), read)]);
        loop {
            let missing: PathBuf = {
                let missing = Cell::new(None);
                let level = Level::load_with(own.path(), |path: &Path| match files.get(path) {
                    Some(file) => file.clone().map_err(io::Error::other),
                    None => {
                        missing.set(Some(path.to_owned()));
                        Err(io::ErrorKind::WouldBlock.into())
                    }
                });
                let Some(missing) = missing.take() else { return level.map(LevelAsset) };
                missing
            };
            let path = AssetPath::from_path_buf(missing.clone()).with_source(own.source().clone());
            files
                .insert(missing, context.read_asset_bytes(path).await.map_err(|it| it.to_string()));
        }
    }

    fn extensions(&self) -> &[&str] {
        // Other loaders may want `.toml` and `.tmx`. Bevy picks this one by the asset's type.
        &[]
    }
}

fn apply(
    mut events: MessageReader<AssetEvent<LevelAsset>>,
    levels: Res<Assets<LevelAsset>>,
    mut floors: Query<(&Floor, &mut NavLevel)>,
    mut map: Option<ResMut<NavGrid>>,
    mut commands: Commands,
) {
    let (events, mut new_map) = (Vec::from_iter(events.read()), None);
    for (&floor, mut source) in floors.iter_mut().sort::<&Floor>() {
        let is_modified = events.iter().any(|event| event.is_modified(&source.level));
        let is_due = !source.is_applied || source.is_changed() || is_modified;
        source.bypass_change_detection().is_applied = !is_due;
        let Some(level) = levels.get(&source.level).filter(|_| is_due) else { continue };
        if map.is_none() && floor == Floor::GROUND {
            new_map = Some(NavGrid::placed(level.grid().clone(), source.placement));
        }
        let Some(map) = map.as_deref_mut().or(new_map.as_mut()) else { continue };
        let added = match floor.index().cmp(&map.floors().count()) {
            std::cmp::Ordering::Less => Ok(floor),
            std::cmp::Ordering::Equal => map.add_floor(level.grid().clone(), source.placement),
            std::cmp::Ordering::Greater => continue,
        };
        if let Err(error) = added.and_then(|floor| map.set_level(floor, level)) {
            error!("the level for floor {} was not applied: {error}", floor.0);
        }
        source.bypass_change_detection().is_applied = true;
    }
    new_map.into_iter().for_each(|map| commands.insert_resource(map));
}
