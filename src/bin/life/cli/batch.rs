//! The options that `life census` and `life sweep` share.

use std::{ops::RangeInclusive, process::ExitCode};

use anyhow::{Context, Result, ensure};
use toruslife::{
    analysis::Soups,
    model::{Rect, Soup, Torus},
};

use super::interrupts;
use super::messages::print_message;
use crate::setup::EngineChoice;

#[derive(clap::Args)]
pub struct BatchArgs {
    /// The first soup's seed; the others count up from it [default: a random one, which is reported]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Each soup's size [default: the whole torus]
    #[arg(long, value_name = "WxH")]
    soup_size: Option<Torus>,
    /// What steps the cells
    #[arg(long, value_enum, default_value_t = EngineChoice::Auto)]
    engine: EngineChoice,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl BatchArgs {
    pub fn seeds(&self, count: u128) -> Result<RangeInclusive<u64>> {
        let first = self.seed.unwrap_or_else(Soup::fresh_seed);
        let last = u64::try_from(count - 1).ok().and_then(|more| first.checked_add(more));
        Ok(first..=last.context("the seeds would pass 2^64 - 1; choose a smaller --seed, or fewer soups")?)
    }

    pub fn names_a_seed(&self) -> bool {
        self.seed.is_some()
    }

    pub fn soup_on(&self, torus: Torus) -> Result<Rect> {
        let size = self.soup_size.unwrap_or(torus);
        ensure!(torus.holds(size.rect()), "a {size} soup does not fit on a {torus} torus; choose a larger --size");
        Ok(size.rect())
    }

    pub fn soups(&self) -> Soups {
        Soups { engine: self.engine.named(), threads: self.threads.map(Into::into) }
    }
}

/// Says so if a signal cut a batch short.
pub fn exit_code(done: u128, wanted: u128) -> ExitCode {
    if done == wanted {
        return ExitCode::SUCCESS;
    }
    print_message(&format!("interrupted; these results are of {done} of the {wanted} soups"));
    interrupts::exit_code()
}
