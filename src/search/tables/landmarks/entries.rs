//! The landmarks' table: one flat array, and over it the parts that repairs have changed.

use crate::search::Node;
use std::sync::Arc;

/// The nodes in a page, which is what a repair copies at a time.
const PAGE: usize = 16;
/// The pages in a folder.
const FOLDER: usize = 128;

type Folder = [Option<Arc<[i32]>>; FOLDER];

/// A row of `columns` entries for each node. A clone shares them until one of the two is written.
#[derive(Clone, Debug)]
pub(super) struct Entries {
    pub columns: usize,
    built: Arc<Vec<i32>>,
    /// Empty until the first repair.
    repaired: Arc<[Option<Arc<Folder>>]>,
}

impl Entries {
    /// The length of an array of rows that [`new`](Self::new) takes.
    pub fn length(nodes: usize, columns: usize) -> usize {
        nodes.next_multiple_of(PAGE) * columns
    }

    pub fn new(built: Vec<i32>, columns: usize) -> Self {
        Self { columns, built: Arc::new(built), repaired: Arc::default() }
    }

    #[inline(always)]
    pub fn row(&self, node: Node) -> &[i32] {
        let (node, page) = (node as usize, node as usize / PAGE);
        match self.repaired.get(page / FOLDER) {
            Some(Some(folder)) if let Some(page) = &folder[page % FOLDER] => {
                &page[node % PAGE * self.columns..][..self.columns]
            }
            _ => &self.built[node * self.columns..][..self.columns],
        }
    }

    pub fn set(&mut self, node: Node, column: usize, value: i32) {
        let (page, length) = (node as usize / PAGE, PAGE * self.columns);
        if self.repaired.is_empty() {
            self.repaired = vec![None; (self.built.len() / length).div_ceil(FOLDER)].into();
        }
        let folder = &mut Arc::make_mut(&mut self.repaired)[page / FOLDER];
        let folder = Arc::make_mut(folder.get_or_insert_with(|| Arc::new([const { None }; _])));
        let page = folder[page % FOLDER]
            .get_or_insert_with(|| self.built[page * length..][..length].into());
        Arc::make_mut(page)[node as usize % PAGE * self.columns + column] = value;
    }

    pub fn bytes(&self) -> usize {
        let pages = self.repaired.iter().flatten().flat_map(|folder| folder.iter().flatten());
        size_of_val(self.built.as_slice()) + pages.map(|page| size_of_val(&**page)).sum::<usize>()
    }
}
