//! `life [START]`

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Context, Result};

use crate::setup::{FrontEnd, NamedSetup, SetupArgs};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// Add a folder of pattern files, or the Life Lexicon, to the pattern menu; may be repeated
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
}

pub fn main(args: &Args) -> Result<ExitCode> {
    for path in &args.library {
        path.metadata().with_context(|| format!("cannot open the library {}", path.display()))?;
    }
    open(args.setup.resolve(FrontEnd::Window)?, args)
}

#[cfg(feature = "app")]
fn open(setup: NamedSetup, args: &Args) -> Result<ExitCode> {
    use super::interrupts;
    use crate::app::{self, Opening};

    app::run(Opening { setup, running: !args.setup.has_start(), libraries: args.library.clone(), fault: None })?;
    Ok(if interrupts::received() { interrupts::exit_code() } else { ExitCode::SUCCESS })
}

#[cfg(not(feature = "app"))]
fn open(_: NamedSetup, _: &Args) -> Result<ExitCode> {
    anyhow::bail!(NO_WINDOW)
}

#[cfg(not(feature = "app"))]
pub const NO_WINDOW: &str = "this build has no window; use `life run`, or build it with the feature `app`";

/// The end of `life --help`.
pub fn help() -> String {
    #[cfg(feature = "app")]
    return format!("{}\n\n{}", super::examples::WINDOW, crate::app::keys::help());
    #[cfg(not(feature = "app"))]
    format!("Note: {NO_WINDOW}.")
}
