//! Reads maps from the Tiled editor.
//!
//! The `tiled` crate parses tilesets, layers, objects and templates, but it trusts its input and
//! names no line. So `vet` checks each file before the crate sees it, and `cells` decodes the
//! layers' tiles within limits. Then `build` turns the layers into a level and its [`Art`].

mod build;
mod cells;
mod cost_map;
mod draw;
pub(super) mod load;
mod objects;
mod paths;
mod picture;
mod rules;
mod terms;
mod tileset;
mod vet;
mod xml;

pub use {
    super::art::{Art, ImageFile},
    draw::Painter,
    picture::Picture,
};
