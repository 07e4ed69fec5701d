//! `life [START]`

use anyhow::Result;

use super::setup::{Front, SetupArgs};
use crate::app::{self, Opening};

pub fn main(args: &SetupArgs) -> Result<()> {
    let setup = args.resolve(Front::Window)?;
    let opening = if args.has_start() { Opening::Paused(setup.name.clone()) } else { Opening::Running };
    app::run(opening, setup.engines, |gpu| setup.simulation(None, || Ok(gpu.clone())))
}
