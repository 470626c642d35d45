//! Times the game in a real window, beside a bare tilemap. It needs a display.
//!
//! `cargo bench --profile dev --bench window`

use bevy::{prelude::*, time::common_conditions::once_after_real_delay};
use bevy_ecs_tilemap::prelude::*;
use orcstar::{
    game::{
        self, Launch, Mode,
        draw::Unfinished,
        play::{Command, Switches},
        view::View,
    },
    level::{Level, Symbol, Terrain},
    rules::CurrentLevel,
};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process,
    time::{Duration, Instant},
};

const WARM_UP: Duration = Duration::from_secs(2);
const MEASURED: Duration = Duration::from_secs(6);
const SCENES: [&str; 8] = [
    "bare tilemap",
    "first level",
    "10,000 sprites",
    "inspector, 512×512",
    "1024×1024",
    "4096×4096",
    "first level, 800 by 600",
    "last level",
];

#[derive(Resource)]
struct Clock {
    scene: String,
    launched: Instant,
    /// When all that is in sight was first drawn.
    shown: Option<Instant>,
    last: Instant,
    frames: Vec<Duration>,
}

fn main() -> Result {
    // A process gets one window loop, so each scene has its own.
    let mut arguments = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    if let Some(scene) = arguments.next() {
        return play(scene, arguments.next().map(PathBuf::from));
    }
    println!(
        "| scene | launch to picture, s | frames a second | longest frame, ms | peak memory, MB |"
    );
    println!("| --- | ---: | ---: | ---: | ---: |");
    let folder = tempfile::tempdir()?;
    for (scene, side) in SCENES.into_iter().zip([0, 0, 128, 512, 1024, 4096, 0, 0]) {
        let path = folder.path().join("level.toml");
        let level = (side > 0).then(|| write_landscape(&path, side).map(|()| &path)).transpose()?;
        process::Command::new(env::current_exe()?)
            .arg(scene)
            .args(level)
            .env("RUST_LOG", "error")
            .status()?;
    }
    Ok(())
}

/// Grass with patches of every other terrain.
fn write_landscape(path: &Path, side: i32) -> Result {
    let (mut level, mut rng) = (Level::new(side as u32, side as u32)?, fastrand::Rng::with_seed(1));
    for terrain in [
        Terrain::Mud,
        Terrain::Shallows,
        Terrain::DeepWater,
        Terrain::Tree,
        Terrain::Road,
        Terrain::Wall,
    ] {
        let corners =
            (0..side * side / 600).map(|_| orcstar::Tile::new(rng.i32(0..side), rng.i32(0..side)));
        let patches = corners.flat_map(|corner| (0..20).map(move |n| corner.offset(n % 5, n / 5)));
        level.paint(patches, Symbol::Terrain(terrain));
    }
    Ok(level.save(path, None)?)
}

fn play(scene: String, level: Option<PathBuf>) -> Result {
    let launched = Instant::now();
    let built_in = if scene == SCENES[7] { "12-horde.toml" } else { "01-camp.toml" };
    let level = level.or(Some(Path::new("assets/levels").join(built_in)));
    let size = Some(if scene == SCENES[6] { UVec2::new(800, 600) } else { UVec2::new(1280, 720) });
    let mut app = if scene == SCENES[0] {
        bare_tilemap()
    } else {
        game::app(Launch { level, size, ..default() })?
    };
    app.insert_resource(game::data::DataFolder(None));
    if scene == SCENES[2] {
        app.world_mut().resource_mut::<View>().place(Vec2::splat(64.0), 0.5);
        app.add_systems(
            Last,
            (|mut asks: MessageWriter<Command>| _ = asks.write_batch([Command::Horde; 10]))
                .run_if(run_once),
        );
    } else if scene == SCENES[3] {
        let open =
            |mut asks: MessageWriter<Command>| _ = asks.write(Command::Toggle(Mode::Inspect));
        // Within the measured time, so that the longest frame includes opening it.
        app.add_systems(Last, open.run_if(once_after_real_delay(WARM_UP + Duration::from_secs(1))));
    } else if scene.contains('×') {
        app.add_systems(First, fly_over);
    }
    app.world_mut()
        .get_resource_mut::<Switches>()
        .into_iter()
        .for_each(|mut switches| (switches.shielded, switches.waiting) = (true, false));
    app.insert_resource(Clock { scene, launched, shown: None, last: launched, frames: Vec::new() });
    app.add_systems(Last, measure).run();
    Ok(())
}

/// Pans for half of the time, and then zooms out to the whole level.
fn fly_over(clock: Res<Clock>, level: Res<CurrentLevel>, mut view: ResMut<View>) {
    let Some(seconds) = clock.shown.and_then(|shown| shown.elapsed().checked_sub(WARM_UP)) else {
        return;
    };
    let (side, progress) = (level.grid().width() as f32, 2.0 * seconds.div_duration_f32(MEASURED));
    let whole = view.size().y / (side * 16.0);
    let zoom = 2.0 * (whole / 2.0).powf((progress - 1.0).max(0.0));
    view.place(Vec2::splat(side / 2.0) + Vec2::new(90.0, 30.0) * progress.min(1.0), zoom);
}

fn measure(
    mut clock: ResMut<Clock>,
    unfinished: Option<Res<Unfinished>>,
    mut count: Local<u32>,
    mut exit: MessageWriter<AppExit>,
) {
    let frame = std::mem::replace(&mut clock.last, Instant::now()).elapsed();
    // Drawing runs a frame behind.
    *count += u32::from(unfinished.is_none_or(|unfinished| !unfinished.0));
    if *count < 3 {
        return;
    }
    let shown = *clock.shown.get_or_insert_with(Instant::now);
    if shown.elapsed() > WARM_UP {
        clock.frames.push(frame);
    }
    if shown.elapsed() > WARM_UP + MEASURED {
        let Clock { scene, launched, frames, .. } = &*clock;
        let rate = frames.len() as f32 / frames.iter().sum::<Duration>().as_secs_f32();
        let longest = frames.iter().max().map_or(0, Duration::as_millis);
        let memory = peak_megabytes().map_or("–".into(), |peak| peak.to_string());
        println!(
            "| {scene} | {:.2} | {rate:.1} | {longest} | {memory} |",
            (shown - *launched).as_secs_f32()
        );
        exit.write(AppExit::Success);
    }
}

fn peak_megabytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}

/// 64×64 tiles that fill the window, and nothing else.
fn bare_tilemap() -> App {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), TilemapPlugin));
    let texture = TilemapTexture::Single(app.world().load_asset("art/tiles.png"));
    let (world, size) = (app.world_mut(), TilemapSize::new(64, 64));
    world.spawn((Camera2d, Msaa::Off));
    let (tilemap, mut storage) = (world.spawn_empty().id(), TileStorage::empty(size));
    fill_tilemap(
        TileTextureIndex(0),
        size,
        TilemapId(tilemap),
        &mut world.commands(),
        &mut storage,
    );
    let (tile_size, transform) =
        (TilemapTileSize::new(16.0, 16.0), Transform::from_scale(Vec3::splat(2.0)));
    let (grid_size, anchor) = (tile_size.into(), TilemapAnchor::Center);
    world.entity_mut(tilemap).insert(TilemapBundle {
        size,
        storage,
        texture,
        tile_size,
        grid_size,
        anchor,
        transform,
        ..default()
    });
    world.flush();
    app
}
