//! Reads one level of an LDtk project.

mod layers;
mod schema;

use super::{
    json,
    map::{MAX_CELLS, MAX_TILE_SIDE, Map},
    needed,
    report::list,
    words::Words,
};
use crate::{
    grid::Grid,
    level::{
        LevelError,
        read::Reading,
        source::{Source, beside, nearest},
    },
};
use glam::{UVec2, Vec2};
use schema::{Definitions, Field, Heading, Layer, Project};

pub(super) fn read(source: &Source, reading: Reading) -> Result<Map, LevelError> {
    let Project { defs, levels, worlds } = json::parse(source, source.text())?;
    let levels =
        Vec::from_iter(levels.into_iter().chain(worlds.into_iter().flat_map(|world| world.levels)));
    let names = Vec::from_iter(levels.iter().map(|level| level.identifier.clone()));
    let place = choose(source, &names, reading.choice.and_then(|choice| choice.level.as_deref()))?;
    let level = &levels[place];
    let map = match level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none()) {
        Some(name) => {
            let path = beside(source.path(), name);
            let (path, bytes) = needed(source.path(), &path, reading)?;
            let own = Source::decode(&path, &bytes)?;
            read_level(source, &own, &json::parse(&own, own.text())?, &defs, reading)
        }
        None => read_level(source, source, level, &defs, reading),
    };
    Ok(Map { levels: Some((names, place)), ..map? })
}

fn choose(source: &Source, names: &[String], wanted: Option<&str>) -> Result<usize, LevelError> {
    if names.is_empty() {
        return Err(source.error("the project has no levels").with_fix("add one in LDtk"));
    }
    let Some(wanted) = wanted.map(str::trim) else { return Ok(0) };
    let named = names.iter().position(|name| name == wanted);
    let named = named
        .or(names.iter().position(|name| name.eq_ignore_ascii_case(&wanted.replace(' ', "_"))));
    let numbered = wanted
        .parse()
        .ok()
        .filter(|number| (1..=names.len()).contains(number))
        .map(|number| number - 1);
    named.or(numbered).ok_or_else(|| {
        let near = nearest(wanted, names)
            .map_or(String::new(), |right| format!("did you mean `{right}`? "));
        let fix = format!(
            "{near}Write a number from 1 to {}, or one of {}",
            names.len(),
            list(names.iter(), 12)
        );
        source.error(format_args!("the project has no level `{wanted}`")).with_fix(fix)
    })
}

/// `own` is the file that holds the level, which may be the `project`.
fn read_level(
    project: &Source,
    own: &Source,
    level: &Heading,
    defs: &Definitions,
    reading: Reading,
) -> Result<Map, LevelError> {
    let text = level.layer_instances.map_or("[]", |layers| layers.get());
    json::check_size(own, text)?;
    let layers: Vec<Layer> = json::parse(own, text)?;
    let fault = |cause| own.error(cause).with_fix("change it in LDtk");
    if let Some(layer) = layers.iter().find(|layer| !(1..=MAX_TILE_SIDE).contains(&layer.grid)) {
        return Err(fault(format!(
            "the grid of `{}` is {} pixels, but must be 1 to {MAX_TILE_SIDE}",
            layer.name, layer.grid
        )));
    }
    // Our tiles are those of the layer that is likeliest to hold the walls.
    let rank = |layer: &&Layer| {
        (
            layer.kind != "IntGrid",
            Words::of(&layer.name).blocks() != Some(true),
            layer.kind == "Entities",
            layer.grid,
        )
    };
    let grid = layers.iter().min_by_key(rank).map_or(16, |layer| layer.grid);
    let size = UVec2::new(level.px_wid.div_ceil(grid), level.px_hei.div_ceil(grid));
    Grid::check_size(size.x.into(), size.y.into()).map_err(|error| fault(error.to_string()))?;
    let cells = layers.iter().filter(|layer| layer.kind == "IntGrid");
    let cells = cells.map(|layer| {
        (u64::from(layer.width) * u64::from(layer.height)).max(size.element_product().into())
    });
    if cells.fold(0, u64::saturating_add) > MAX_CELLS {
        return Err(fault(format!(
            "its IntGrid layers have over {MAX_CELLS} tiles in all, which is the limit"
        )));
    }

    let mut map = Map::new(size.as_ivec2(), Vec2::splat(grid as f32));
    let fields: Vec<Field> =
        json::parse(own, level.field_instances.map_or("[]", |fields| fields.get()))?;
    map.properties = fields.iter().filter_map(Field::property).collect();
    let mut reader = layers::Reader::new(map, project.path(), defs, reading.open);
    reader.backdrop(level);
    layers.iter().rev().try_for_each(|layer| reader.layer(own, layer))?;
    Ok(reader.finish(level))
}
