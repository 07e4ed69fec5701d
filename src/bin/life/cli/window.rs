//! `life [START]`

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Context, Result};

use super::interrupts;
use crate::{
    app::{self, Opening},
    setup::{Front, SetupArgs},
};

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
    let setup = args.setup.resolve(Front::Window)?;
    app::run(Opening { setup, running: !args.setup.has_start(), libraries: args.library.clone(), fault: None })?;
    Ok(if interrupts::have_come() { interrupts::exit_code() } else { ExitCode::SUCCESS })
}
