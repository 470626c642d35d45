//! Every built-in level can be won by its plan in `plans/`, and from the third on it is lost by
//! queueing the chests.
//!
//! A plan has a step on each line, with `#` for comments:
//!
//! - `click X,Y` and `queue X,Y` click, the second with Shift; `go X,Y` clicks and waits to be there;
//! - `barricade X,Y` points there and presses B; `box X,Y X,Y` selects;
//! - `wait SECONDS`; `start` presses Space; `show` prints the scene.
//!
//! `ORCSTAR_LEVEL=05 cargo test --test bevy campaign -- --nocapture` tells one level's story.

use super::headless::Game;
use crate::agents::world::seed;
use bevy::{input::ButtonState, prelude::*};
use orcstar::{
    game::{
        files::assets,
        play::{Score, Switches, Verdict},
    },
    level::{Role, Symbol},
    prelude::*,
    rules::{Barricade, CurrentLevel, Deed, Happening, Home, Intent, Selected},
};
use std::{fs, path::PathBuf};

/// The most seconds that a step, or the end of a level, is waited for.
const PATIENCE: f32 = 120.0;

fn levels() -> impl Iterator<Item = (usize, PathBuf)> {
    let only = std::env::var("ORCSTAR_LEVEL").unwrap_or_default();
    let is_chosen =
        move |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().starts_with(&only);
    (1..).zip(assets::list("levels")).filter(move |(_, path)| is_chosen(path))
}

fn tell(mut happenings: MessageReader<Happening>, score: Res<Score>) {
    for Happening(deed, at) in happenings.read().filter(|it| it.0 != Deed::Chopped) {
        println!("{:5.1} s  {deed:?} at {}", score.seconds, Tile::containing(*at));
    }
}

impl Game {
    fn play_until(&mut self, is_done: impl Fn(&mut World) -> bool) {
        for _ in 0..(PATIENCE * 60.0) as u32 {
            self.app.update();
            if self.resource::<Score>().verdict.is_some() || is_done(self.app.world_mut()) {
                return;
            }
        }
    }

    fn queue(&mut self, tile: Tile) {
        self.key(KeyCode::ShiftLeft, ButtonState::Pressed);
        self.click(tile.x, tile.y);
        self.key(KeyCode::ShiftLeft, ButtonState::Released);
        self.app.update();
    }

    fn take_step(&mut self, step: &str) {
        let tile = |text: &str| text.parse::<Tile>().unwrap();
        match Vec::from_iter(step.split('#').next().unwrap().split_whitespace())[..] {
            [] => {}
            ["click", at] => self.click(tile(at).x, tile(at).y),
            ["queue", at] => self.queue(tile(at)),
            ["go", at] => {
                self.click(tile(at).x, tile(at).y);
                self.play_until(|world| {
                    let mut orcs = world.query_filtered::<&Body, With<Selected>>();
                    orcs.iter(world).any(|orc| orc.position().distance(tile(at).centre()) < 0.6)
                });
            }
            ["barricade", at] => {
                self.point_at(tile(at).centre());
                self.tap(KeyCode::KeyB);
            }
            ["box", from, to] => self.drag(tile(from).centre(), tile(to).centre()),
            ["wait", seconds] => self.run(seconds.parse().unwrap()),
            ["start"] => self.tap(KeyCode::Space),
            ["show"] => println!("{}", self.scene()),
            _ => panic!("`{step}` is no step"),
        }
    }

    /// The map with everyone where they are now. `X` is a barricade, and `z` is knocked out.
    fn scene(&mut self) -> String {
        let (level, world) = (self.resource::<CurrentLevel>().0.clone(), self.app.world_mut());
        let spell = |symbol| level.legend().spelling(symbol).unwrap();
        let ground =
            level.grid().tiles().map(|it| spell(Symbol::Terrain(level.terrain(it).unwrap())));
        let (mut scene, width) = (Vec::from_iter(ground), level.grid().width() as usize);
        let mut put =
            |tile: Tile, character| scene[tile.y as usize * width + tile.x as usize] = character;
        world.query::<&Barricade>().iter(world).for_each(|barricade| put(barricade.tile, 'X'));
        for (home, body, intent) in
            world.query::<(&Home, Option<&Body>, Option<&Intent>)>().iter(world)
        {
            let is_out = intent.is_some_and(|intent| intent.is_out);
            put(
                body.map_or(home.tile, Body::tile),
                if is_out { 'z' } else { spell(Symbol::Marker(home.kind)) },
            );
        }
        let rows = scene
            .chunks(width)
            .enumerate()
            .map(|(y, row)| format!("{y:3} {}\n", String::from_iter(row)));
        format!("at {:.1} s\n{}", world.resource::<Score>().seconds, String::from_iter(rows))
    }
}

#[test]
fn each_level_is_won_by_its_plan_with_three_stars() {
    for (_, path) in levels() {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let plan = fs::read_to_string(format!("tests/bevy/game/plans/{name}.txt")).expect(name);
        let mut game = Game::on(path.clone());
        // A level's plan must not depend on the very tick at which a search is answered.
        game.app
            .insert_resource(Delivery::Shuffled { seed: seed(), most_ticks: 3 })
            .add_systems(Last, tell);
        let level = game.resource::<CurrentLevel>().0.clone();
        assert!(
            level.warnings().is_empty() && level.par.is_some(),
            "{name}: {:?}",
            level.warnings()
        );
        for step in plan.lines() {
            if game.resource::<Score>().verdict.is_none() {
                game.take_step(step);
            }
        }
        assert!(!game.resource::<Switches>().waiting, "{name} never began");
        game.play_until(|_| false);
        let score = game.resource::<Score>().clone();
        assert_eq!(score.stars(&level), [true; 3], "{name}: {score:?}\n{}", game.scene());
    }
}

/// From `start` on, each time to the nearest as the crow flies.
fn nearest_first(mut start: Tile, mut left: Vec<Tile>) -> Vec<Tile> {
    let next = std::iter::from_fn(|| {
        let distance =
            |index: &usize| left[*index].centre().distance_squared(start.centre()) as u32;
        start = left.remove((0..left.len()).min_by_key(distance)?);
        Some(start)
    });
    next.collect()
}

/// `ORCSTAR_ORDERS=50` tries that many random orders too.
#[test]
fn from_the_third_level_on_queueing_the_chests_loses() {
    let shuffles = std::env::var("ORCSTAR_ORDERS").map_or(0, |count| count.parse().unwrap());
    let (mut rng, mut survivors) = (fastrand::Rng::with_seed(seed()), Vec::new());
    for (_, path) in levels().filter(|&(number, _)| number >= 3) {
        let level = assets::level(&path, None).unwrap();
        let tiles = |fits: fn(&Role) -> bool| {
            let markers = level.markers().iter().filter(|it| fits(level.legend().role(it.kind)));
            Vec::from_iter(markers.map(|marker| marker.tile))
        };
        let (chests, keys) =
            (tiles(|it| *it == Role::Treasure), tiles(|it| matches!(it, Role::Key(_))));
        let start = tiles(|it| *it == Role::Orc)[0];
        let mut orders = vec![chests.clone(), nearest_first(start, chests.clone())];
        if let Some(&last) = nearest_first(start, keys.clone()).last() {
            orders.push([nearest_first(start, keys), nearest_first(last, chests.clone())].concat());
        }
        orders.extend((0..shuffles).map(|_| {
            let mut order = chests.clone();
            rng.shuffle(&mut order);
            order
        }));
        for order in orders {
            let mut game = Game::on(path.clone());
            order.iter().for_each(|&chest| game.queue(chest));
            game.play_until(|_| false);
            let Score { verdict, hits, seconds, .. } = *game.resource::<Score>();
            let order = Vec::from_iter(order.iter().map(Tile::to_string)).join(" ");
            let outcome =
                format!("{}: {order}: {verdict:?}, {hits} hits, {seconds:.1} s", path.display());
            println!("{outcome}");
            survivors.extend((verdict != Some(Verdict::Lost)).then_some(outcome));
        }
    }
    assert!(survivors.is_empty(), "{survivors:#?}");
}
