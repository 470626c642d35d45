//! The tilesets and templates of a map, and a number for each tile that it uses.

use super::{classes::Classes, element::Element, objects::Draft, tileset::Tileset, with_root};
use crate::level::{
    LevelError,
    art::{Cell, NUMBER},
    import::{images::Images, map::Kind, needed},
    read::Reading,
};
use glam::Vec2;
use std::{collections::HashMap, path::PathBuf};

/// The highest number that a map may give a tile.
const MAX_TILES: u32 = 1 << 20;

pub(super) struct Catalogue<'a> {
    reading: Reading<'a>,
    pub classes: Classes<'a>,
    pub images: Images<'a>,
    /// The first file that it needs and lacks.
    pub lack: Option<LevelError>,
    cell: Vec2,
    /// The kinds in use, and the place of each one's tileset if it is in one.
    pub kinds: Vec<Kind>,
    homes: Vec<Option<usize>>,
    tilesets: Vec<Tileset>,
    by_path: HashMap<PathBuf, usize>,
    /// The number that the map gives each tileset's first tile, in order, and that tileset's place.
    firsts: Vec<(u32, usize)>,
    by_id: HashMap<(usize, u32), Cell>,
    /// The same by the map's own numbers, or 0 for one that has yet to come up.
    by_number: Vec<Cell>,
    templates: HashMap<PathBuf, Draft>,
}

impl<'a> Catalogue<'a> {
    pub fn new(map: &Element<'a>, cell: Vec2, reading: Reading<'a>) -> Result<Self, LevelError> {
        let images = Images::new(map.source.path(), reading.open);
        let (lack, tilesets, by_path, firsts, by_id, templates) = Default::default();
        let (kinds, homes, by_number) =
            (vec![Kind::default()], vec![None], vec![0; MAX_TILES as usize + 2]);
        let classes = Classes::new(map.source.path(), reading);
        let mut catalogue = Self {
            reading,
            classes,
            images,
            lack,
            cell,
            kinds,
            homes,
            tilesets,
            by_path,
            firsts,
            by_id,
            by_number,
            templates,
        };
        catalogue.firsts = catalogue.tilesets_of(map)?;
        Ok(catalogue)
    }

    fn tilesets_of(&mut self, owner: &Element) -> Result<Vec<(u32, usize)>, LevelError> {
        let mut firsts = Vec::new();
        for element in owner.children("tileset") {
            let first = element.number("firstgid")?;
            if !(1..=MAX_TILES).contains(&first) {
                return Err(element
                    .error(format_args!(
                        "a map's tilesets must number their tiles from 1 to {MAX_TILES}"
                    ))
                    .with_fix("in Tiled, remove the tilesets that the map doesn't use"));
            }
            let path = element.path("source");
            let known = path.as_ref().and_then(|path| self.by_path.get(path)).copied();
            firsts.push((first, known.unwrap_or(self.tilesets.len())));
            let tileset = match (&path, known) {
                (_, Some(_)) => continue,
                (None, _) => Tileset::read(element, &mut self.classes)?,
                (Some(path), _) => match needed(self.images.map, path, self.reading) {
                    Ok((path, bytes)) => {
                        with_root(&path, &bytes, |root| Tileset::read(root, &mut self.classes))?
                    }
                    Err(error) => Tileset::lost(path, error),
                },
            };
            self.by_path.extend(path.map(|path| (path, self.tilesets.len())));
            self.tilesets.push(tileset);
        }
        firsts.sort_unstable();
        Ok(firsts)
    }

    /// Our number for a cell of the map, with its flips.
    #[inline]
    pub fn renumber(&mut self, cell: Cell) -> Cell {
        let number = (cell & NUMBER).min(MAX_TILES + 1);
        if self.by_number[number as usize] == 0 && number != 0 {
            self.by_number[number as usize] = self.add(locate(&self.firsts, number), number);
        }
        self.by_number[number as usize] | cell & !NUMBER
    }

    #[cold]
    fn add(&mut self, place: Option<(usize, u32)>, number: u32) -> Cell {
        if let Some(&known) = place.and_then(|place| self.by_id.get(&place)) {
            return known;
        }
        let (mut kind, is_known) = match place {
            Some((tileset, id)) => self.tilesets[tileset].kind(id, self.cell, &mut self.images),
            None => (Kind { name: format!("none/{number}"), ..Kind::default() }, false),
        };
        kind.labels = self.classes.complete(kind.labels);
        let home = place.map(|(tileset, _)| tileset).filter(|_| is_known);
        if let Some(error) = home.and_then(|home| self.tilesets[home].missing.as_ref()) {
            self.lack.get_or_insert_with(|| error.clone());
        }
        self.by_id.extend(place.map(|place| (place, self.kinds.len() as Cell)));
        self.homes.push(home);
        self.kinds.push(kind);
        self.kinds.len() as Cell - 1
    }

    /// Adds a kind that is in no tileset, and gives its number.
    pub fn add_picture(&mut self, kind: Kind) -> usize {
        self.homes.push(None);
        self.kinds.push(kind);
        self.kinds.len() - 1
    }

    pub fn tileset_of(&self, cell: Cell) -> Option<&Tileset> {
        self.homes[(cell & NUMBER) as usize].map(|place| &self.tilesets[place])
    }

    /// An object, with what its template gives it.
    pub fn object(&mut self, element: &Element) -> Result<Draft, LevelError> {
        let base = element.path("template").map(|path| self.template(path)).transpose()?;
        let mut draft = base.unwrap_or_default().with(element, &mut self.classes)?;
        draft.cell = element.optional("gid")?.map_or(draft.cell, |cell| self.renumber(cell));
        // Its class's defaults lie beneath its tile's properties, and its own above them.
        let own = draft.labels.properties.len();
        let mut labels = self.classes.complete(draft.labels);
        let of_tile = &self.kinds[(draft.cell & NUMBER) as usize].labels.properties;
        let mut place = 0..labels.properties.len() - own;
        labels.properties.retain(|(name, _)| {
            place.next().is_none() || of_tile.iter().take(256).all(|(other, _)| other != name)
        });
        draft.labels = labels;
        Ok(draft)
    }

    fn template(&mut self, path: PathBuf) -> Result<Draft, LevelError> {
        if !self.templates.contains_key(&path) {
            let draft = match needed(self.images.map, &path, self.reading) {
                Ok((path, bytes)) => with_root(&path, &bytes, |root| {
                    let object = root
                        .child("object")
                        .ok_or_else(|| root.error("the template has no object"))?;
                    let (firsts, mut draft) = (
                        self.tilesets_of(root)?,
                        Draft::default().with(object, &mut self.classes)?,
                    );
                    if let Some(cell) =
                        object.optional::<Cell>("gid")?.filter(|cell| cell & NUMBER != 0)
                    {
                        draft.cell = self.add(locate(&firsts, cell & NUMBER), cell & NUMBER)
                            | cell & !NUMBER;
                    }
                    Ok(draft)
                })?,
                Err(error) => {
                    self.lack.get_or_insert(error);
                    Draft::default()
                }
            };
            self.templates.insert(path.clone(), draft);
        }
        Ok(self.templates[&path].clone())
    }

    /// A warning for each tileset that is missing, if that is no reason to stop.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let missing = self.tilesets.iter().filter_map(|tileset| tileset.missing.as_ref());
        let others = missing.filter(|&error| Some(error) != self.lack.as_ref());
        others.map(|error| format!("the tileset {} can't be read", error.file().display()))
    }
}

/// The place of the tileset that a number falls in, and the tile's id there.
fn locate(firsts: &[(u32, usize)], number: u32) -> Option<(usize, u32)> {
    let (first, place) = *firsts[..firsts.partition_point(|&(first, _)| first <= number)].last()?;
    Some((place, number - first)).filter(|_| number <= MAX_TILES)
}
