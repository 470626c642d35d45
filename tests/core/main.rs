//! Tests of everything that needs no Bevy.

mod reference;
mod routes;
