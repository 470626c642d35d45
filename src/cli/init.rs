//! `orcstar init`: writes the built-in art and levels out for editing.

use crate::{game::files::assets, level::printable};
use anyhow::Context;
use bevy::app::ctrlc;
use std::{
    io::{Write, stdout},
    path::PathBuf,
    process::ExitCode,
    sync::atomic::{AtomicBool, Ordering},
};

/// Ctrl-C takes effect between files, so that it leaves no temporary one.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Args {
    /// The folder to put `assets/` in
    dir: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    let (mut written, mut kept) = (0, 0);
    for (path, contents) in assets::all_built_in() {
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Ok(ExitCode::from(130));
        }
        let path = args.dir.join(path);
        let is_new = crate::storage::write_new(&path, contents)
            .with_context(|| path.display().to_string())?;
        *(if is_new { &mut written } else { &mut kept }) += 1;
    }
    let folder = printable(args.dir.display());
    writeln!(
        stdout(),
        "Wrote {written} files to {}, and left {kept} that were there.",
        printable(args.dir.join(assets::ROOT).display())
    )?;
    writeln!(stdout(), "Run orcstar in {folder} to play them. They reload as you save.")?;
    Ok(ExitCode::SUCCESS)
}
