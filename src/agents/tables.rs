//! Keeps search tables for each width of body: builds them, has them follow edits, and builds them
//! anew when that pays.

use super::{
    Delivery, NavGrid, Searches,
    edits::{Edits, News},
    searches::Pending,
};
use crate::{
    jobs::Priority,
    motion::{SPANS, Size},
    search::Tables,
};
use bevy::prelude::*;
use std::sync::Arc;

/// Building tables is about as much work as closing each tile this many times.
const FLOODS: usize = 12;
/// A new map gets tables this many ticks after it came, in case yet another comes.
const QUIET_TICKS: u64 = 20;
/// Tables that edits have weakened are built anew once searches have done this many times the work
/// of building them, or the map has stood still for twice this many times as long as that takes.
const PAYS_FROM: usize = 4;

/// On a larger map, a run with set ticks would take too long to start if it waited for its tables.
const PREPARED_UP_TO: usize = 1 << 22;

/// The state of each width's tables.
#[derive(Resource, Default)]
pub(super) struct TableUpkeep {
    widths: [Upkeep; SPANS],
    last_edit: u64,
}

#[derive(Default)]
struct Upkeep {
    /// The size of some body that has this width.
    size: Option<Size>,
    has_begun: bool,
    /// The tick on which this map came, until tables for it are begun.
    new_since: Option<u64>,
    building: Option<Pending<Arc<Tables>>>,
    following: Option<Pending<Option<Arc<Tables>>>>,
    /// Whether there are edits that the tables have yet to take in.
    lags: bool,
    /// The nodes that searches have closed since the tables were last as good as new.
    expanded: usize,
}

impl TableUpkeep {
    /// Notes that a body of this size is about.
    #[inline]
    pub fn serve(&mut self, size: Size) {
        self.widths[size.index()].size = Some(size);
    }

    pub fn count_search(&mut self, size: Size, expanded: usize) {
        let total = &mut self.widths[size.index()].expanded;
        *total = total.saturating_add(expanded);
    }
}

pub(super) fn keep_up(
    mut grid: ResMut<NavGrid>,
    (edits, delivery): (Res<Edits>, Res<Delivery>),
    mut searches: ResMut<Searches>,
    mut upkeep: ResMut<TableUpkeep>,
) {
    let (grid, searches) = (grid.bypass_change_detection(), &mut *searches);
    let tiles = grid.grid().width() as usize * grid.grid().height() as usize;
    let build_ticks = Searches::ticks_for(FLOODS * tiles / 4);
    if edits.news != News::None {
        upkeep.last_edit = searches.tick();
    }
    let quiet_for = searches.tick() - upkeep.last_edit;
    // The game's own searches use the tables of narrow bodies.
    upkeep.serve(Size::new(0.0));

    for (index, width) in upkeep.widths.iter_mut().enumerate() {
        let mut install = |searches: &mut Searches, tables| {
            let old = grid.install(index, tables);
            // Otherwise the last to let go of them would be the frame.
            old.into_iter().for_each(|old| searches.free(old));
        };
        width.lags |= edits.news == News::Edited;
        if edits.news == News::Replaced {
            *width = Upkeep {
                size: width.size,
                has_begun: width.has_begun,
                new_since: Some(searches.tick()),
                ..default()
            };
            install(searches, None);
        } else if let Some(tables) = searches.collect(&mut width.building) {
            (width.following, width.lags, width.expanded) = (None, true, 0);
            install(searches, Some(tables));
        } else if let Some(tables) = searches.collect(&mut width.following) {
            install(searches, tables);
        }

        let Some(size) = width.size.take() else { continue };
        let (views, tables) = (grid.views().clone(), grid.heritage().tables[index].clone());
        let is_quiet = quiet_for >= QUIET_TICKS + 2 * PAYS_FROM as u64 * build_ticks;
        let is_due = match (&tables, width.new_since) {
            _ if !width.has_begun => true,
            (_, Some(tick)) => searches.tick() - tick >= QUIET_TICKS,
            (None, _) => is_quiet || width.expanded >= FLOODS * tiles,
            (Some(tables), _) if tables.is_fresh() => {
                width.expanded = 0;
                false
            }
            (Some(_), _) => is_quiet || width.expanded / PAYS_FROM >= FLOODS * tiles,
        };
        if is_due && width.building.is_none() {
            let build = async move { views.for_size(size).build_tables().await };
            let building = searches.start(Priority::Tables, build_ticks, build);
            width.new_since = None;
            let is_first = !std::mem::replace(&mut width.has_begun, true);
            match *delivery {
                // A run with set ticks starts prepared, since it would only stall later instead.
                Delivery::AfterTicks(_) if is_first && tiles <= PREPARED_UP_TO => {
                    _ = grid.install(index, Some(searches.wait(building)))
                }
                _ => width.building = Some(building),
            }
        } else if tables.is_some() && width.following.is_none() && std::mem::take(&mut width.lags) {
            let follow =
                async move { views.for_size(size).repaired_tables(FLOODS * tiles / 3).await };
            width.following = Some(searches.start(Priority::Upkeep, 0, follow));
        }
    }
}
