//! A map's form for serde.

use super::{NavGrid, Placement};
use crate::grid::{Grid, Link, LinkId, Runs, TerrainClass};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

#[derive(Serialize, Deserialize)]
struct SavedMap {
    floors: Vec<SavedFloor>,
    links: Vec<(LinkId, Link)>,
    next_link: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedFloor {
    placement: Placement,
    costs: Grid,
    classes: Runs<Option<TerrainClass>>,
}

impl Serialize for NavGrid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let floors = self.floors().zip(&self.floors).map(|(floor, storey)| SavedFloor {
            placement: self.placement_of(floor),
            costs: self.grid_of(floor).clone(),
            classes: Runs::of(self.grid_of(floor), |tile| storey.classes.at(tile)),
        });
        let (links, next_link) = (self.links().collect(), self.next_link);
        SavedMap { floors: floors.collect(), links, next_link }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for NavGrid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedMap { floors, links, next_link } = SavedMap::deserialize(deserializer)?;
        let first = floors.first().ok_or(D::Error::custom("a map needs a floor"))?;
        let mut map = Self::placed(first.costs.clone(), first.placement);
        for SavedFloor { placement, costs, .. } in &floors[1..] {
            map.add_floor(costs.clone(), *placement).map_err(D::Error::custom)?;
        }
        for (SavedFloor { costs, classes, .. }, storey) in floors.iter().zip(&mut map.floors) {
            costs.tiles().zip(classes.values()).for_each(|it| storey.classes.set(it.0, it.1));
        }
        for (LinkId(id), link) in links {
            if !(map.next_link..next_link).contains(&id) {
                return Err(D::Error::custom("the links are not in the order of their ids"));
            }
            map.next_link = id;
            // Its floor may have shrunk since it was added.
            if [link.from, link.to].iter().all(|&end| map.class(end).is_some()) {
                map.add_link(link).map_err(D::Error::custom)?;
            }
        }
        map.next_link = next_link;
        Ok(map)
    }
}
