//! Tables of true costs that make searches quicker, and how they outlive edits.
//!
//! Hub labels give routes, so they hold only for the map that they were built from. Landmarks give
//! lower bounds, which stay true while tiles get dearer, and are repaired where tiles get cheaper.

mod hubs;
mod landmarks;

pub(super) use {hubs::Hubs, landmarks::Landmarks};

use crate::grid::{Layout, Regions, Rows};
use std::sync::Arc;

/// Where routes are hardly longer than on open ground, reading landmarks costs jump point search
/// more than it saves.
const LEAST_DETOUR: f64 = 1.01;

/// Tables, as they hold for one version of a grid. Cloning them is quick.
#[derive(Clone, Debug)]
pub(crate) struct Tables {
    /// The version that they hold for, and its layout's scale.
    rows: Rows,
    scale: f32,
    /// Whether that is the version that they were built from.
    is_fresh: bool,
    hubs: Option<Arc<Hubs>>,
    landmarks: Option<Landmarks>,
    /// Where hub labels fit, jump points are few, and a search with no tables is quicker than a
    /// repair.
    repairs: bool,
}

impl Tables {
    /// Whatever suits the map and fits in `bytes`.
    pub(super) async fn build(
        rows: &Rows,
        layout: &Layout,
        regions: &Regions,
        bytes: usize,
    ) -> Self {
        let hubs = if layout.uniform { Hubs::new(layout, bytes).await } else { None };
        let bytes = bytes - hubs.as_ref().map_or(0, Hubs::bytes);
        let least_detour = if layout.uniform { LEAST_DETOUR } else { 0.0 };
        let landmarks = match hubs.is_none() || Landmarks::fit(layout, bytes) {
            true => Landmarks::new(layout, regions, bytes, least_detour).await,
            false => None,
        };
        hubs.iter().for_each(Hubs::warm);
        let (rows, scale, repairs) = (rows.clone(), layout.scale, hubs.is_none());
        Self { rows, scale, is_fresh: true, hubs: hubs.map(Arc::new), landmarks, repairs }
    }

    /// These tables for another version of the grid, unless too much has changed. A repair may
    /// visit `most_work` nodes, beyond the fixed number that are always allowed.
    pub async fn follow(&self, rows: &Rows, layout: &Layout, most_work: usize) -> Option<Self> {
        let mut edited = rows.edits_since(&self.rows).filter(|_| layout.scale == self.scale)?;
        if edited.is_empty() {
            return Some(Self { rows: rows.clone(), ..self.clone() });
        }
        let cost = |rows: &Rows, tile| rows.cost(tile).unwrap_or(f32::INFINITY);
        edited.retain(|&tile| cost(rows, tile) < cost(&self.rows, tile));
        let mut landmarks = self.landmarks.clone()?;
        landmarks.repair(layout, &edited, self.repairs.then_some(most_work)).await?;
        Some(Self {
            rows: rows.clone(),
            is_fresh: false,
            hubs: None,
            landmarks: Some(landmarks),
            ..*self
        })
    }

    pub(super) fn rows(&self) -> &Rows {
        &self.rows
    }

    #[inline]
    pub(super) fn hold_for(&self, rows: &Rows) -> bool {
        self.rows.is_clone_of(rows)
    }

    #[inline]
    pub fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    #[inline]
    pub(super) fn hubs(&self) -> Option<&Hubs> {
        self.hubs.as_deref()
    }

    #[inline]
    pub(super) fn landmarks(&self) -> Option<&Landmarks> {
        self.landmarks.as_ref()
    }

    pub(super) fn bytes(&self) -> usize {
        self.hubs().map_or(0, Hubs::bytes) + self.landmarks().map_or(0, Landmarks::bytes)
    }
}
