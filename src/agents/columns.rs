//! Shares a query's agents out between cores as slices of their components, which takes no pass
//! over them first.

use crate::work;
use bevy::ecs::{
    change_detection::{ContiguousComponentTicksMut, ContiguousMut, Tick},
    query::{ArchetypeFilter, ContiguousQueryData, QueryContiguousIter},
    system::Query,
};

/// The agents that a core takes at a time.
const BATCH: usize = 768;

/// Some components of a run of agents.
pub(super) trait Columns: Send + Sized {
    type Row;

    /// Splits off the first `count` agents.
    fn take(&mut self, count: usize) -> Self;

    fn rows(self) -> impl Iterator<Item = Self::Row>;
}

/// Does `work` for each agent of `tables`, which come with their lengths, in no fixed order. With
/// fewer than `parallel_from` in all, the other cores are left to searches and to drawing.
#[inline]
pub(super) fn for_each_row<C: Columns>(
    tables: impl Iterator<Item = (usize, C)>,
    parallel_from: usize,
    work: impl Fn(usize, C::Row) + Sync,
) {
    for_each_row_after(tables, parallel_from, |_| {}, work);
}

/// The same, with a `glance` at each batch first. Reads in a tight loop miss the cache together,
/// where the work would wait for each in turn.
#[inline]
pub(super) fn for_each_row_after<C: Columns>(
    tables: impl Iterator<Item = (usize, C)>,
    parallel_from: usize,
    glance: impl Fn(&C) + Sync,
    work: impl Fn(usize, C::Row) + Sync,
) {
    let (mut batches, mut total) = (Vec::new(), 0);
    for (length, mut table) in tables {
        for start in (0..length).step_by(BATCH) {
            batches.push((total + start, table.take(BATCH.min(length - start))));
        }
        total += length;
    }
    let run = |(first, batch): (usize, C)| {
        glance(&batch);
        (first..).zip(batch.rows()).for_each(|(index, row)| work(index, row));
    };
    match total < parallel_from {
        true => batches.into_iter().for_each(run),
        false => work::for_each(batches.into_iter(), run),
    }
}

/// A query's agents, table by table.
pub(super) fn tables<'w, 's, D: ContiguousQueryData, F: ArchetypeFilter>(
    agents: Query<'w, 's, D, F>,
) -> QueryContiguousIter<'w, 's, D, F> {
    agents.contiguous_iter_inner().expect("components that disable entities must be kept in tables")
}

/// A column to write, all of which counts as changed.
pub(super) fn written<T>(mut column: ContiguousMut<'_, T>) -> &mut [T] {
    column.mark_all_as_changed();
    unmarked(column)
}

/// A column to write, that nobody watches or that is marked elsewhere in the tick.
pub(super) fn unmarked<T>(column: ContiguousMut<'_, T>) -> &mut [T] {
    ContiguousMut::split(column).0
}

/// A column of which only what is written counts as changed.
pub(super) struct Tracked<'a, T> {
    values: &'a mut [T],
    changed: &'a mut [Tick],
    now: Tick,
}

/// One value of a [`Tracked`] column.
pub(super) struct Cell<'a, T> {
    value: &'a mut T,
    changed: &'a mut Tick,
    now: Tick,
}

/// What a [`Tracked`] column borrows from.
pub(super) type Split<'w, T> = (&'w mut [T], ContiguousComponentTicksMut<'w>);

impl<'a, T> Tracked<'a, T> {
    pub fn new((values, ticks): &'a mut Split<T>) -> Self {
        Self { values, now: ticks.this_run(), changed: ticks.changed_mut() }
    }
}

impl<T> Cell<'_, T> {
    #[inline]
    pub fn get(&self) -> &T {
        self.value
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut T {
        *self.changed = self.now;
        self.value
    }

    #[inline]
    pub fn set_if_neq(&mut self, value: T)
    where
        T: PartialEq,
    {
        if *self.value != value {
            *self.get_mut() = value;
        }
    }
}

impl<'a, T: Send> Columns for Tracked<'a, T> {
    type Row = Cell<'a, T>;

    fn take(&mut self, count: usize) -> Self {
        let (values, changed) =
            (Columns::take(&mut self.values, count), Columns::take(&mut self.changed, count));
        Self { values, changed, now: self.now }
    }

    #[inline]
    fn rows(self) -> impl Iterator<Item = Self::Row> {
        let Self { values, changed, now } = self;
        values.iter_mut().zip(changed).map(move |(value, changed)| Cell { value, changed, now })
    }
}

impl<'a, T: Sync> Columns for &'a [T] {
    type Row = &'a T;

    fn take(&mut self, count: usize) -> Self {
        self.split_off(..count).expect("a table's columns have one length")
    }

    #[inline]
    fn rows(self) -> impl Iterator<Item = Self::Row> {
        self.iter()
    }
}

impl<'a, T: Send> Columns for &'a mut [T] {
    type Row = &'a mut T;

    fn take(&mut self, count: usize) -> Self {
        self.split_off_mut(..count).expect("a table's columns have one length")
    }

    #[inline]
    fn rows(self) -> impl Iterator<Item = Self::Row> {
        self.iter_mut()
    }
}

/// Whether the table has some component.
impl Columns for bool {
    type Row = bool;

    fn take(&mut self, _count: usize) -> Self {
        *self
    }

    #[inline]
    fn rows(self) -> impl Iterator<Item = Self::Row> {
        std::iter::repeat(self)
    }
}

impl<A: Columns, B: Columns> Columns for (A, B) {
    type Row = (A::Row, B::Row);

    fn take(&mut self, count: usize) -> Self {
        (self.0.take(count), self.1.take(count))
    }

    #[inline]
    fn rows(self) -> impl Iterator<Item = Self::Row> {
        self.0.rows().zip(self.1.rows())
    }
}
