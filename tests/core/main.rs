//! Tests of everything that needs no Bevy.

#[cfg(feature = "cli")]
mod check_command;
mod family;
mod level_files;
mod level_saving;
mod reference;
mod routes;
#[cfg(feature = "tiled")]
mod tiled_art;
#[cfg(feature = "tiled")]
mod tiled_maps;
