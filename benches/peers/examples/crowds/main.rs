//! Crowds: our whole plugin beside landmass.
//!
//! `cargo run --release --manifest-path benches/peers/Cargo.toml --no-default-features --features crowds --example crowds`

#[path = "../../../../tests/bevy/crowds/footage.rs"]
mod footage;
mod ours;
mod theirs;

use bevy::prelude::*;
use footage::Footage;
use orcstar::prelude::*;
use std::time::Duration;

const STEP: f32 = 1.0 / 60.0;
const BODY: Agent = Agent { speed: 3.6, radius: 0.35 };

/// Bodies on a rectangle, which a wall with one gap may cut in two.
struct Scene {
    size: UVec2,
    /// The wall's column, and the rows of its gap.
    wall: Option<(i32, std::ops::Range<i32>)>,
    /// Each body's start, and its goal. With none it chases the target.
    bodies: Vec<(Vec2, Option<Tile>)>,
    /// The target's speed. It sets off from the middle.
    target_speed: f32,
    ticks: usize,
}

impl Scene {
    fn target(&self, tick: usize) -> Vec2 {
        self.size.as_vec2() / 2.0 + Vec2::X * self.target_speed * STEP * tick as f32
    }

    /// Films a run, whose `tick` returns its time and the bodies' places. Returns the median tick
    /// too, in milliseconds.
    fn film(&self, tick: impl FnMut(usize) -> (Duration, Vec<Vec2>)) -> (f64, Footage) {
        let (mut times, frames): (Vec<_>, _) = (0..self.ticks).map(tick).unzip();
        times.sort_unstable();
        let radii = vec![BODY.radius; self.bodies.len()];
        let footage = Footage { radii, frames, ticks_per_second: STEP.recip() };
        (times[self.ticks / 2].as_secs_f64() * 1e3, footage)
    }
}

fn main() {
    ticks();
    println!();
    passages();
}

/// Chasers in a square around their target, on open ground.
fn ticks() {
    println!(
        "| agents | tiles apart | target | landmass ms | orcstar ms | ratio | tiles moved: landmass, orcstar |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (columns, spacing, target_speed) in
        [(32, 2.0, 0.0), (100, 2.0, 0.0), (100, 2.0, 4.5), (100, 0.8, 0.0), (100, 0.8, 4.5)]
    {
        let place = |n: i32| {
            let place = IVec2::new(n % columns, n / columns).as_vec2();
            ((place - (columns - 1) as f32 / 2.0) * spacing + 256.0, None)
        };
        let bodies: Vec<_> = (0..columns * columns).map(place).collect();
        let (count, size) = (bodies.len(), UVec2::splat(512));
        let scene = Scene { size, wall: None, bodies, target_speed, ticks: 120 };
        let [(theirs, they_moved), (ours, we_moved)] = [theirs::run, ours::run].map(|run| {
            let (tick, footage) = run(&scene);
            let moves =
                footage.last().iter().zip(&scene.bodies).map(|(end, it)| end.distance(it.0));
            (tick, moves.sum::<f32>() / count as f32)
        });
        let (target, ratio) = (if target_speed > 0.0 { "moving" } else { "still" }, theirs / ours);
        println!(
            "| {count} | {spacing} | {target} | {theirs:.1} | {ours:.2} | {ratio:.0}× | {they_moved:.1}, {we_moved:.1} |"
        );
    }
}

/// Armies that each walk 55 tiles, every body to a tile of its own.
fn passages() {
    println!(
        "| scene | engine | through | the last, s | deepest overlap | reversals a second | tiles walked for one gained | tick, ms |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    let army = |left: i32, columns: i32, way: i32| {
        let tiles = (0..20 * columns).map(move |n| Tile::new(left + n % columns, 10 + n / columns));
        tiles.map(move |tile| (tile.centre(), Some(tile.offset(55 * way, 0))))
    };
    let both = || army(5, 15, 1).chain(army(60, 15, -1)).collect::<Vec<_>>();
    for (name, wall, bodies) in [
        ("200 at a door", Some((40, 20..21)), army(10, 10, 1).collect()),
        ("300 against 300, in the open", None, both()),
        ("300 against 300, in a gap of 3", Some((40, 19..22)), both()),
    ] {
        let scene =
            Scene { size: UVec2::new(80, 40), wall, bodies, target_speed: 0.0, ticks: 150 * 60 };
        let is_through = |body: usize, at: Vec2| match scene.bodies[body].0.x < 40.0 {
            true => at.x > 50.0,
            false => at.x < 30.0,
        };
        for (engine, (tick, footage)) in
            [("landmass", theirs::run(&scene)), ("orcstar", ours::run(&scene))]
        {
            let through =
                (0..).zip(footage.last()).filter(|&(body, &at)| is_through(body, at)).count();
            let last = footage
                .seconds_until(is_through)
                .map_or("over 150".into(), |time| format!("{time:.0}"));
            let (overlap, reversals) =
                (100.0 * footage.deepest_overlap(), footage.reversals_a_second());
            let walked = footage.walked_for_gained();
            println!(
                "| {name} | {engine} | {through} | {last} | {overlap:.0}% | {reversals:.1} | {walked:.2} | {tick:.2} |"
            );
        }
    }
}
