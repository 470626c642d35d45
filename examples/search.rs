//! A search with no Bevy: `cargo run --example search --no-default-features`.

use orcstar::{Grid, Snapshot, Tile};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut grid = Grid::new(24, 9)?;
    for y in 0..7 {
        grid.set(Tile::new(8, y), None)?; // A wall.
        grid.set(Tile::new(15, y + 2), Some(9.0))?; // A bog.
    }

    let map = Snapshot::of(&grid);
    let route = map.route(Tile::new(1, 1), Tile::new(22, 6))?;
    println!("cost {:.2}, in {} straight legs", route.cost, route.waypoints.len() - 1);

    let on_route: Vec<Tile> = route.tiles().collect();
    for y in 0..grid.height() as i32 {
        let symbol = |x| match grid.cost(Tile::new(x, y)) {
            _ if on_route.contains(&Tile::new(x, y)) => 'o',
            None => '#',
            Some(1.0) => '.',
            Some(_) => '~',
        };
        println!("{}", (0..grid.width() as i32).map(symbol).collect::<String>());
    }
    Ok(())
}
