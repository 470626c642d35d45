//! Tests of everything that needs no Bevy.

mod allocations;
#[cfg(feature = "cli")]
mod bench_command;
mod changing_scenarios;
#[cfg(feature = "cli")]
mod check_command;
#[cfg(feature = "cli")]
mod choosing;
mod edits;
mod family;
mod graphs;
#[cfg(feature = "tiled")]
mod ldtk_projects;
#[cfg(feature = "tiled")]
mod learners_grids;
mod legends;
#[cfg(feature = "lesson")]
mod lessons;
mod level_files;
mod level_saving;
#[cfg(feature = "cli")]
mod path_command;
mod reference;
mod routes;
mod shared_benchmarks;
mod sight;
mod tables;
#[cfg(feature = "tiled")]
mod tiled_art;
#[cfg(feature = "tiled")]
mod tiled_json;
#[cfg(feature = "tiled")]
mod tiled_maps;
#[cfg(feature = "tiled")]
mod tiled_meanings;
mod traces;
