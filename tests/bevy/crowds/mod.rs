//! Crowds, judged by their footage.

mod basics;
mod congestion;
mod footage;
mod gathering;
mod hordes;
mod passing;
mod rings;
mod scene;
mod solids;
