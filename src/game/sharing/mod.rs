//! Takes levels and lessons in and out of a browser: as files, and as links.
//!
//! Either is a `parcel` of files, which `link` writes into an address and `unpack` puts among the
//! assets. `page` is the way to the page around the game, and `browser` uses it.

#[cfg(target_family = "wasm")]
mod browser;
mod link;
#[cfg(target_family = "wasm")]
pub(super) mod page;
mod parcel;
mod unpack;

pub use parcel::Parcel;

use bevy::prelude::*;
use std::path::PathBuf;

/// Something that only a browser is asked for.
#[derive(Message, Clone, Debug)]
pub enum Share {
    /// Shows its file picker.
    Pick,
    /// Downloads the level or the lesson.
    Download,
    /// Puts it in the address, and copies that.
    CopyLink,
    /// Downloads these bytes under this name.
    File(PathBuf, Vec<u8>),
}

impl Share {
    /// The entries that menus get in a browser.
    pub(super) const OFFERED: [(&str, Self); 3] =
        [("Open a file", Self::Pick), ("Download", Self::Download), ("Copy link", Self::CopyLink)];
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Share>();
    #[cfg(target_family = "wasm")]
    app.add_plugins(browser::plugin);
}
