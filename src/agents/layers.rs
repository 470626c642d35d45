//! Each floor as each kind of mover sees it. A kind's layers are made when an agent first has its
//! [`Profile`], follow every edit, and are dropped once nobody has had it for a while.

use super::{Body, NavGrid, Searches};
use crate::{
    grid::{Floor, Grid, Link, LinkId, Profile},
    motion::{Atlas, Heritage, Views},
    search::Tables,
};
use bevy::prelude::*;
use std::sync::{Arc, LazyLock, OnceLock};

/// A kind that nobody has had for this many ticks is dropped.
const UNUSED_TICKS: u64 = 2000;

/// A floor and a kind of mover. Kind 0 has no profile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Layer {
    pub kind: u8,
    pub floor: Floor,
}

#[derive(Clone, Debug)]
pub(super) struct Kind {
    pub profile: Profile,
    pub layers: Vec<LayerMap>,
    atlas: OnceLock<Atlas>,
    last_used: u64,
}

#[derive(Clone, Debug)]
pub(super) struct LayerMap {
    pub(super) grid: Grid,
    /// Taken on first use after an edit, so that many edits in a row cost one snapshot.
    views: OnceLock<Views>,
    pub(super) heritage: Heritage,
}

/// What stands for a floor or a kind that the map has lost.
static VOID: LazyLock<Kind> = LazyLock::new(|| {
    Kind::new(Profile::nowhere(), [Grid::from_fn(1, 1, |_| None).expect("it has a valid size")])
});

#[cold]
fn void() -> &'static LayerMap {
    &VOID.layers[0]
}

impl Layer {
    pub fn on(self, floor: Floor) -> Self {
        Self { floor, ..self }
    }
}

impl LayerMap {
    pub(super) fn new(grid: Grid) -> Self {
        Self { grid: grid.with_cache_of(None), views: default(), heritage: default() }
    }

    #[inline]
    pub fn views(&self) -> &Views {
        self.views.get_or_init(|| Views::inheriting(&self.grid, self.heritage.clone()))
    }
}

impl Kind {
    pub fn new(profile: Profile, floors: impl IntoIterator<Item = Grid>) -> Self {
        let layers = floors.into_iter().map(LayerMap::new).collect();
        Self { profile, layers, atlas: default(), last_used: 0 }
    }

    /// A layer to change, and whatever still holds what was frozen of it.
    pub fn thaw(&mut self, floor: Floor) -> (&mut LayerMap, impl Send + use<>) {
        let layer = &mut self.layers[floor.index()];
        let frozen = (layer.views.take(), self.atlas.take());
        (layer, frozen)
    }

    pub fn forget_atlas(&mut self) {
        self.atlas.take();
    }

    fn atlas(&self, links: &[(LinkId, Link)]) -> &Atlas {
        self.atlas.get_or_init(|| {
            let links =
                links.iter().filter_map(|&(id, link)| Some((id, self.profile.priced(link)?)));
            Atlas::new(self.layers.iter().map(|it| it.views().clone()).collect(), links.collect())
        })
    }
}

impl NavGrid {
    #[inline]
    pub(super) fn kind(&self, kind: u8) -> &Kind {
        self.kinds.get(usize::from(kind)).and_then(Option::as_ref).unwrap_or_else(|| &VOID)
    }

    #[inline]
    pub(super) fn layer(&self, Layer { kind, floor }: Layer) -> &LayerMap {
        match self.kinds.get(usize::from(kind)) {
            Some(Some(Kind { layers, .. })) if floor.index() < layers.len() => {
                &layers[floor.index()]
            }
            _ => void(),
        }
    }

    /// The tiles as a body sees them.
    #[inline]
    pub(super) fn under(&self, body: &Body) -> &Grid {
        &self.layer(body.layer).grid
    }

    /// The same for a floor that it may not be on.
    pub(super) fn under_on(&self, body: &Body, floor: Floor) -> &Grid {
        &self.layer(body.layer.on(floor)).grid
    }

    /// A link at the cost that a body pays, if it is still there and the body may take it.
    pub(super) fn link_for(&self, body: &Body, id: LinkId) -> Option<Link> {
        self.kind(body.layer.kind).profile.priced(self.link(id)?)
    }

    pub(super) fn atlas(&self, kind: u8) -> &Atlas {
        self.kind(kind).atlas(&self.links)
    }

    pub(super) fn layers(&self) -> impl Iterator<Item = (Layer, &LayerMap)> {
        let kinds = (0..=u8::MAX).zip(&self.kinds).filter_map(|it| Some((it.0, it.1.as_ref()?)));
        kinds.flat_map(|(kind, Kind { layers, .. })| {
            (0..=u8::MAX).zip(layers).map(move |it| (Layer { kind, floor: Floor(it.0) }, it.1))
        })
    }

    fn thaw(&mut self, layer: Layer) -> Option<(&mut LayerMap, impl Send + use<>)> {
        Some(self.kinds.get_mut(usize::from(layer.kind))?.as_mut()?.thaw(layer.floor))
    }

    /// Takes over what was worked out from an earlier map, unless it comes from that map anyway.
    pub(super) fn inherit(&mut self, layer: Layer, grid: &Grid, heritage: &Heritage) {
        if !self.layer(layer).heritage.is_kin_of(heritage)
            && let Some((layer, _)) = self.thaw(layer)
        {
            (layer.grid, layer.heritage) =
                (layer.grid.clone().with_cache_of(Some(grid)), heritage.clone());
        }
    }

    /// Gives a layer's view at `index` other tables, and returns whatever may still hold its old ones.
    pub(super) fn install(
        &mut self,
        (layer, index): (Layer, usize),
        tables: Option<Arc<Tables>>,
    ) -> Option<impl Send + use<>> {
        let (layer, frozen) = self.thaw(layer)?;
        std::mem::replace(&mut layer.heritage.tables[index], tables).map(|old| (old, frozen))
    }

    pub(super) fn find_kind(&self, profile: &Profile) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.as_ref().is_some_and(|it| it.profile == *profile))
    }

    pub(super) fn new_kind(&self, profile: &Profile) -> Kind {
        let floors = self.floors.iter().zip(&self.kind(0).layers);
        Kind::new(profile.clone(), floors.map(|(it, own)| it.classes.seen_by(profile, &own.grid)))
    }

    /// The kind that has this profile, unless it is new and there are too many.
    fn enrol(&mut self, profile: &Profile) -> Option<u8> {
        let index = self.find_kind(profile).or_else(|| {
            let index = self.kinds.iter().position(Option::is_none).unwrap_or(self.kinds.len());
            u8::try_from(index).ok()?;
            self.kinds.resize(self.kinds.len().max(index + 1), None);
            self.kinds[index] = Some(self.new_kind(profile));
            Some(index)
        });
        index.map(|index| index as u8)
    }
}

/// Gives each agent with a profile its kind.
pub(super) fn assign(
    mut map: ResMut<NavGrid>,
    mut searches: ResMut<Searches>,
    mut agents: Query<(&Profile, &mut Body)>,
) {
    let (map, tick) = (map.bypass_change_detection(), searches.tick());
    for (profile, mut body) in &mut agents {
        let is_its = |&kind: &u8| {
            map.kinds.get(usize::from(kind)).and_then(Option::as_ref).map(|it| &it.profile)
                == Some(profile)
        };
        let kind = body.next_kind.filter(is_its).or_else(|| map.enrol(profile));
        body.bypass_change_detection().next_kind = kind;
        if let Some(kind) = kind.and_then(|kind| map.kinds[usize::from(kind)].as_mut()) {
            kind.last_used = tick;
        }
    }
    for kind in &mut map.kinds[1..] {
        if let Some(unused) = kind.take_if(|kind| kind.last_used + UNUSED_TICKS < tick) {
            searches.free(unused);
        }
    }
}

pub(super) fn unassign(
    removed: On<Remove, Profile>,
    mut bodies: Query<&mut Body, Allow<bevy::ecs::entity_disabling::Disabled>>,
) {
    bodies.get_mut(removed.entity).into_iter().for_each(|mut body| body.next_kind = Some(0));
}
