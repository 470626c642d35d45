//! The game's logic through its real systems, with a pretend window and no drawing.

mod campaign;
pub mod choosing;
mod commands;
mod editing;
mod enemies;
mod headless;
mod hunting;
mod input;
mod inspecting;
mod keeping;
mod outputs;
mod reloading;
mod rules;
mod sharing;
mod soak;
mod touching;
