//! `orcstar path` on a level.

use super::{Args, export, report, report::Report};
use crate::grid::Tile;
use crate::lesson::Problem;
use crate::level::{Level, MarkerKind, Symbol, printable};
use crate::motion::{Size, Views};
use crate::search::{Distances, Options, Rounded, Route};
use anyhow::{Context, ensure};
use serde_json::json;
use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// The largest picture, in tiles.
const MOST_COLUMNS: i32 = 120;
const MOST_ROWS: i32 = 70;

pub fn run(args: &Args, level: &Level) -> anyhow::Result<ExitCode> {
    ensure!(args.estimate.is_empty(), "{}: only a graph has estimates", args.level.display());
    let (width, height) = (level.grid().width(), level.grid().height());
    let tile = |end: usize| {
        let (flag, text) = [("--from", &args.from), ("--to", &args.to)][end];
        if let Some(lesson) = &args.lesson {
            return Ok(lesson.problem.tile(lesson.problem.ends[end]));
        }
        let text = text.as_deref().with_context(|| format!("a level needs {flag} X,Y"))?;
        let tile: Tile = text.parse().context(flag.to_owned())?;
        let (file, last) = (args.level.display(), Tile::new(width as i32 - 1, height as i32 - 1));
        ensure!(
            level.grid().contains(tile),
            "{file}: {flag} {tile} is outside the map, which runs from 0,0 to {last}"
        );
        Ok(tile)
    };
    let (kind, size) = walker(args, level)?;
    let keys = Vec::from_iter(level.legend().roles().map(|(kind, _)| kind).filter(|_| args.keys));
    let (views, options) = (Views::of(&level.grid_for(kind, &keys)), args.options());
    // A wide body goes by blocks of tiles, each named by its top left one.
    let (map, block) =
        (views.for_size(size), |tile: Tile| size.block_at(views.grid(), tile.centre()));
    let flies = level.legend().enemy(kind).is_some_and(|enemy| enemy.flies);
    let links = Vec::from_iter(level.links().iter().filter(|_| !flies).map(|ends| ends.map(block)));
    let takes_links =
        !links.is_empty() && options == Options::default() && !args.trace && !args.all;
    if !links.is_empty() && !takes_links {
        eprintln!("warning: only the default search takes links, and this one goes on foot");
    }
    let node = |node| json!([node % width, node / width]);
    let from = block(tile(0)?);
    if args.all {
        return match map.distances(from, &options) {
            Ok(distances) => {
                Ok(print_distances(args, level, &distances).map(|()| ExitCode::SUCCESS)?)
            }
            Err(reason) => report::print(args, Err(reason), None, node),
        };
    }

    let to = block(tile(1)?);
    let problem = || {
        let mut problem = Problem::of_level(level, None);
        problem.ends = [from, to].map(|end| problem.node(end).unwrap_or_default());
        problem
    };
    export::run(args, &level.name, problem, options, level.sources())?;
    let (route, trace) = match args.trace.then(|| map.trace(from, to, &options)) {
        Some((route, trace)) => (route.map(|route| vec![route]), Some(trace)),
        None if takes_links => (map.route_through([from, to], &links, Level::LINK_COST), None),
        None => (map.route_with(from, to, &options).map(|route| vec![route]), None),
    };
    let outcome = route.and_then(|walks| {
        let best = (!walks[0].shortest).then(|| map.route_with(from, to, &options.exact()));
        Ok(Report {
            cost: walks.iter().map(|walk| walk.cost).sum(),
            expanded: walks.iter().map(|walk| walk.expanded).sum(),
            path: walks.iter().flat_map(Route::tiles).map(|tile| json!([tile.x, tile.y])).collect(),
            best: best.transpose()?.map(|best| best.cost),
            picture: picture(level, &walks, from, to),
        })
    });
    report::print(args, outcome, trace, node)
}

/// The kind and the size of whoever takes the route.
fn walker(args: &Args, level: &Level) -> anyhow::Result<(MarkerKind, Size)> {
    let Some(name) = &args.enemy else { return Ok((MarkerKind::Player, Size::default())) };
    let legend = level.legend();
    let enemies = legend.roles().filter_map(|(kind, _)| Some((kind, legend.enemy(kind)?)));
    let enemies = Vec::from_iter(enemies);
    let is_meant = |kind| legend.named(name) == Some(Symbol::Marker(kind));
    let (kind, enemy) = enemies.iter().find(|enemy| is_meant(enemy.0)).with_context(|| {
        let names =
            Vec::from_iter(enemies.iter().map(|enemy| legend.name(Symbol::Marker(enemy.0))));
        format!("--as {}: the level's enemies are {}", printable(name), names.join(", "))
    })?;
    Ok((*kind, Size::new(enemy.size / 2.0)))
}

/// The route drawn on the whole map, or on the part around it, or else its turning points.
fn picture(level: &Level, walks: &[Route], from: Tile, to: Tile) -> String {
    let waypoints = walks.iter().flat_map(|walk| &walk.waypoints);
    let span = |along: fn(&Tile) -> i32, size: u32, most: i32| {
        let values = waypoints.clone().map(along);
        let around = (values.clone().min()? - 2).max(0)..(values.max()? + 3).min(size as i32);
        [0..size as i32, around].into_iter().find(|span| span.len() as i32 <= most)
    };
    let columns = span(|tile| tile.x, level.grid().width(), MOST_COLUMNS);
    let rows = span(|tile| tile.y, level.grid().height(), MOST_ROWS);
    let (Some(columns), Some(rows)) = (columns, rows) else {
        return waypoints.map(Tile::to_string).collect::<Vec<_>>().join(" → ");
    };
    let on_route: HashSet<Tile> = walks.iter().flat_map(Route::tiles).collect();
    let symbol = |tile| match level.terrain(tile) {
        _ if tile == from => 'S',
        _ if tile == to => 'G',
        _ if on_route.contains(&tile) => 'o',
        terrain => {
            terrain.and_then(|it| level.legend().spelling(Symbol::Terrain(it))).unwrap_or(' ')
        }
    };
    let corner = Tile::new(columns.start, rows.start);
    let heading =
        (corner != Tile::default()).then(|| format!("The top left tile here is {corner}."));
    let rows = rows.map(|y| columns.clone().map(|x| symbol(Tile::new(x, y))).collect::<String>());
    heading.into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

fn print_distances(args: &Args, level: &Level, distances: &Distances) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let row = |y| (0..level.grid().width() as i32).map(move |x| distances.to(Tile::new(x, y)));
    let rows = (0..level.grid().height() as i32).map(row);
    if args.json {
        let rows: Vec<Vec<Option<f64>>> = rows.map(Iterator::collect).collect();
        write!(out, "{{\"distances\":")?;
        serde_json::to_writer(&mut out, &rows)?;
        writeln!(out, "}}")?;
    } else {
        let farthest = rows.clone().flatten().flatten().fold(0.0, f64::max);
        let width = format!("{farthest:.2}").len() + 1;
        for row in rows {
            for cost in row {
                match cost {
                    Some(cost) => write!(out, "{:>width$}", Rounded(cost, 2))?,
                    None => write!(out, "{:>width$}", "-")?,
                }
            }
            writeln!(out)?;
        }
    }
    out.flush()
}
