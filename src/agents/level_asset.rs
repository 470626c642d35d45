//! Levels as Bevy assets.

use super::{NavGrid, Placement};
use crate::{
    grid::{Floor, Grid, GridError},
    level::{Legend, Level, LevelError, read::Reading, source::unreadable},
};
use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    prelude::*,
    tasks::futures_lite::StreamExt,
};
use std::{
    cell::RefCell,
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
/// there is none, and a floor is added once those below it are there. A reload changes only the
/// tiles that were edited in the file.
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
    progress: Progress,
}

#[derive(Clone, Debug, Default)]
struct Progress {
    /// The level as it was last applied, and whether that is the latest.
    applied: Option<Level>,
    is_current: bool,
    has_warned: bool,
}

/// Triggered on a [`NavLevel`]'s entity each time that its floor has been loaded or reloaded. Add
/// doors and links then.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LevelApplied {
    /// The entity.
    pub entity: Entity,
    /// Its floor. All those below it are there too.
    pub floor: Floor,
}

impl NavLevel {
    /// A level for the entity's [`Floor`], which is the ground floor unless you give it another.
    pub fn new(level: Handle<LevelAsset>, placement: Placement) -> Self {
        Self { level, placement, progress: default() }
    }
}

impl Plugin for LevelPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<LevelAsset>()
            .init_asset_loader::<LevelLoader>()
            .register_type::<NavLevel>()
            .add_systems(PreUpdate, apply);
    }
}

#[derive(TypePath)]
struct LevelLoader(AssetServer);

impl FromWorld for LevelLoader {
    fn from_world(world: &mut World) -> Self {
        Self(world.resource::<AssetServer>().clone())
    }
}

impl LevelLoader {
    /// The files in a folder of the assets that `file` is among.
    async fn list(&self, file: &AssetPath<'_>, folder: &Path) -> Option<Vec<PathBuf>> {
        let source =
            self.0.get_source(file.source().clone()).ok().filter(|_| !folder.starts_with(".."))?;
        Some(source.reader().read_directory(folder).await.ok()?.collect().await)
    }
}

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
        reader.read_to_end(&mut bytes).await.map_err(|error| unreadable(own.path(), &error))?;
        let mut files = HashMap::<PathBuf, Result<Vec<u8>, String>>::new();
        let mut folders = HashMap::<PathBuf, Vec<PathBuf>>::new();
        loop {
            let (new_files, new_folders) = {
                let (new_files, new_folders) = (RefCell::new(Vec::new()), RefCell::new(Vec::new()));
                let open = |path: &Path| match files.get(path) {
                    Some(file) => file.clone().map_err(io::Error::other),
                    None => {
                        new_files.borrow_mut().push(path.to_owned());
                        Err(io::ErrorKind::WouldBlock.into())
                    }
                };
                let list = |path: &Path| {
                    folders.get(path).cloned().unwrap_or_else(|| {
                        new_folders.borrow_mut().push(path.to_owned());
                        Vec::new()
                    })
                };
                let level =
                    Reading { open: &open, list: &list, legend: &Legend::built_in(), choice: None }
                        .level(own.path(), &bytes);
                match (new_files.take(), new_folders.take()) {
                    (files, folders) if files.is_empty() && folders.is_empty() => {
                        return level.map(LevelAsset);
                    }
                    new => new,
                }
            };
            for file in new_files {
                let path = AssetPath::from_path_buf(file.clone()).with_source(own.source().clone());
                files.insert(
                    file,
                    context.read_asset_bytes(path).await.map_err(|it| it.to_string()),
                );
            }
            for folder in new_folders {
                folders.insert(folder.clone(), self.list(&own, &folder).await.unwrap_or_default());
            }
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
    mut floors: Query<(Entity, &Floor, &mut NavLevel)>,
    mut map: Option<ResMut<NavGrid>>,
    mut commands: Commands,
) {
    let (events, mut new_map, mut applied) = (Vec::from_iter(events.read()), None, Vec::new());
    let mut expected = map.as_ref().map_or(0, |map| map.floors().count());
    for (entity, &floor, mut source) in floors.iter_mut().sort::<&Floor>() {
        let is_news = source.is_changed() || events.iter().any(|it| it.is_modified(&source.level));
        let NavLevel { level, placement, progress } = source.bypass_change_detection();
        progress.is_current &= !is_news;
        expected += usize::from(floor.index() == expected);
        let Some(LevelAsset(level)) = levels.get(&*level).filter(|_| !progress.is_current) else {
            continue;
        };
        if floor.index() > expected && !std::mem::replace(&mut progress.has_warned, true) {
            warn!("the level for floor {} waits for a floor {expected}", floor.0);
        }
        if map.is_none() && floor == Floor::GROUND {
            (new_map, progress.applied) =
                (Some(NavGrid::placed(level.grid().clone(), *placement)), None);
        }
        let map = map.as_deref_mut().or(new_map.as_mut());
        let Some(map) = map.filter(|map| floor.index() <= map.floors().count()) else { continue };
        match update(map, (floor, *placement), level, progress.applied.replace(level.clone())) {
            Ok(()) => applied.push(LevelApplied { entity, floor }),
            Err(error) => error!("the level for floor {} was not applied: {error}", floor.0),
        }
        progress.is_current = true;
    }
    new_map.into_iter().for_each(|map| commands.insert_resource(map));
    applied.into_iter().for_each(|event| commands.trigger(event));
}

fn update(
    map: &mut NavGrid,
    (floor, placement): (Floor, Placement),
    level: &Level,
    earlier: Option<Level>,
) -> Result<(), GridError> {
    if !map.has_floor(floor) {
        map.add_floor(level.grid().clone(), placement)?;
        return map.set_level(floor, level);
    }
    let size = |grid: &Grid| (grid.width(), grid.height());
    match earlier
        .filter(|old| [old.grid(), map.grid_of(floor)].map(size) == [size(level.grid()); 2])
    {
        Some(old) => map.copy_tiles(
            floor,
            level,
            level.terrain_differences(&old).chain(level.grid().differences(old.grid())),
        ),
        None => map.set_level(floor, level),
    }
}
