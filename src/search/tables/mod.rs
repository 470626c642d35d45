//! Tables of true costs that make searches quicker, and how they outlive edits.
//!
//! While tiles only get dearer, an old cost is still a lower bound, and an old route that is
//! untouched is still the cheapest. Where tiles get cheaper, landmarks are repaired, and hub labels
//! are set aside until that is undone.

mod hubs;
mod landmarks;

pub(super) use {hubs::Hubs, landmarks::Landmarks};

use crate::grid::{Layout, Regions, Rows, Tile};
use std::{cmp::Ordering, sync::Arc};

/// Tables, as they hold for one version of a grid. Cloning them is quick.
#[derive(Clone, Debug)]
pub(crate) struct Tables {
    /// The version that they hold for.
    rows: Rows,
    /// The version that they were built from, and its layout's scale.
    base: Rows,
    scale: f32,
    /// How many tiles are cheaper, and how many dearer, than in `base`.
    cheaper: usize,
    dearer: usize,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    Hubs(Arc<Hubs>),
    Landmarks(Landmarks),
}

impl Tables {
    /// The best kind that suits the map and fits in `bytes`.
    pub(super) async fn build(
        rows: &Rows,
        layout: &Layout,
        regions: &Regions,
        bytes: usize,
    ) -> Self {
        let hubs = if layout.uniform { Hubs::new(layout, bytes).await } else { None };
        let kind = match hubs {
            Some(hubs) => Kind::Hubs(Arc::new(hubs)),
            None => Kind::Landmarks(Landmarks::new(layout, regions, bytes).await),
        };
        let (rows, base) = (rows.clone(), rows.clone());
        Self { rows, base, scale: layout.scale, cheaper: 0, dearer: 0, kind }
    }

    /// These tables for another version of the grid, unless too much has changed. A repair may
    /// visit `most_work` nodes, beyond the few thousand that are always allowed.
    pub async fn follow(&self, rows: &Rows, layout: &Layout, most_work: usize) -> Option<Self> {
        let mut edited = rows.edits_since(&self.rows).filter(|_| layout.scale == self.scale)?;
        let mut next = Self { rows: rows.clone(), ..self.clone() };
        for &tile in &edited {
            let [was, is] = [&self.rows, rows].map(|rows| compare(rows, &self.base, tile));
            next.cheaper = next.cheaper + usize::from(is.is_lt()) - usize::from(was.is_lt());
            next.dearer = next.dearer + usize::from(is.is_gt()) - usize::from(was.is_gt());
        }
        if let Kind::Landmarks(landmarks) = &mut next.kind {
            edited.retain(|&tile| compare(rows, &self.rows, tile).is_lt());
            landmarks.repair(layout, &edited, most_work).await?;
        }
        Some(next)
    }

    #[inline]
    pub(super) fn hold_for(&self, rows: &Rows) -> bool {
        self.rows.is_clone_of(rows)
    }

    /// Whether they are as good as new ones.
    #[inline]
    pub fn is_fresh(&self) -> bool {
        self.cheaper + self.dearer == 0 && self.landmarks().is_none_or(Landmarks::is_unrepaired)
    }

    #[inline]
    pub(super) fn hubs(&self) -> Option<&Hubs> {
        match &self.kind {
            Kind::Hubs(hubs) if self.cheaper == 0 => Some(hubs),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn landmarks(&self) -> Option<&Landmarks> {
        match &self.kind {
            Kind::Landmarks(landmarks) => Some(landmarks),
            Kind::Hubs(_) => None,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match &self.kind {
            Kind::Hubs(hubs) => hubs.bytes(),
            Kind::Landmarks(landmarks) => landmarks.bytes(),
        }
    }
}

/// How a tile's cost in one version compares with its cost in another.
fn compare(one: &Rows, other: &Rows, tile: Tile) -> Ordering {
    let cost = |rows: &Rows| rows.cost(tile).unwrap_or(f32::INFINITY);
    cost(one).total_cmp(&cost(other))
}
