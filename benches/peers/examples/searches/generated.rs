//! Seeded maps of sizes and kinds that the published benchmarks lack.

use fastrand::Rng;
use orcstar::{Grid, Snapshot, Tile};

/// A map's name, its side, and what makes it.
type Recipe = (&'static str, u32, fn(u32, &mut Rng) -> Grid);

pub const RECIPES: &[Recipe] = &[
    ("rooms 8", 24, |side, rng| rooms(side, 8, rng)),
    ("open", 512, |side, rng| noise(side, 0.0, rng)),
    ("noise 0.1%", 512, |side, rng| noise(side, 0.001, rng)),
    ("noise 1%", 512, |side, rng| noise(side, 0.01, rng)),
    ("noise 10%", 512, |side, rng| noise(side, 0.1, rng)),
    ("noise 38%", 512, |side, rng| noise(side, 0.38, rng)),
    ("maze 1", 512, |side, rng| maze(side, 1, rng)),
    ("maze 16", 512, |side, rng| maze(side, 16, rng)),
    ("rooms 8", 512, |side, rng| rooms(side, 8, rng)),
    ("caves", 512, |side, rng| caves(side, 24, rng)),
    ("noise 20%", 1024, |side, rng| noise(side, 0.2, rng)),
    ("rooms 32", 1024, |side, rng| rooms(side, 32, rng)),
    ("caves", 1024, |side, rng| caves(side, 48, rng)),
    ("caves", 4096, |side, rng| caves(side, 256, rng)),
    ("noise 20%", 4096, |side, rng| noise(side, 0.2, rng)),
    ("land", 32, land),
    ("land", 512, land),
    ("cost noise", 512, cost_noise),
    ("land", 4096, land),
];

/// Pairs of random tiles that a route joins.
pub fn trips(grid: &Grid, count: usize, rng: &mut Rng) -> Vec<(Tile, Tile)> {
    let map = Snapshot::of(grid);
    let mut tile = || Tile::new(rng.i32(0..grid.width() as i32), rng.i32(0..grid.height() as i32));
    let pairs = std::iter::repeat_with(|| (tile(), tile()));
    pairs.filter(|&(from, to)| map.is_reachable(from, to)).take(count).collect()
}

fn square(side: u32, cost: impl FnMut(Tile) -> Option<f32>) -> Grid {
    Grid::from_fn(side, side, cost).expect("the size and the costs are within the limits")
}

fn noise(side: u32, blocked: f32, rng: &mut Rng) -> Grid {
    square(side, |_| (rng.f32() >= blocked).then_some(1.0))
}

fn cost_noise(side: u32, rng: &mut Rng) -> Grid {
    square(side, |_| rng.choice([None, Some(0.5), Some(1.0), Some(1.0), Some(2.0), Some(4.0)])?)
}

/// Square rooms, with a door in four walls out of five.
fn rooms(side: u32, room: i32, rng: &mut Rng) -> Grid {
    let seed = rng.u64(..);
    square(side, |Tile { x, y }| {
        let mut doors = Rng::with_seed(seed ^ ((x / room) << 16 | (y / room)) as u64);
        let mut door = || (doors.f32() < 0.8).then(|| doors.i32(1..room));
        let (west, north) = (door(), door());
        let (x, y) = (x % room, y % room);
        ((x > 0 || west == Some(y)) && (y > 0 || north == Some(x))).then_some(1.0)
    })
}

/// A maze with no loops, whose corridors are `width` tiles wide.
fn maze(side: u32, width: i32, rng: &mut Rng) -> Grid {
    // Cells have odd coordinates here, and the walls between them even ones.
    let last = 2 * (side as i32 / (width + 1));
    let mut dug = std::collections::HashSet::from([(1, 1)]);
    let mut ends = vec![(1, 1)];
    while !ends.is_empty() {
        let end = if rng.f32() < 0.98 { ends.len() - 1 } else { rng.usize(..ends.len()) };
        let (x, y) = ends[end];
        let mut ways = vec![(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)];
        ways.retain(|way| way.0.min(way.1) > 0 && way.0.max(way.1) < last && !dug.contains(way));
        match rng.choice(ways) {
            Some(next) => {
                dug.extend([next, ((x + next.0) / 2, (y + next.1) / 2)]);
                ends.push(next);
            }
            None => _ = ends.remove(end),
        }
    }
    let cell = |along: i32| 2 * (along / (width + 1)) + i32::from(along % (width + 1) > 0);
    square(side, |tile| dug.contains(&(cell(tile.x), cell(tile.y))).then_some(1.0))
}

/// Rounded obstacles about `size` tiles across.
fn caves(side: u32, size: i32, rng: &mut Rng) -> Grid {
    let height = hills(size, rng.u64(..));
    square(side, |tile| (height(tile) < 0.58).then_some(1.0))
}

/// Lakes ringed by shallows and mud, scattered trees, and winding roads.
pub fn land(side: u32, rng: &mut Rng) -> Grid {
    let (height, roads) = (hills(32, rng.u64(..)), hills(160, rng.u64(..)));
    square(side, |tile| match height(tile) {
        _ if (roads(tile) - 0.5).abs() < 0.006 => Some(0.5),
        ..0.28 => None,
        ..0.33 => Some(4.0),
        ..0.42 => Some(2.0),
        height => (height < 0.72 && rng.f32() > 0.01).then_some(1.0),
    })
}

/// Smooth noise from 0 to 1, in two octaves.
fn hills(size: i32, seed: u64) -> impl Fn(Tile) -> f32 {
    let octave = move |Tile { x, y }, size: i32| {
        let at =
            |dx, dy| Rng::with_seed(seed ^ ((x / size + dx) << 16 | (y / size + dy)) as u64).f32();
        let mix = |a: f32, b: f32, along: i32| a + (b - a) * (along % size) as f32 / size as f32;
        mix(mix(at(0, 0), at(1, 0), x), mix(at(0, 1), at(1, 1), x), y)
    };
    move |tile| 0.75 * octave(tile, size) + 0.25 * octave(tile, size / 3)
}
