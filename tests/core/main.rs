//! Tests of everything that needs no Bevy.

mod family;
mod level_files;
mod reference;
mod routes;
