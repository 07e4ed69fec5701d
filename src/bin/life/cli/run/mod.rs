//! `life run`

mod destination;
mod keeper;
mod outputs;
mod sampling;
mod walk;

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, ensure};
use toruslife::model::Universe;

use self::{
    outputs::Outputs,
    walk::{Outcome, Run},
};
use super::{
    checkpoint_times::CheckpointArgs, complain, interrupts, pictures, report::Reporter, result_file::Stage, rows::Style,
};
use crate::{
    count,
    setup::{Front, Setup, SetupArgs},
};

/// How far `--until-settled` looks, unless `--gens` or `--until` says.
const PLANE_BOUND: u128 = 100_000;
const TORUS_BOUND: u128 = 1_000_000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// Generations to advance, such as 1000, 1e6 or 2^40 [default: 0]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    gens: Option<u128>,
    /// The generation to run to, so that the same command carries on after a crash
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true, conflicts_with = "gens")]
    until: Option<u128>,
    /// Run to the first generation of the final cycle, looking as far as --gens or --until [default: 1e5 on the plane, 1e6 on a torus]
    #[arg(long)]
    until_settled: bool,
    /// Also report at the start and every K generations
    #[arg(long, value_name = "K", value_parser = count::parse_positive, allow_negative_numbers = true)]
    every: Option<u128>,
    /// Write the result to an .rle, .mc, .cells, .lif or .pbm file (add .gz to compress), with - as RLE to standard output, or draw a .png or a .gif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    checkpoints: CheckpointArgs,
    /// Plot the population over time, to an .svg or a .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    #[command(flatten, next_help_heading = "Pictures")]
    picture: pictures::Args,
}

impl Args {
    /// How many generations to run, or to search.
    fn generations(&self, setup: &Setup) -> Result<u128> {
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

pub fn main(args: &Args) -> Result<ExitCode> {
    ensure!(args.setup.has_start(), "nothing to run; name a pattern or a file, or give --soup DENSITY");
    let mut outputs = Outputs::check(args)?;
    let setup = args.setup.resolve(Front::Headless)?;
    outputs.check_rule(setup.rule)?;
    let generations = args.generations(&setup)?;
    let (default_torus, title) = (setup.default_torus, format!("{} under {}", setup.title(), setup.rule));
    let mut simulation = setup.simulation(Some(generations))?;
    outputs.begin_checkpoints(args, &mut simulation);

    let reporter = Reporter::new(args.style, outputs.place_for_reports(), &simulation, default_torus);
    let mut run = Run::new(args, simulation, generations, default_torus, reporter, outputs)?;
    interrupts::catch()?;
    let stepped = run.step();

    // However the run ended, what it reached is saved, and before a report that nobody may be reading.
    let stage = if matches!(stepped, Ok(Outcome::Finished)) { Stage::Finished } else { Stage::Unfinished };
    let saved = run.save(stage);
    let plotted = run.plot(title, stage);
    let reported = if stepped.is_ok() { run.report_last() } else { Ok(()) };

    let (cause, status) = match stepped {
        Ok(Outcome::Finished) if saved.is_ok() || !interrupts::have_come() => {
            return saved.and(plotted).and(reported).map(|()| ExitCode::SUCCESS);
        }
        // A terminal that has hung up also fails the reports.
        _ if interrupts::have_come() => ("interrupted".into(), interrupts::exit_code()),
        Err(error) if args.output.is_none() => return Err(error),
        Err(error) => (format!("{error:#}; stopped"), ExitCode::FAILURE),
        Ok(_) => ("stopped".into(), ExitCode::FAILURE),
    };
    let generation = run.simulation.generation();
    let and_the_save = match saved {
        Ok(None) if args.output.is_some() => ", so nothing was saved".into(),
        Ok(None) => String::new(),
        Ok(Some(kept)) if kept == generation => ", which was saved".into(),
        Ok(Some(kept)) => format!("; generation {kept} was saved"),
        Err(error) => format!("; {error:#}"),
    };
    complain(&format!("{cause} at generation {generation}{and_the_save}"));
    plotted.map(|()| status)
}
