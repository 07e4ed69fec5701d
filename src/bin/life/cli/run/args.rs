//! The options of `life run`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use toruslife::{Setup, model::Universe};

use crate::{
    cli::{checkpoint_times::CheckpointArgs, pictures, rows::Style},
    count,
    setup::SetupArgs,
};

/// How far `--until-settled` looks, unless `--gens` or `--until` says.
const PLANE_BOUND: u128 = 100_000;
const TORUS_BOUND: u128 = 1_000_000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    pub(super) setup: SetupArgs,
    /// Generations to advance, such as 1000, 1e6 or 2^40 [default: 0]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    pub(super) gens: Option<u128>,
    /// The generation to run to, so that the same command carries on after a crash
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true, conflicts_with = "gens")]
    pub(super) until: Option<u128>,
    /// Run to the first generation of the final cycle, looking as far as --gens or --until [default: 1e5 on the plane, 1e6 on a torus]
    #[arg(long)]
    pub(super) until_settled: bool,
    /// Also report at the start and every K generations
    #[arg(long, value_name = "K", value_parser = count::parse_positive, allow_negative_numbers = true)]
    pub(super) every: Option<u128>,
    /// Write the result to an .rle, .mc, .cells, .lif or .pbm file (add .gz to compress), with - as RLE to standard output, or draw a .png or a .gif
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) checkpoints: CheckpointArgs,
    /// Plot the population over time, to an .svg or a .png file
    #[arg(long, value_name = "FILE")]
    pub(super) plot: Option<PathBuf>,
    #[command(flatten)]
    pub(super) style: Style,
    #[command(flatten, next_help_heading = "Pictures")]
    pub(super) picture: pictures::Args,
}

impl Args {
    /// How many generations to run, or to search.
    pub(super) fn generations(&self, setup: &Setup) -> Result<u128> {
        let first = setup.start.generation();
        let bound = if setup.universe == Universe::Plane { PLANE_BOUND } else { TORUS_BOUND };
        match self.until {
            Some(until) => until
                .checked_sub(first)
                .with_context(|| format!("the start is at generation {first}, past --until {until}")),
            None => Ok(self.gens.unwrap_or(if self.until_settled { bound } else { 0 })),
        }
    }
}
