//! Makes the labels by pruned landmark labelling (Akiba, Iwata and Yoshida).
//!
//! Each corner in turn becomes a hub: Dijkstra's search spreads from it, adds it to the labels of
//! the corners that it reaches, and stops wherever the earlier hubs already give the distance.
//! Labels stay short if the corners that most routes pass go first, which a [`Sample`] finds.

use super::{
    Entry, Labels, Place,
    corners::{Corners, through_bearings},
    sample::{Branch, Sample},
};
use crate::grid::Layout;
use crate::search::open_list::OpenList;
use crate::work::Pace;
use std::{future::poll_fn, task::Poll};

/// The trees of a sample hold each waiting corner about this many times.
const SAMPLE_DEPTH: usize = 5;
/// The work allowed for each entry that there is room for, in label entries read.
const WORK_PER_ENTRY: u64 = 400;
/// The work that even a small map is allowed: about half a second.
const LEAST_WORK: u64 = 450_000_000;
/// Following a link takes about as long as reading this many label entries.
const LINK_WORK: usize = 8;
/// And so does taking a corner from the open list and finding its label.
const CORNER_WORK: usize = 60;
/// It pauses after this much work.
const WORK_PER_SLICE: u64 = 50_000;

/// Labels every corner, or gives up when that passes `most_entries` or takes too long.
pub(super) async fn label(
    layout: &Layout,
    corners: &Corners,
    most_entries: usize,
) -> Option<Labels> {
    let count = corners.nodes.len();
    let most_work = (most_entries as u64 * WORK_PER_ENTRY).max(LEAST_WORK);
    // A map that overruns these shares in the first round would overrun the whole by the last.
    let (first_entries, first_work) = (most_entries / 2, most_work / 4);
    let mut held_back = (most_entries - first_entries, most_work - first_work);
    let mut labeller = Labeller {
        graph: Graph::new(layout, corners, most_entries).await?,
        labels: vec![Vec::new(); count],
        hubs: 0,
        entries_left: first_entries,
        work_left: first_work,
        slice_work: 0,
        tree: Vec::new(),
        open: OpenList::default(),
        reached: vec![UNREACHED; count],
        touched: Vec::new(),
        from_root: vec![u32::MAX; count],
    };
    let mut waiting: Vec<u32> = (0..count as u32).collect();
    let (mut rng, mut sample) = (fastrand::Rng::with_seed(0), Sample::default());
    while !waiting.is_empty() {
        rng.shuffle(&mut waiting);
        sample.reset(count);
        let mut roots = waiting.iter();
        while sample.size() < SAMPLE_DEPTH * waiting.len()
            && let Some(&root) = roots.next()
        {
            labeller.grow_tree(root).await?;
            sample.add(&labeller.tree);
        }
        // A thinned sample is a poor guide, unless it began with every way that is left.
        let leave = if roots.len() == 0 { 0 } else { sample.size() / 8 };
        for corner in sample.cover(leave) {
            labeller.add_hub(corner).await?;
        }
        waiting.retain(|&corner| !labeller.is_hub(corner));
        let (entries, work) = std::mem::take(&mut held_back);
        labeller.entries_left += entries;
        labeller.work_left += work;
    }
    Some(labeller.finish().await)
}

/// The links of every corner, end to end.
struct Graph {
    starts: Vec<usize>,
    /// Each one's far corner and length.
    links: Vec<(u32, u32)>,
    through: Vec<u16>,
}

impl Graph {
    async fn new(layout: &Layout, corners: &Corners, most_links: usize) -> Option<Self> {
        let mut graph = Self { starts: vec![0], links: Vec::new(), through: Vec::new() };
        let (mut links, mut pace) = (Vec::new(), Pace::default());
        for &node in &corners.nodes {
            links.clear();
            corners.add_links(layout, node, &mut links);
            graph.through.push(through_bearings(layout.moves[node as usize], &links));
            graph.links.extend(links.iter().map(|link| (link.corner, link.length)));
            graph.starts.push(graph.links.len());
            (graph.links.len() <= most_links).then_some(())?;
            pace.after(64).await;
        }
        graph.through.shrink_to_fit();
        Some(graph)
    }

    fn links(&self, corner: u32) -> &[(u32, u32)] {
        &self.links[self.starts[corner as usize]..self.starts[corner as usize + 1]]
    }
}

/// The distance and the parent of a corner that the search has not come to.
const UNREACHED: (u32, u32) = (u32::MAX, 0);

struct Labeller {
    graph: Graph,
    labels: Vec<Vec<(Entry, Place)>>,
    hubs: u32,
    entries_left: usize,
    work_left: u64,
    /// The work since the last pause.
    slice_work: u64,
    /// The result of [`Self::grow_tree`].
    tree: Vec<Branch>,
    open: OpenList,
    /// Each corner's best distance and parent so far.
    reached: Vec<(u32, u32)>,
    touched: Vec<u32>,
    /// The root's label, spread out by hub.
    from_root: Vec<u32>,
}

impl Labeller {
    async fn add_hub(&mut self, root: u32) -> Option<()> {
        self.grow_tree(root).await?;
        self.entries_left = self.entries_left.checked_sub(self.tree.len())?;
        // Children first, so that each parent's entry is still to come at the end of its label.
        for branch in self.tree.iter().rev() {
            let parent = self.tree[branch.parent as usize].corner;
            let index = self.labels[parent as usize].len();
            let entry = Entry { hub: self.hubs, distance: branch.distance };
            let label = &mut self.labels[branch.corner as usize];
            (label.len() < Place::LONGEST_LABEL).then_some(())?;
            label.push((entry, Place::new(parent, index)));
        }
        self.hubs += 1;
        Some(())
    }

    /// A hub's label ends with itself.
    fn is_hub(&self, corner: u32) -> bool {
        self.labels[corner as usize].last().is_some_and(|(entry, _)| entry.distance == 0)
    }

    /// Finds the shortest ways from `root` whose length the labels don't give yet.
    ///
    /// This is most of the work of preparing a map. [`AStar`](crate::search::AStar) has no way to
    /// drop a node once it has its distance, and its records are twice the size.
    async fn grow_tree(&mut self, root: u32) -> Option<()> {
        for (entry, _) in &self.labels[root as usize] {
            self.from_root[entry.hub as usize] = entry.distance;
        }
        self.tree.clear();
        self.open.reset(16 * Layout::STRAIGHT);
        self.open.push(0, root);
        self.reached[root as usize] = (0, 0);
        self.touched.push(root);

        poll_fn(|_| self.grow().map_or(Poll::Ready(None), |grown| grown.map(Some))).await?;

        self.touched.drain(..).for_each(|corner| self.reached[corner as usize] = UNREACHED);
        for (entry, _) in &self.labels[root as usize] {
            self.from_root[entry.hub as usize] = u32::MAX;
        }
        Some(())
    }

    /// Grows the tree until it is whole, or it is time to pause.
    #[inline(never)]
    fn grow(&mut self) -> Option<Poll<()>> {
        let Self { graph, labels, tree, open, reached, touched, from_root, .. } = self;
        while self.slice_work < WORK_PER_SLICE {
            let Some(corner) = open.pop_lowest_f() else { return Some(Poll::Ready(())) };
            let (distance, parent) = reached[corner as usize];
            // A closed corner's distance is set to 0, which no way can improve on.
            if distance == 0 && !tree.is_empty() {
                continue;
            }
            reached[corner as usize].0 = 0;
            // The latest hubs are the nearest, and the likeliest to be on the way.
            let label = &labels[corner as usize];
            let known = label.iter().rposition(|(entry, _)| {
                u64::from(from_root[entry.hub as usize]) + u64::from(entry.distance)
                    <= u64::from(distance)
            });
            let links = if known.is_some() { &[] } else { graph.links(corner) };
            let work = CORNER_WORK + label.len() - known.unwrap_or(0) + LINK_WORK * links.len();
            self.work_left = self.work_left.checked_sub(work as u64)?;
            self.slice_work += work as u64;
            if known.is_some() {
                continue;
            }
            for &(next, length) in links {
                let further = distance.checked_add(length).filter(|&sum| sum < u32::MAX)?;
                let best = &mut reached[next as usize];
                if further < best.0 {
                    *best = (further, tree.len() as u32);
                    touched.push(next);
                    open.push(further.into(), next);
                }
            }
            tree.push(Branch { corner, distance, parent });
        }
        self.slice_work = 0;
        Some(Poll::Pending)
    }

    async fn finish(self) -> Labels {
        let total = self.labels.iter().map(Vec::len).sum();
        let (mut entries, mut onward) = (Vec::with_capacity(total), Vec::with_capacity(total));
        let mut starts = Vec::with_capacity(self.labels.len() + 1);
        starts.push(0);
        let mut pace = Pace::default();
        for label in self.labels {
            pace.after(label.len()).await;
            entries.extend(label.iter().map(|&(entry, _)| entry));
            onward.extend(label.iter().map(|&(_, place)| place));
            starts.push(entries.len() as u32);
        }
        Labels { starts, entries, onward, through: self.graph.through }
    }
}
