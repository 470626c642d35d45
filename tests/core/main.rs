//! Tests of everything that needs no Bevy.

mod level_files;
mod reference;
mod routes;
