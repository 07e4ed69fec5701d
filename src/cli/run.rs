//! `life run`

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::{self, ExitCode},
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use toruslife::{engine::Gpu, format::Output, simulation::Simulation};

use super::{
    count,
    report::{Reporter, Style},
    setup::SetupArgs,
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
    /// Write the result to an .rle file, or with - to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

/// What a shell reports for a program that Ctrl+C ended.
const INTERRUPTED_STATUS: u8 = 130;
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

enum Destination<'a> {
    Stdout,
    File(&'a Path, Output),
}

pub fn main(args: &Args) -> Result<ExitCode> {
    ensure!(args.setup.has_start(), "nothing to run; name a pattern or a file, or give --soup DENSITY");
    let destination = args.output.as_deref().map(Destination::check).transpose()?;
    let setup = args.setup.resolve()?;
    let default_torus = setup.default_torus;
    ensure!(
        !default_torus || setup.needs_torus,
        "this run would be on the unbounded plane, which is not implemented; choose a torus, as in --size 1024"
    );
    let mut simulation = setup.simulation(Some(args.gens), Gpu::open)?;

    // The first Ctrl+C stops at a whole generation, and the second gives up on saving it.
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            process::exit(INTERRUPTED_STATUS.into());
        }
    })?;
    let out: Box<dyn Write> = match destination {
        Some(Destination::Stdout) => Box::new(io::stderr()),
        _ => Box::new(io::stdout()),
    };
    let mut reporter = Reporter::new(&args.style, out, &mut simulation, default_torus);
    let end = simulation.generation_after(args.gens)?;
    let stepping = step(&mut simulation, end, args.every, &mut reporter)?;

    // Saved first, because the cells matter more than a report that nobody may be reading.
    let saved = destination.map_or(Ok(()), |destination| destination.save(&mut simulation));
    let reported = reporter.report(&mut simulation, stepping);
    saved?;
    if simulation.generation() < end {
        let and_saved = if args.output.is_some() { ", which was saved" } else { "" };
        super::complain(&format!("interrupted at generation {}{and_saved}", simulation.generation()));
        return Ok(ExitCode::from(INTERRUPTED_STATUS));
    }
    reported.map(|()| ExitCode::SUCCESS)
}

/// Steps until `end` or Ctrl+C, makes every report but the last, and returns the time spent stepping.
fn step(simulation: &mut Simulation, end: u128, every: Option<u128>, reporter: &mut Reporter<'_>) -> Result<Duration> {
    const BAR_STEPS: u64 = 1_000_000;
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
    let start = simulation.generation();
    let go_on = |generation: u128| {
        bar.set_position(((generation - start) as f64 / (end - start) as f64 * BAR_STEPS as f64) as u64);
        !INTERRUPTED.load(Ordering::Relaxed)
    };

    let mut stepping = Duration::ZERO;
    while simulation.generation() < end && !INTERRUPTED.load(Ordering::Relaxed) {
        if every.is_some() {
            let reported = bar.suspend(|| reporter.report(simulation, stepping));
            // Ctrl+C also ends the reader of a pipe, and that must not cost the save.
            if !INTERRUPTED.load(Ordering::Relaxed) {
                reported?;
            }
        }
        let began = Instant::now();
        simulation.run_while(every.unwrap_or(u128::MAX).min(end - simulation.generation()), go_on)?;
        stepping += began.elapsed();
    }
    Ok(stepping)
}

impl<'a> Destination<'a> {
    fn check(path: &'a Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        let is_rle = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rle"));
        ensure!(is_rle, "cannot write {}: only RLE is implemented, so end the name with .rle", path.display());
        Ok(Self::File(path, Output::check(path).with_context(|| format!("cannot write {}", path.display()))?))
    }

    fn save(&self, simulation: &mut Simulation) -> Result<()> {
        match self {
            Self::Stdout => Ok(simulation.save(io::stdout().lock())?),
            Self::File(path, output) => {
                output.save(|file| simulation.save(file)).with_context(|| format!("cannot write {}", path.display()))
            }
        }
    }
}
