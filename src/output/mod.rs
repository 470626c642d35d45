//! Writing to a path that a user named, whatever it turns out to be.

#[cfg(any(feature = "game", feature = "cli"))]
pub(crate) mod named;
pub(crate) mod whole;
