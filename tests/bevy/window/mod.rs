//! The real binary in a real window, under Xvfb, with real clicks. `.ci/run` installs what these
//! need and runs them with `--ignored`.

mod desktop;
mod editing;
mod inspecting;
mod playing;
mod soak;
