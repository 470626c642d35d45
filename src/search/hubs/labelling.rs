//! Makes the labels by pruned landmark labelling (Akiba, Iwata and Yoshida).
//!
//! Each corner in turn becomes a hub: Dijkstra's search spreads from it, adds it to the labels of
//! the corners that it reaches, and stops wherever the earlier hubs already give the distance.
//! Labels stay short if the corners that most routes pass go first, which a [`Sample`] finds.

use super::{
    Entry, Labels, Place,
    corners::{Corners, through_bearings},
    sample::Sample,
};
use crate::grid::Layout;
use crate::search::{Wanted, open_list::OpenList};

/// The trees of a sample hold each waiting corner about this many times.
const SAMPLE_DEPTH: usize = 5;
/// The work allowed for each entry that there is room for, in label entries read.
const WORK_PER_ENTRY: usize = 400;
/// The work that even a small map is allowed: about half a second.
const LEAST_WORK: usize = 450_000_000;
/// Following a link takes about as long as reading this many label entries.
const LINK_WORK: usize = 8;
/// And so does taking a corner from the open list and finding its label.
const CORNER_WORK: usize = 60;

/// A corner in a tree of shortest ways.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub corner: u32,
    pub distance: u32,
    /// The place in the tree of the corner before it. The root is first, and its own parent.
    pub parent: u32,
}

/// Labels every corner, or gives up when that is not `wanted` or passes `most_entries`.
pub(super) fn label(
    layout: &Layout,
    corners: &Corners,
    most_entries: usize,
    wanted: Wanted,
) -> Option<Labels> {
    let count = corners.nodes.len();
    let most_work = (most_entries * WORK_PER_ENTRY).max(LEAST_WORK);
    // A map that overruns these shares in the first round would overrun the whole by the last.
    let (first_entries, first_work) = (most_entries / 2, most_work / 4);
    let mut held_back = (most_entries - first_entries, most_work - first_work);
    let mut labeller = Labeller {
        graph: Graph::new(layout, corners, most_entries, wanted)?,
        labels: vec![Vec::new(); count],
        hubs: 0,
        entries_left: first_entries,
        work_left: first_work,
        wanted,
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
            labeller.grow_tree(root)?;
            sample.add(&labeller.tree);
        }
        // A thinned sample is a poor guide, unless it began with every way that is left.
        let leave = if roots.len() == 0 { 0 } else { sample.size() / 8 };
        sample.cover(leave, |corner| labeller.add_hub(corner))?;
        waiting.retain(|&corner| !labeller.is_hub(corner));
        let (entries, work) = std::mem::take(&mut held_back);
        labeller.entries_left += entries;
        labeller.work_left += work;
    }
    labeller.finish()
}

/// The links of every corner, end to end.
struct Graph {
    starts: Vec<usize>,
    /// Each one's far corner and length.
    links: Vec<(u32, u32)>,
    through: Vec<u16>,
}

impl Graph {
    fn new(layout: &Layout, corners: &Corners, most_links: usize, wanted: Wanted) -> Option<Self> {
        let mut graph = Self { starts: vec![0], links: Vec::new(), through: Vec::new() };
        let mut links = Vec::new();
        for &node in &corners.nodes {
            links.clear();
            corners.add_links(layout, node, &mut links);
            graph.through.push(through_bearings(layout.moves[node as usize], &links));
            graph.links.extend(links.iter().map(|link| (link.corner, link.length)));
            graph.starts.push(graph.links.len());
            (graph.links.len() <= most_links && wanted()).then_some(())?;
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

struct Labeller<'a> {
    graph: Graph,
    labels: Vec<Vec<(Entry, Place)>>,
    hubs: u32,
    entries_left: usize,
    work_left: usize,
    wanted: Wanted<'a>,
    /// The result of [`Self::grow_tree`].
    tree: Vec<Branch>,
    open: OpenList,
    /// Each corner's best distance and parent so far.
    reached: Vec<(u32, u32)>,
    touched: Vec<u32>,
    /// The root's label, spread out by hub.
    from_root: Vec<u32>,
}

impl Labeller<'_> {
    fn add_hub(&mut self, root: u32) -> Option<()> {
        self.grow_tree(root)?;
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
    fn grow_tree(&mut self, root: u32) -> Option<()> {
        let Self { graph, labels, tree, open, reached, touched, from_root, .. } = self;
        for (entry, _) in &labels[root as usize] {
            from_root[entry.hub as usize] = entry.distance;
        }
        tree.clear();
        open.reset(16 * Layout::STRAIGHT);
        open.push(0, root);
        reached[root as usize] = (0, 0);
        touched.push(root);

        while let Some(corner) = open.pop_lowest_f() {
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
            self.work_left = self.work_left.checked_sub(work)?;
            if known.is_some() {
                continue;
            }
            if tree.len().is_multiple_of(1024) && !(self.wanted)() {
                return None;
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

        touched.drain(..).for_each(|corner| reached[corner as usize] = UNREACHED);
        for (entry, _) in &labels[root as usize] {
            from_root[entry.hub as usize] = u32::MAX;
        }
        Some(())
    }

    fn finish(self) -> Option<Labels> {
        let total = self.labels.iter().map(Vec::len).sum();
        let (mut entries, mut onward) = (Vec::with_capacity(total), Vec::with_capacity(total));
        let mut starts = Vec::with_capacity(self.labels.len() + 1);
        starts.push(0);
        for label in self.labels {
            (self.wanted)().then_some(())?;
            entries.extend(label.iter().map(|&(entry, _)| entry));
            onward.extend(label.iter().map(|&(_, place)| place));
            starts.push(entries.len() as u32);
        }
        Some(Labels { starts, entries, onward, through: self.graph.through })
    }
}
