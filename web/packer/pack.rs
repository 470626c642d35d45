//! Compresses standard input to standard output.

use lzma_rust2::{XzOptions, XzWriter};
use std::io;

fn main() -> io::Result<()> {
    let mut options = XzOptions::with_preset(9);
    let lzma = &mut options.lzma_options;
    // WebAssembly's instructions have no alignment, and are best guessed from the byte before.
    (lzma.pb, lzma.lc, lzma.nice_len, lzma.dict_size) = (0, 4, 273, 16 << 20);
    let mut writer = XzWriter::new(io::stdout(), options)?;
    io::copy(&mut io::stdin(), &mut writer)?;
    io::Write::flush(&mut writer.finish()?)
}
