//! Writing to a path that a user named, whatever it turns out to be.

#[cfg(any(feature = "game", all(feature = "cli", feature = "plugin")))]
pub(crate) mod named;
pub(crate) mod whole;
