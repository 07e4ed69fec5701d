//! `life run`

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::{self, ExitCode},
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use toruslife::{
    engine::Gpu,
    format::{Format, Output},
    simulation::Simulation,
};

use super::{
    count,
    report::{Reporter, Style},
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

/// What a shell reports for a program that Ctrl+C ended.
const INTERRUPTED_STATUS: u8 = 130;
/// The first Ctrl+C stops at a whole generation, and the second gives up on saving it. The third
/// does not even wait for the unfinished file to be removed.
static INTERRUPTS: AtomicU32 = AtomicU32::new(0);

fn interrupts() -> u32 {
    INTERRUPTS.load(Ordering::Relaxed)
}

enum Destination<'a> {
    Stdout,
    File(&'a Path, Output),
}

pub fn main(args: &Args) -> Result<ExitCode> {
    ensure!(args.setup.has_start(), "nothing to run; name a pattern or a file, or give --soup DENSITY");
    let destination = args.output.as_deref().map(Destination::check).transpose()?;
    let setup = args.setup.resolve(Front::Headless)?;
    if let Some(Destination::File(path, output)) = &destination {
        output.format().check_rule(setup.rule).with_context(|| cannot_write(path))?;
    }
    let default_torus = setup.default_torus;
    let mut simulation = setup.simulation(Some(args.gens), Gpu::open)?;
    let end = simulation.generation_after(args.gens)?;
    simulation.engine().prepare(args.every.map_or(args.gens, |every| every.min(args.gens)))?;

    ctrlc::set_handler(|| {
        if INTERRUPTS.fetch_add(1, Ordering::Relaxed) >= 2 {
            process::exit(INTERRUPTED_STATUS.into());
        }
    })?;
    let out: Box<dyn Write> = match destination {
        Some(Destination::Stdout) => Box::new(io::stderr()),
        _ => Box::new(io::stdout()),
    };
    let mut reporter = Reporter::new(&args.style, out, &mut simulation, default_torus);
    let mut stepping = Duration::ZERO;
    let stepped = step(&mut simulation, end, args.every, &mut reporter, &mut stepping);

    // However the run ended, what it reached is saved, and before a report that nobody may be reading.
    let saved = destination.as_ref().map(|destination| destination.save(&mut simulation));
    let reported = if stepped.is_ok() { reporter.report(&mut simulation, stepping) } else { Ok(()) };
    let generation = simulation.generation();
    let and_saved = if matches!(saved, Some(Ok(()))) { ", which was saved" } else { "" };
    if interrupts() > 0 && (generation < end || matches!(saved, Some(Err(_)))) {
        let but = if let Some(Err(error)) = saved { format!("; {error:#}") } else { and_saved.into() };
        super::complain(&format!("interrupted at generation {generation}{but}"));
        return Ok(ExitCode::from(INTERRUPTED_STATUS));
    }
    match stepped {
        // As text, so that not even a closed pipe is passed over when it has cut a save short.
        Err(error) if saved.is_some() => bail!("{error:#}; stopped at generation {generation}{and_saved}"),
        outcome => outcome?,
    }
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
    while simulation.generation() < end && interrupts() == 0 {
        if every.is_some() {
            bar.suspend(|| reporter.report(simulation, *stepping))?;
        }
        let before = (simulation.generation() - start) as f64;
        let began = Instant::now();
        simulation.run_while(every.unwrap_or(u128::MAX).min(end - simulation.generation()), |done| {
            bar.set_position(((before + done) / (end - start) as f64 * BAR_STEPS as f64) as u64);
            interrupts() == 0
        })?;
        *stepping += began.elapsed();
    }
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl<'a> Destination<'a> {
    fn check(path: &'a Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        Ok(Self::File(path, Output::check(path).with_context(|| cannot_write(path))?))
    }

    fn save(&self, simulation: &mut Simulation) -> Result<()> {
        let mut write = |out: &mut dyn Write, format| simulation.save(Interruptible(out), format);
        match self {
            Self::Stdout => Ok(write(&mut io::stdout().lock(), Format::Rle)?),
            Self::File(path, output) => output.save(write).with_context(|| cannot_write(path)),
        }
    }
}

/// Fails from the second Ctrl+C on.
struct Interruptible<W>(W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if interrupts() >= 2 { Err(io::Error::other("Ctrl+C was pressed again")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
