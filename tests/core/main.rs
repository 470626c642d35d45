//! Tests of everything that needs no Bevy.

mod allocations;
#[cfg(feature = "cli")]
mod bench_command;
mod changing_scenarios;
#[cfg(feature = "cli")]
mod check_command;
mod edits;
mod family;
mod graphs;
mod legends;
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
mod tiled_maps;
mod traces;
