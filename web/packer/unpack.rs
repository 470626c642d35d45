//! Unpacks the game in the page. `site/start.js` fills the buffer, and reads it afterwards.

use std::{cell::RefCell, io::Read};

thread_local!(static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

/// Gives the buffer this length, and says where it is.
// SAFETY: the module has no other symbol of this name.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Unpacks the buffer in place, and returns its new length: 0 if it was damaged.
// SAFETY: the module has no other symbol of this name.
#[unsafe(no_mangle)]
pub extern "C" fn unpack() -> usize {
    let packed = BUFFER.take();
    let mut reader = lzma_rust2::XzReader::new(&*packed, false);
    BUFFER.with_borrow_mut(|buffer| reader.read_to_end(buffer).unwrap_or(0))
}
