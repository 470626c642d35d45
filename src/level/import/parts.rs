//! Lists a map's parts, and which of them each layer, tile and object has.

use super::{
    Part, PartKind,
    map::{Content, Labels, Map, Sort},
    words::{Words, truth},
};
use crate::level::art::{Block, NUMBER};
use std::collections::HashMap;

/// A longer value is a sentence or a path, and no part of a property's name.
const MAX_VALUE: usize = 24;

/// Places in [`Parts::all`].
pub(super) type Ids = Vec<usize>;

#[derive(Default)]
pub(super) struct Parts {
    pub all: Vec<Part>,
    /// What has each of them.
    pub owners: Vec<Owners>,
    places: HashMap<(PartKind, String), usize>,
    pub of_kinds: Vec<Ids>,
    pub of_layers: Vec<OfLayer>,
}

/// The sorts of thing that have a part.
#[derive(Clone, Copy, Default)]
pub(super) struct Owners {
    pub values: bool,
    pub symbols: bool,
    pub layers_of_objects: bool,
    pub layers_of_tiles: bool,
}

#[derive(Default)]
pub(super) struct OfLayer {
    pub own: Ids,
    /// The kinds of tile in its cells or stamps, and how often each is there.
    pub kinds: Vec<(usize, usize)>,
    /// Each object's own.
    pub objects: Vec<Ids>,
}

impl Parts {
    pub fn of(map: &Map) -> Self {
        let mut parts = Self::default();
        for (number, kind) in map.kinds.iter().enumerate() {
            let mut ids = parts.labelled(PartKind::Tile, &kind.labels);
            let tileset = kind.name.rsplit_once('/').filter(|_| !kind.shapes.is_empty());
            ids.extend(tileset.map(|(name, _)| parts.add(PartKind::Shapes, name)));
            if !kind.name.is_empty() {
                ids.insert(0, parts.add(PartKind::Tile, &kind.name));
                parts.all[ids[0]].sprite = Some(number);
            }
            for &id in &ids {
                parts.owners[id].values |= kind.sort == Sort::Value;
                parts.owners[id].symbols |= kind.sort == Sort::Symbol;
            }
            parts.of_kinds.push(ids);
        }
        let mut counts = vec![0; map.kinds.len()];
        for layer in &map.layers {
            let mut of_layer = OfLayer::default();
            match &layer.content {
                Content::Group | Content::Image { .. } => {}
                Content::Cells { block: Block { cells, .. }, .. } => {
                    of_layer.kinds =
                        tally(cells.iter().map(|cell| (cell & NUMBER) as usize), &mut counts);
                }
                Content::Stamps { stamps, .. } => {
                    of_layer.kinds = tally(stamps.iter().map(|stamp| stamp.sprite), &mut counts);
                }
                Content::Objects(objects) => {
                    of_layer.objects = objects
                        .iter()
                        .map(|it| parts.labelled(PartKind::Object, &it.labels))
                        .collect();
                    of_layer.kinds =
                        tally(objects.iter().filter_map(|it| Some(it.tile?.sprite)), &mut counts);
                }
            }
            if !matches!(layer.content, Content::Image { .. }) {
                of_layer.own = parts.labelled(PartKind::Layer, &layer.labels);
            }
            for &id in &of_layer.own {
                parts.owners[id].layers_of_objects |= matches!(layer.content, Content::Objects(_));
                parts.owners[id].layers_of_tiles |=
                    !matches!(layer.content, Content::Stamps { is_derived: true, .. });
            }
            parts.of_layers.push(of_layer);
        }
        parts.count_uses(map);
        parts
    }

    fn count_uses(&mut self, map: &Map) {
        for (place, layer) in self.of_layers.iter().enumerate() {
            let mut things = 0;
            for &(kind, count) in &layer.kinds {
                self.of_kinds[kind].iter().for_each(|&id| self.all[id].uses += count);
                things += count;
            }
            layer.objects.iter().flatten().for_each(|&id| self.all[id].uses += 1);
            for outer in std::iter::successors(Some(place), |&place| map.layers[place].group) {
                self.of_layers[outer]
                    .own
                    .iter()
                    .for_each(|&id| self.all[id].uses += things.max(layer.objects.len()));
            }
        }
    }

    /// `named` is what sort of part the labels' name is.
    fn labelled(&mut self, named: PartKind, labels: &Labels) -> Ids {
        let classes = labels.classes.iter().map(|class| (PartKind::Class, class));
        let names =
            classes.chain([(named, &labels.name)]).filter(|(_, name)| !name.trim().is_empty());
        let mut ids = Vec::from_iter(names.map(|(kind, name)| self.add(kind, name)));
        let latest: std::collections::BTreeMap<_, _> =
            labels.properties.iter().map(|(name, value)| (name.trim(), value.trim())).collect();
        for (name, value) in latest.into_iter().filter(|(name, _)| !name.is_empty()) {
            let is_number = value.parse::<f32>().is_ok();
            let name = match truth(value) {
                _ if is_number && Words::of(name).flag_blocks().is_none() => {
                    format!("{name}={value}")
                }
                Some(true) => name.into(),
                Some(false) => format!("{name}=false"),
                None if value.len() > MAX_VALUE => format!("{name}=…"),
                None => format!("{name}={value}"),
            };
            ids.push(self.add(PartKind::Property, &name));
        }
        ids
    }

    fn add(&mut self, kind: PartKind, name: &str) -> usize {
        let name = name.trim();
        *self.places.entry((kind, name.into())).or_insert_with(|| {
            self.all.push(Part {
                kind,
                name: name.into(),
                uses: 0,
                taken: None,
                gave: 0,
                sprite: None,
            });
            self.owners.push(Owners::default());
            self.all.len() - 1
        })
    }
}

/// How often each number but 0 comes up. `counts` is room to work in, and is left clear.
fn tally(numbers: impl Iterator<Item = usize>, counts: &mut [usize]) -> Vec<(usize, usize)> {
    let mut seen = Vec::new();
    for number in numbers {
        if counts[number] == 0 {
            seen.push(number);
        }
        counts[number] += 1;
    }
    let tally = seen.into_iter().map(|number| (number, std::mem::take(&mut counts[number])));
    tally.filter(|&(number, _)| number != 0).collect()
}

impl Part {
    /// A property's name without the classes that it is nested in, and its value.
    pub(super) fn property(&self) -> Option<(&str, &str)> {
        let (name, value) = self.name.split_once('=').unwrap_or((&self.name, ""));
        (self.kind == PartKind::Property).then(|| (name.rsplit('.').next().unwrap_or(name), value))
    }
}
