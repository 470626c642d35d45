//! Stands in for the `inventory` crate, and keeps nothing.
//!
//! Through that crate Bevy lists every type that has reflection, so the linker must keep the code
//! of them all. The game never reads the list, and no feature can switch it off.

use std::marker::PhantomData;

pub use Inventory::Empty as iter;

/// Lets `iter::<T>` be written as a value.
pub enum Inventory<T> {
    Empty,
    Of(PhantomData<T>),
}

impl<T: 'static> IntoIterator for Inventory<T> {
    type Item = &'static T;
    type IntoIter = std::iter::Empty<&'static T>;

    fn into_iter(self) -> Self::IntoIter {
        std::iter::empty()
    }
}

#[macro_export]
macro_rules! collect {
    ($($ignored:tt)*) => {};
}

pub use collect as submit;
