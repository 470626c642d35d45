//! Works out, for each walker, whether the latest shortcuts could help it and what to do then.

use super::{
    corridor::{Question, crosses},
    edits::EditMark,
    layers::Layer,
    openings::{POCKET, Shortcut, Shortcuts, blocks_over},
};
use crate::{
    grid::{Grid, Location, Tile},
    motion::{Atlas, Effort, Size, Views},
    search::{AreaFlood, Hop, tiles_of},
    work::{Pace, pause},
};
use bevy::prelude::*;
use std::collections::BTreeMap;

/// A shortcut near the way is worth a search if it may save one step and this share of the rest of
/// the way, or that many steps.
const WORTHWHILE_NEAR: (f64, f64) = (0.03, 10.0);
/// The same, further off. Bounds are too loose to rule those out, and few of them help.
const WORTHWHILE_FAR: (f64, f64) = (0.1, 30.0);
/// A smaller one within this many tiles of a bend has the way pulled taut again, or the walker would
/// be seen to go round nothing.
const AT_A_BEND: f32 = 1.5;
/// This many walkers' searches take about as long as one flood of the map.
const MANY: usize = 48;
/// Openings within this many tiles of each other are parts of one gate.
const WIDEST_GATE: i32 = 32;
/// No bounds are worked out for an opening of more tiles than this.
const LARGEST_AREA: i32 = 256;

pub(super) enum Remedy {
    SearchAgain,
    Straighten(Vec<Vec2>),
    /// A better way, to be walked until there is time to search for the best.
    TakeForNow(Vec<Vec2>),
}

/// The areas through which a walker's way might cost less than `cost`.
struct Hope {
    areas: Vec<IRect>,
    cost: f64,
}

pub(super) struct Walker {
    pub entity: Entity,
    pub question: Question,
    /// The edits up to here are known not to help it.
    pub reviewed: EditMark,
    pub layer: Layer,
    pub size: Size,
    pub is_cut_off: bool,
    /// Where it stands, and its waypoints.
    pub way: Vec<Vec2>,
    pub end: Vec2,
    /// What the way costs from its first link on.
    pub onward: f64,
}

/// The walkers are all on the layer that `views` show.
pub(super) async fn remedies(
    (atlas, views): (&Atlas, &Views),
    walkers: Vec<Walker>,
    shortcuts: &Shortcuts,
) -> Vec<(Walker, Remedy)> {
    let (mut remedies, mut hopeful, mut pace) = (Vec::new(), Vec::new(), Pace::default());
    let mut counts = BTreeMap::new();
    for walker in walkers {
        pace.after(256).await;
        let must_search = match atlas.has_links() {
            _ if walker.reviewed < shortcuts.first => true,
            true => walker.may_gain_by_links((atlas, views), shortcuts).await,
            false => walker.can_come_nearer(views),
        };
        if must_search {
            remedies.push((walker, Remedy::SearchAgain));
        } else if !atlas.has_links()
            && let Some(hope) = walker.hope(views, shortcuts).await
        {
            for area in &hope.areas {
                let key = (walker.size.span(), area.min.to_array(), area.max.to_array());
                counts.entry(key).or_insert((0, walker.size, *area)).0 += 1;
            }
            hopeful.push((walker, hope));
        } else if walker.bends_at(shortcuts) {
            let points = views.smooth(walker.size, walker.way.clone(), Effort::Thorough);
            remedies.push((walker, Remedy::Straighten(points)));
            pause().await;
        }
    }

    // A gate that many hope for is flooded from, which tells whom it helps and shows them the way.
    // Where all tiles cost the same, their own searches are quick enough.
    let busiest = counts.values().max_by_key(|(count, ..)| count).copied();
    let gate =
        busiest.filter(|&(count, size, _)| count >= MANY && !views.for_size(size).layout().uniform);
    let mut flood = None;
    if let Some((_, size, middle)) = gate {
        let areas = counts.into_values().map(|(.., area)| area);
        let parts = Vec::from_iter(
            areas.filter(|area| !area.intersect(middle.inflate(WIDEST_GATE)).is_empty()),
        );
        flood = Some((size.span(), views.for_size(size).flood_from(&parts).await, parts));
    }
    for (walker, Hope { areas, cost }) in hopeful {
        let remedy = match &flood {
            Some((span, flood, parts)) if *span == walker.size.span() => {
                pause().await;
                let others =
                    areas.iter().any(|area| !parts.contains(area)).then_some(Remedy::SearchAgain);
                walker.through_gate(views, flood, cost).await.or(others)
            }
            _ => Some(Remedy::SearchAgain),
        };
        remedies.extend(remedy.map(|remedy| (walker, remedy)));
    }
    remedies
}

impl Walker {
    /// The shortcuts that it has yet to consider, on its own floor.
    fn news<'a>(&self, shortcuts: &'a Shortcuts) -> impl Iterator<Item = &'a Shortcut> {
        shortcuts.since(self.reviewed).filter(|shortcut| shortcut.layer == self.layer)
    }

    /// Whether a shortcut on any floor may help, as far as lower bounds can tell.
    async fn may_gain_by_links(
        &self,
        (atlas, views): (&Atlas, &Views),
        shortcuts: &Shortcuts,
    ) -> bool {
        let (size, floors) = (self.size, atlas.for_size(self.size));
        let cost = cost_by_tiles(views.grid(), &self.way) + self.onward;
        let least = threshold(WORTHWHILE_NEAR, cost, 1.0);
        let start = [atlas.block(size, self.layer.floor, self.way[0])];
        let ends: Vec<Location> = atlas.ends(size, self.question.goal).collect();
        for shortcut in shortcuts.since(self.reviewed).filter(|it| it.layer.kind == self.layer.kind)
        {
            let area = blocks_over(shortcut.area, size);
            let blocks = tiles_of(area).map(|tile| shortcut.layer.floor.at(tile));
            // Measuring can't see that a closed pocket holds a link, or that one lies under a wall.
            let is_by_link = |hop: &Hop| {
                let is_near = |end: Location| {
                    end.floor == shortcut.layer.floor
                        && area.inflate(POCKET).contains(end.tile.into())
                };
                is_near(hop.from) || is_near(hop.to)
            };
            if self.is_cut_off || area.width() * area.height() > LARGEST_AREA {
                return true;
            } else if shortcuts.saving(shortcut, size, self.question.edits, least).is_some()
                || floors.hops.iter().any(is_by_link)
            {
                let blocks = Vec::from_iter(blocks);
                let there = floors.least_cost(&start, &blocks).await;
                if there < cost - least
                    && there + floors.least_cost(&blocks, &ends).await < cost - least
                {
                    return true;
                }
            }
        }
        false
    }

    fn bends_at(&self, shortcuts: &Shortcuts) -> bool {
        let bends = self.way.get(1..self.way.len() - 1).unwrap_or_default();
        self.news(shortcuts).any(|shortcut| {
            let near = shortcut.area.as_rect().inflate(AT_A_BEND + self.size.radius());
            bends.iter().any(|&bend| near.contains(bend))
        })
    }

    /// The blocks at which its way begins and ends.
    fn ends(&self, grid: &Grid) -> [Tile; 2] {
        [self.way[0], self.end].map(|point| self.size.block_at(grid, point))
    }

    fn can_come_nearer(&self, views: &Views) -> bool {
        let [from, end] = self.ends(views.grid());
        let goal = self.size.block_at(views.grid(), self.question.goal.middle());
        self.is_cut_off && views.for_size(self.size).can_come_nearer(from, end, goal)
    }

    /// What to do about a gate, unless no way through it can cost less than `cost`.
    async fn through_gate(
        &self,
        views: &Views,
        flood: &AreaFlood<'_>,
        cost: f64,
    ) -> Option<Remedy> {
        let [there, back] = self.ends(views.grid()).map(|end| flood.route_from(end));
        let (there, back) =
            there.zip(back).filter(|(there, back)| there.cost + back.cost < cost)?;
        let view = views.for_size(self.size);
        let across = view.route_in_slices(*there.waypoints.last()?, *back.waypoints.last()?).await;
        let Some(across) = across.ok().filter(|across| there.cost + across.cost + back.cost < cost)
        else {
            return Some(Remedy::SearchAgain);
        };
        let blocks = there
            .waypoints
            .iter()
            .chain(&across.waypoints[1..])
            .chain(back.waypoints.iter().rev().skip(1));
        let centres = blocks.map(|&block| self.size.centre(block));
        let points = [self.way[0]].into_iter().chain(centres).chain([self.end]);
        Some(Remedy::TakeForNow(views.smooth(self.size, points.collect(), Effort::Quick)))
    }

    async fn hope(&self, views: &Views, shortcuts: &Shortcuts) -> Option<Hope> {
        let (grid, size, view) = (views.grid(), self.size, views.for_size(self.size));
        let [from, end] = self.ends(grid);
        let new = |least: f64| {
            let saving =
                move |shortcut| shortcuts.saving(shortcut, size, self.question.edits, least);
            self.news(shortcuts)
                .filter_map(move |shortcut| Some((shortcut.area, saving(shortcut)?)))
        };
        // The way costs at least this, which spares most walkers the pricing of it.
        let layout = view.layout();
        let [least_cost, least_step] =
            [layout.octile(from, end), layout.cheapest_step()].map(|it| layout.real_cost(it));
        new(threshold(WORTHWHILE_NEAR, least_cost, least_step)).next()?;
        let cost = cost_by_tiles(grid, &self.way);
        let length: f32 = self.way.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let step = least_step.max(cost / f64::from(length.max(1.0)));
        let [near, far] = [WORTHWHILE_NEAR, WORTHWHILE_FAR].map(|rule| threshold(rule, cost, step));
        let is_near = |area: IRect, saving: f64| {
            let reach = area.as_rect().inflate(size.radius() + (saving / step) as f32);
            self.way.windows(2).any(|leg| crosses(reach, (leg[0], leg[1])))
        };
        let worthwhile = new(near).filter(|&(area, saving)| saving > far || is_near(area, saving));
        let mut hope = Hope { areas: Vec::new(), cost: cost - near };
        for area in Vec::from_iter(worthwhile.map(|(area, _)| blocks_over(area, size))) {
            if view.may_cost_less(from, end, hope.cost, area).await {
                hope.areas.push(area);
            }
        }
        (!hope.areas.is_empty()).then_some(hope)
    }
}

/// What a shortcut must save under one of the rules, on a way of this cost and this cost of a step.
fn threshold((share, steps): (f64, f64), cost: f64, step: f64) -> f64 {
    (step + share * cost).min(steps * step)
}

/// What a way costs in straight and diagonal steps, as searches reckon.
fn cost_by_tiles(grid: &Grid, way: &[Vec2]) -> f64 {
    let legs = way.windows(2).filter(|leg| leg[0] != leg[1]).map(|leg| {
        let size = (leg[1] - leg[0]).abs();
        let steps = size.max_element() + (std::f32::consts::SQRT_2 - 1.0) * size.min_element();
        f64::from(grid.line_cost(leg[0], leg[1]) * steps / size.length())
    });
    legs.sum()
}
