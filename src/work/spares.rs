//! Working memory that is kept between uses.

use std::{
    ops::{Deref, DerefMut},
    sync::{Mutex, PoisonError},
};

/// Values that nobody is using. Paused work keeps its memory and may go on in another thread, so
/// this can't be a thread's own.
pub(crate) struct Spares<T>(Mutex<Vec<Box<T>>>);

/// A value that goes back to its [`Spares`] when it is dropped.
pub(crate) struct Lent<T: 'static> {
    value: Option<Box<T>>,
    home: &'static Spares<T>,
}

impl<T: Default> Spares<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn lend(&'static self) -> Lent<T> {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Lent { value: Some(spare.unwrap_or_default()), home: self }
    }
}

impl<T> Deref for Lent<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect("it is taken only on dropping")
    }
}

impl<T> DerefMut for Lent<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value.as_mut().expect("it is taken only on dropping")
    }
}

impl<T> Drop for Lent<T> {
    fn drop(&mut self) {
        self.home.0.lock().unwrap_or_else(PoisonError::into_inner).extend(self.value.take());
    }
}
