//! What a path on the command line stands for.

use same_file::is_same_file;
use std::{
    io,
    path::{Path, absolute},
};

/// Whether `path` is `-`, which stands for standard output.
pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Refuses an output that is one of `inputs`, by any name or link.
pub(crate) fn refuse_inputs(
    output: &Path,
    inputs: impl IntoIterator<Item: AsRef<Path>>,
) -> io::Result<()> {
    let is_output = |input: &Path| match output.is_file() && input.is_file() {
        true => is_same_file(output, input).unwrap_or(false),
        // Opening a pipe would wait, and an input that is missing or built in has only its name.
        false => absolute(output).ok() == absolute(input).ok(),
    };
    match inputs.into_iter().find(|input| !is_dash(output) && is_output(input.as_ref())) {
        Some(input) => Err(io::Error::other(format!(
            "it would overwrite the input {}, so name another file",
            input.as_ref().display()
        ))),
        None => Ok(()),
    }
}

/// Opens `path` to be written bit by bit, as the shell's `>` would, and says whether that is
/// standard output. There is no temporary file for an interrupt to leave behind.
#[cfg(all(feature = "cli", feature = "plugin"))]
pub(crate) fn stream(path: &Path) -> io::Result<(Box<dyn io::Write>, bool)> {
    use same_file::Handle;

    if is_dash(path) {
        return Ok((Box::new(io::stdout()), true));
    }
    let file = std::fs::File::create(path)?;
    let handle = Handle::from_file(file.try_clone()?);
    let is_stdout = handle.is_ok_and(|ours| Handle::stdout().is_ok_and(|stdout| ours == stdout));
    Ok((Box::new(file), is_stdout))
}
