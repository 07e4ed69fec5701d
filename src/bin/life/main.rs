//! `life`: the window and the command line, two fronts over the `toruslife` library.

mod app;
mod cli;
mod count;
mod engines;
mod identity;
mod picture_files;
mod platform;
mod setup;
mod text;

fn main() -> std::process::ExitCode {
    platform::main()
}
