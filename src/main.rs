//! The `orcstar` game and its commands.

fn main() -> std::process::ExitCode {
    orcstar::cli::main()
}
