//! What a search allocates, counted by this test binary's allocator.

use crate::{reference::random_tile, tables::landscape};
use fastrand::Rng;
use orcstar::{Snapshot, search::Algorithm};
use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_search_allocates_only_its_result_once_its_memory_has_grown() {
    let rng = &mut Rng::with_seed(1);
    for muddy in [false, true] {
        let map = Snapshot::of(&landscape(rng, 100, muddy));
        map.prepare();
        let mut tile = || random_tile(rng, map.grid());
        let trips: Vec<_> = (0..200).map(|_| (tile(), tile())).collect();
        for algorithm in [Algorithm::AStar, Algorithm::Jps, Algorithm::Auto] {
            let solve = |&(from, to)| map.route_with(from, to, &algorithm.into()).ok();
            let routes = trips.iter().filter_map(solve).count();
            assert!(routes > 50 || (muddy && algorithm == Algorithm::Jps));
            let before = ALLOCATIONS.get();
            assert_eq!(trips.iter().filter_map(solve).count(), routes);
            assert_eq!(ALLOCATIONS.get() - before, routes, "{algorithm}");
        }
    }
}
