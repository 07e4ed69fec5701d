//! `life`: the window and the command line, two fronts over the `toruslife` library.

#![cfg_attr(target_family = "wasm", expect(dead_code, reason = "some shared code is only for the command line"))]

mod app;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod count;
mod engines;
mod identity;
mod picture_files;
/// All that differs between a desktop and a browser. Each has a file with the same items.
#[cfg_attr(target_family = "wasm", path = "platform/web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "platform/native.rs")]
mod platform;
mod setup;
mod text;

fn main() -> std::process::ExitCode {
    platform::main()
}
