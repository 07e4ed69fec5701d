//! `life run`

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use toruslife::simulation::Simulation;

use super::{
    destination::Destination,
    interrupts,
    report::{Reporter, Style},
};
use crate::{
    count,
    setup::{Front, SetupArgs},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// Generations to advance, such as 1000, 1e6 or 2^40
    #[arg(long, value_name = "N", value_parser = count::parse, default_value = "0", allow_negative_numbers = true)]
    gens: u128,
    /// Also report at the start and every K generations
    #[arg(long, value_name = "K", value_parser = count::parse_positive, allow_negative_numbers = true)]
    every: Option<u128>,
    /// Write the result to an .rle, .mc, .cells, .lif or .pbm file (add .gz to compress), or with - as RLE to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

pub fn main(args: &Args) -> Result<ExitCode> {
    ensure!(args.setup.has_start(), "nothing to run; name a pattern or a file, or give --soup DENSITY");
    let destination = args.output.as_deref().map(Destination::check).transpose()?;
    let setup = args.setup.resolve(Front::Headless)?;
    destination.iter().try_for_each(|destination| destination.check_rule(setup.rule))?;
    let default_torus = setup.default_torus;
    let mut simulation = setup.simulation(Some(args.gens))?;
    let end = simulation.generation_after(args.gens)?;
    simulation.engine().prepare(args.every.map_or(args.gens, |every| every.min(args.gens)))?;

    interrupts::catch()?;
    let out: Box<dyn Write> = match destination {
        Some(Destination::Stdout) => Box::new(io::stderr()),
        _ => Box::new(io::stdout()),
    };
    let mut reporter = Reporter::new(&args.style, out, &mut simulation, default_torus);
    let mut stepping = Duration::ZERO;
    let stepped = step(&mut simulation, end, args.every, &mut reporter, &mut stepping);

    // However the run ended, what it reached is saved, and before a report that nobody may be reading.
    let saved = destination.as_ref().map(|destination| destination.save(&mut simulation, args.gens > 0));
    let reported = if stepped.is_ok() { reporter.report(&mut simulation, stepping) } else { Ok(()) };
    let generation = simulation.generation();
    let interrupted = interrupts::count() > 0 && (generation < end || matches!(saved, Some(Err(_))));
    if interrupted || stepped.is_err() && saved.is_some() {
        let cause = match stepped {
            Err(error) if !interrupted => format!("{error:#}; stopped"),
            _ => "interrupted".into(),
        };
        let and_the_save = match saved {
            None => String::new(),
            Some(Ok(())) => ", which was saved".into(),
            Some(Err(error)) => format!("; {error:#}"),
        };
        super::complain(&format!("{cause} at generation {generation}{and_the_save}"));
        return Ok(if interrupted { ExitCode::from(interrupts::STATUS) } else { ExitCode::FAILURE });
    }
    stepped?;
    saved.transpose().and(reported).map(|()| ExitCode::SUCCESS)
}

/// Steps until `end` or Ctrl+C, makes every report but the last, and adds up the time spent stepping.
fn step(
    simulation: &mut Simulation,
    end: u128,
    every: Option<u128>,
    reporter: &mut Reporter<'_>,
    stepping: &mut Duration,
) -> Result<()> {
    const BAR_STEPS: u64 = 1_000_000;
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
    let start = simulation.generation();
    while simulation.generation() < end && interrupts::count() == 0 {
        if every.is_some() {
            bar.suspend(|| reporter.report(simulation, *stepping))?;
        }
        let before = (simulation.generation() - start) as f64;
        let began = Instant::now();
        simulation.run_while(every.unwrap_or(u128::MAX).min(end - simulation.generation()), |done| {
            bar.set_position(((before + done) / (end - start) as f64 * BAR_STEPS as f64) as u64);
            interrupts::count() == 0
        })?;
        *stepping += began.elapsed();
    }
    Ok(())
}
