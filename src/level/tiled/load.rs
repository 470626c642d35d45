//! Reads a map and the files that it names, each vetted before the `tiled` crate sees it.

use super::{
    build, cells,
    paths::tidy,
    rules, vet,
    xml::{self, Xml},
};
use crate::level::{
    Legend, Level, LevelError, legend_file,
    source::{Open, Source, unreadable},
};
use std::{
    cell::RefCell,
    collections::BTreeSet,
    io::Cursor,
    path::{Path, PathBuf},
};

pub(in crate::level) fn read(
    source: &Source,
    open: Open,
    legend: &Legend,
) -> Result<Level, LevelError> {
    let asked = RefCell::new(BTreeSet::<PathBuf>::new());
    let open = |path: &Path| {
        asked.borrow_mut().insert(path.into());
        open(path)
    };
    let result = read_map(source, &open, legend);
    let sources = asked.into_inner().into_iter().collect();
    match result {
        Ok(level) => Ok(Level { sources, ..level }),
        Err(error) => Err(error.with_sources(sources)),
    }
}

fn read_map(source: &Source, open: Open, base: &Legend) -> Result<Level, LevelError> {
    let xml = Xml::parse(source)?;
    let budget = vet::TileBudget::default();
    let outline = vet::map(&xml, &budget)?;
    let cells = cells::read(&xml)?;

    let outline = RefCell::new(Some(outline));
    let reader = |path: &Path| match outline.take() {
        // The crate asks for the map itself first.
        Some(outline) => Ok(Cursor::new(outline)),
        None => read_related(path, open, &budget).map(Cursor::new),
    };
    let map = tiled::Loader::with_reader(reader).load_tmx_map(source.path());
    let map = map.map_err(|error| explain(source, error))?;
    let symbols = rules::text(&map.properties, "symbols").filter(|name| name.ends_with(".toml"));
    let legend = match symbols.map(|name| tidy(&source.path().with_file_name(name))) {
        Some(path) => {
            let bytes = open(&path).map_err(|error| unreadable(&path, &error))?;
            legend_file::read(base, &Source::decode(&path, &bytes)?)?
        }
        None => base.clone(),
    };
    build::level(&xml, &map, cells, open, &legend)
}

/// The vetted text of a tileset or a template.
fn read_related(path: &Path, open: Open, budget: &vet::TileBudget) -> Result<String, LevelError> {
    let path = &tidy(path);
    let bytes = open(path).map_err(|error| {
        unreadable(path, &error)
            .with_fix("the map needs this file: put it back, or open the map in Tiled to locate it")
    })?;
    vet::related(&Xml::parse(&Source::decode(path, &bytes)?)?, budget)
}

fn explain(source: &Source, error: tiled::Error) -> LevelError {
    if let tiled::Error::ResourceLoadingError { err, .. } = &error
        && let Some(ours) = err.downcast_ref::<LevelError>()
    {
        return ours.clone();
    }
    // The crate takes any embedded tileset that it can't parse for a link to a file.
    let cause = error.to_string().replace("Missing attribute: source", "a tileset is malformed");
    source
        .error(format_args!("the map or a file that it uses is damaged: {cause}"))
        .with_fix(xml::RESAVE)
}
