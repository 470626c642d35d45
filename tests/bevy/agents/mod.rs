//! The plugin, through its real systems.

pub mod audit;
mod background;
mod edits;
pub mod interface;
mod living_world;
mod one_agent;
mod orders;
mod random_walks;
pub mod reference;
pub mod world;
