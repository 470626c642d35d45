//! Tests that link Bevy, in one binary because each costs a long link.

#![cfg(feature = "plugin")]

mod agents;
mod crowds;
#[cfg(feature = "game")]
mod game;
#[cfg(all(feature = "game", feature = "cli"))]
mod window;
mod worlds;
