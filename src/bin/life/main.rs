//! `life`: the window and the command line, two front ends to the `toruslife` library.

#![cfg_attr(target_family = "wasm", expect(dead_code, reason = "some shared code is only for the command line"))]

#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
mod background;
#[cfg(target_family = "wasm")]
mod browser;
mod causes;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod count;
mod identity;
#[cfg(not(target_family = "wasm"))]
mod logging;
mod paths;
/// All that differs between a desktop's window and a browser's. Each has a file with the same items.
#[cfg(feature = "app")]
#[cfg_attr(target_family = "wasm", path = "platform/web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "platform/native.rs")]
mod platform;
mod setup;
mod text;

use std::process::ExitCode;

#[cfg(not(target_family = "wasm"))]
fn main() -> ExitCode {
    logging::start();
    cli::main()
}

#[cfg(target_family = "wasm")]
fn main() -> ExitCode {
    browser::main()
}
