//! Tests that link Bevy, in one binary because each costs a long link.

#![cfg(feature = "plugin")]

#[cfg(all(feature = "game", feature = "cli"))]
mod window;
