//! Keeps search tables for each layer and width of body: builds them, has them follow edits, and
//! builds them anew when that pays.

use super::{
    Delivery, NavGrid, Searches,
    edits::{Edits, News},
    layers::Layer,
    searches::Pending,
};
use crate::{
    jobs::Priority,
    motion::{SPANS, Size},
    search::Tables,
};
use bevy::prelude::*;
use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU8, Ordering::Relaxed},
    },
};

/// Building tables is about as much work as closing each tile this many times.
const FLOODS: usize = 12;
/// A new map gets tables this many ticks after it came, in case yet another comes.
const QUIET_TICKS: u64 = 20;
/// Tables that edits have weakened are built anew once searches have done this many times the work
/// of building them, or the map has stood still for twice this many times as long as that takes.
const PAYS_FROM: usize = 4;

/// On a larger map, a run with set ticks would take too long to start if it waited for its tables.
const PREPARED_UP_TO: usize = 1 << 22;

/// The state of the tables of each layer and [index](Size::index) of width.
#[derive(Resource)]
pub(super) struct TableUpkeep {
    views: BTreeMap<(Layer, usize), Upkeep>,
    /// For each kind of mover, a bit for each width that a body of it has in this tick.
    widths: [AtomicU8; 256],
}

#[derive(Default)]
struct Upkeep {
    has_begun: bool,
    last_edit: u64,
    /// The tick on which this map came, until tables for it are begun.
    new_since: Option<u64>,
    building: Option<Pending<Arc<Tables>>>,
    following: Option<Pending<Option<Arc<Tables>>>>,
    /// Whether there are edits that the tables have yet to take in.
    lags: bool,
    /// The nodes that searches have closed since the tables were last as good as new.
    expanded: usize,
}

impl Default for TableUpkeep {
    fn default() -> Self {
        Self { views: default(), widths: [const { AtomicU8::new(0) }; _] }
    }
}

impl TableUpkeep {
    /// Notes that a body of this kind and size is about.
    #[inline]
    pub fn serve(&self, kind: u8, size: Size) {
        let (widths, bit) = (&self.widths[usize::from(kind)], 1 << size.index());
        if widths.load(Relaxed) & bit == 0 {
            widths.fetch_or(bit, Relaxed);
        }
    }

    pub fn count_search(&mut self, layer: Layer, size: Size, expanded: usize) {
        if let Some(view) = self.views.get_mut(&(layer, size.index())) {
            view.expanded = view.expanded.saturating_add(expanded);
        }
    }
}

pub(super) fn keep_up(
    mut map: ResMut<NavGrid>,
    (edits, delivery): (Res<Edits>, Res<Delivery>),
    mut searches: ResMut<Searches>,
    upkeep: ResMut<TableUpkeep>,
) {
    let (map, upkeep) = (map.bypass_change_detection(), upkeep.into_inner());
    // The game's own searches use the tables of narrow bodies.
    upkeep.serve(0, Size::new(0.0));
    let widths = upkeep.widths.each_mut().map(|widths| std::mem::take(widths.get_mut()));
    let is_served =
        |(layer, index): (Layer, usize)| widths[usize::from(layer.kind)] >> index & 1 != 0;
    let layers: Vec<Layer> = map.layers().map(|(layer, _)| layer).collect();
    upkeep.views.retain(|(layer, _), _| layers.binary_search(layer).is_ok());
    let views = layers.iter().flat_map(|&layer| (0..SPANS).map(move |index| (layer, index)));
    for view in views.filter(|&view| is_served(view)) {
        upkeep
            .views
            .entry(view)
            .or_insert_with(|| Upkeep { last_edit: searches.tick(), ..default() });
    }
    for (&view, upkeep) in &mut upkeep.views {
        let news = edits.layers.iter().find(|it| it.0 == view.0).map_or(News::None, |it| it.1);
        upkeep.collect(view, news, map, &mut searches);
        if is_served(view) {
            upkeep.request(view, *delivery, map, &mut searches);
        }
    }
}

impl Upkeep {
    fn collect(
        &mut self,
        view: (Layer, usize),
        news: News,
        map: &mut NavGrid,
        searches: &mut Searches,
    ) {
        if news != News::None {
            (self.last_edit, self.lags) = (searches.tick(), true);
        }
        let tables = if news == News::Replaced {
            let Self { has_begun, last_edit, .. } = *self;
            *self = Self { has_begun, last_edit, new_since: Some(last_edit), ..default() };
            None
        } else if let Some(tables) = searches.collect(&mut self.building) {
            (self.following, self.lags, self.expanded) = (None, true, 0);
            Some(tables)
        } else if let Some(tables) = searches.collect(&mut self.following) {
            tables
        } else {
            return;
        };
        // Otherwise the last to let go of them would be the frame.
        map.install(view, tables).into_iter().for_each(|old| searches.free(old));
    }

    fn request(
        &mut self,
        view @ (layer, index): (Layer, usize),
        delivery: Delivery,
        map: &mut NavGrid,
        searches: &mut Searches,
    ) {
        let (layer, size) = (map.layer(layer), Size::new((index + 1) as f32 / 2.0));
        let tiles = layer.grid.width() as usize * layer.grid.height() as usize;
        let (build_ticks, tables) =
            (Searches::ticks_for(FLOODS * tiles / 4), &layer.heritage.tables[index]);
        let is_quiet =
            searches.tick() - self.last_edit >= QUIET_TICKS + 2 * PAYS_FROM as u64 * build_ticks;
        let is_due = match (tables, self.new_since) {
            _ if !self.has_begun => true,
            (_, Some(tick)) => searches.tick() - tick >= QUIET_TICKS,
            (None, _) => is_quiet || self.expanded >= FLOODS * tiles,
            (Some(tables), _) if tables.is_fresh() => {
                self.expanded = 0;
                false
            }
            (Some(_), _) => is_quiet || self.expanded / PAYS_FROM >= FLOODS * tiles,
        };
        if is_due && self.building.is_none() {
            let views = layer.views().clone();
            let build = async move { views.for_size(size).build_tables().await };
            let building = searches.start(Priority::Tables, build_ticks, build);
            self.new_since = None;
            let is_first = !std::mem::replace(&mut self.has_begun, true);
            match delivery {
                // A run with set ticks starts prepared, since it would only stall later instead.
                Delivery::AfterTicks(_) if is_first && tiles <= PREPARED_UP_TO => {
                    _ = map.install(view, Some(searches.wait(building)))
                }
                _ => self.building = Some(building),
            }
        } else if tables.is_some() && self.following.is_none() && std::mem::take(&mut self.lags) {
            let views = layer.views().clone();
            let follow =
                async move { views.for_size(size).repaired_tables(FLOODS * tiles / 3).await };
            self.following = Some(searches.start(Priority::Upkeep, 0, follow));
        }
    }
}
