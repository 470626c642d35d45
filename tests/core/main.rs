//! Tests of everything that needs no Bevy.

mod level_files;
mod family;
mod reference;
mod routes;
