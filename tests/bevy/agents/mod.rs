//! The plugin, through its real systems.

mod crowds;
pub mod interface;
mod one_agent;
mod random_walks;
pub mod world;
