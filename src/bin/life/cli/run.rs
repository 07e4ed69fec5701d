//! `life run`

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use toruslife::{
    Simulation, SimulationError, analysis,
    model::{Rect, Torus, Universe},
};

use super::{
    destination::Destination,
    interrupts,
    pictures::{self, Film, Sitting},
    plots::{Chart, Drawn, PlotFile, Trace},
    progress::Progress,
    report::Reporter,
    rows::Style,
};
use crate::{
    count,
    setup::{Front, SetupArgs},
};

/// How far `--until-settled` looks, unless `--gens` says.
const PLANE_BOUND: u128 = 100_000;
const TORUS_BOUND: u128 = 1_000_000;
/// With no `--every`, a GIF has at most twice this many frames, and a plot twice this many marks.
const FRAMES: u128 = 200;
const MARKS: u128 = 2000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// Generations to advance, such as 1000, 1e6 or 2^40 [default: 0]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    gens: Option<u128>,
    /// Run to the first generation of the final cycle, looking as far as --gens [default: 1e5 on the plane, 1e6 on a torus]
    #[arg(long)]
    until_settled: bool,
    /// Also report at the start and every K generations
    #[arg(long, value_name = "K", value_parser = count::parse_positive, allow_negative_numbers = true)]
    every: Option<u128>,
    /// Write the result to an .rle, .mc, .cells, .lif or .pbm file (add .gz to compress), with - as RLE to standard output, or draw a .png or a .gif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Plot the population over time, to an .svg or a .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    #[command(flatten, next_help_heading = "Pictures")]
    picture: pictures::Args,
}

pub fn main(args: &Args) -> Result<ExitCode> {
    ensure!(args.setup.has_start(), "nothing to run; name a pattern or a file, or give --soup DENSITY");
    ensure!(args.plot.is_none() || args.plot != args.output, "-o and --plot name the same file");
    let sitting = args.output.as_deref().map(|path| Sitting::of(&args.picture, path)).transpose()?.flatten();
    let destination = args.output.as_deref().filter(|_| sitting.is_none()).map(Destination::check).transpose()?;
    let plot = args.plot.as_deref().map(PlotFile::check).transpose()?;
    let setup = args.setup.resolve(Front::Headless)?;
    destination.iter().try_for_each(|destination| destination.check_rule(setup.rule))?;

    let bound = if setup.universe == Universe::Plane { PLANE_BOUND } else { TORUS_BOUND };
    let generations = args.gens.unwrap_or(if args.until_settled { bound } else { 0 });
    let (default_torus, title) = (setup.default_torus, format!("{} under {}", setup.title(), setup.rule));
    let simulation = setup.simulation(Some(generations))?;
    let out: Box<dyn Write> =
        if matches!(destination, Some(Destination::Stdout)) { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
    let mut run = Run {
        args,
        reporter: Reporter::new(args.style, out, &simulation, default_torus),
        end: simulation.generation_after(generations)?,
        named_torus: simulation.universe().torus().filter(|_| !default_torus),
        simulation,
        sitting,
        film: None,
        trace: plot.is_some().then(Trace::default),
        stepping: Duration::ZERO,
    };
    run.prepare(generations)?;
    interrupts::catch()?;
    let stepped = run.step();

    // However the run ended, what it reached is saved, and before a report that nobody may be reading.
    let saved = match destination {
        Some(destination) => Some(destination.save(&mut run.simulation, generations > 0)),
        None => run.save_picture(),
    };
    let plotted = plot.zip(run.trace.take().map(Trace::into_series).filter(|series| !series.marks.is_empty())).map(
        |(plot, series)| {
            let first = run.simulation.start().generation();
            let x_label = if first == 0 { "generation".into() } else { format!("generations after {first}") };
            plot.save(&Chart { title, x_label, y_label: "population", drawn: Drawn::Line, series: vec![series] })
        },
    );
    let reported = if stepped.is_ok() { run.report_last() } else { Ok(()) };
    let generation = run.simulation.generation();
    let interrupted =
        interrupts::count() > 0 && (matches!(stepped, Ok(Outcome::Interrupted)) || matches!(saved, Some(Err(_))));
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
    saved.transpose().and(plotted.transpose()).and(reported).map(|()| ExitCode::SUCCESS)
}

/// Shares no factor with the common periods, or their oscillators would seem to stand still.
fn interval_for(generations: u128, samples: u128) -> u128 {
    let mut interval = generations / samples;
    while [2, 3, 5].into_iter().any(|factor| interval.is_multiple_of(factor)) {
        interval += 1;
    }
    interval
}

#[derive(PartialEq)]
enum Outcome {
    Finished,
    Interrupted,
}

struct Run<'a> {
    args: &'a Args,
    simulation: Simulation,
    /// The generation to reach.
    end: u128,
    named_torus: Option<Torus>,
    reporter: Reporter,
    sitting: Option<Sitting<'a>>,
    film: Option<Film>,
    trace: Option<Trace>,
    stepping: Duration,
}

impl Run<'_> {
    /// Does what should fail, or should not be timed, before a long run.
    fn prepare(&mut self, generations: u128) -> Result<()> {
        if let Some(sitting) = &self.sitting {
            sitting.frame(self.simulation.universe(), sitting.fixed_region(self.named_torus), None)?;
        }
        Ok(self.simulation.engine().prepare(self.args.every.map_or(generations, |every| every.min(generations)))?)
    }

    /// Steps until the end or Ctrl+C, and makes every report but the last.
    fn step(&mut self) -> Result<Outcome> {
        if self.args.until_settled && self.settle()? == Outcome::Interrupted {
            return Ok(Outcome::Interrupted);
        }
        let is_filmed = self.sitting.as_ref().is_some_and(Sitting::is_animated);
        let samples = if is_filmed { Some(FRAMES) } else { self.trace.as_ref().map(|_| MARKS) };
        let generations = self.end - self.simulation.start().generation();
        let interval = self.args.every.or(samples.map(|samples| interval_for(generations, samples)));
        // The search has jumped about, so whatever looks at the way there must go over it again.
        if self.args.until_settled && (interval.is_some() || self.sitting.as_ref().is_some_and(Sitting::shows_changes))
        {
            self.rewind()?;
        }
        let Some(interval) = interval else { return self.walk(u128::MAX, |_, _| Ok(())) };
        if is_filmed && self.begin_film(interval)? == Outcome::Interrupted {
            return Ok(Outcome::Interrupted);
        }
        self.walk(interval, Self::sample)
    }

    fn settle(&mut self) -> Result<Outcome> {
        let (most, began) = (self.end - self.simulation.generation(), Instant::now());
        let progress = Progress::within(most);
        let settled = analysis::settle(&mut self.simulation, most, |generations| progress.reach(generations));
        (self.end, self.stepping) = (self.simulation.generation(), began.elapsed());
        match settled {
            Err(SimulationError::Stopped) => return Ok(Outcome::Interrupted),
            settled => self.reporter.set_settled(settled?),
        }
        Ok(Outcome::Finished)
    }

    fn rewind(&mut self) -> Result<()> {
        self.stepping = Duration::ZERO;
        Ok(self.simulation.reset()?)
    }

    /// Goes to the end, and stops to `look` at the start, every so many generations, and there.
    fn walk(&mut self, interval: u128, mut look: impl FnMut(&mut Self, &Progress) -> Result<()>) -> Result<Outcome> {
        let start = self.simulation.generation();
        let progress = Progress::to(self.end - start);
        // A picture can show births and deaths only if the last generation is stepped alone.
        let last_alone = u128::from(self.sitting.as_ref().is_some_and(Sitting::shows_changes));
        loop {
            look(self, &progress)?;
            let generations = interval.min(self.end - self.simulation.generation());
            if generations == 0 {
                return Ok(Outcome::Finished);
            }
            let (stop, began) = (self.simulation.generation() + generations, Instant::now());
            for leg in [generations - last_alone, last_alone].into_iter().filter(|&leg| leg > 0) {
                let before = (self.simulation.generation() - start) as f64;
                self.simulation.run_while(leg, |done| progress.reach(before + done))?;
            }
            self.stepping += began.elapsed();
            if self.simulation.generation() < stop {
                return Ok(Outcome::Interrupted);
            }
        }
    }

    fn sample(&mut self, progress: &Progress) -> Result<()> {
        let (generation, measurement) = (self.simulation.generation(), self.simulation.measure()?);
        let age = generation - self.simulation.start().generation();
        self.trace.iter_mut().for_each(|trace| trace.add(age as f64, measurement.population as f64));
        self.film.iter_mut().try_for_each(|film| film.shoot(self.simulation.engine()))?;
        if self.args.every.is_some() && generation < self.end {
            progress.aside(|| self.reporter.report(&mut self.simulation, measurement, self.stepping))?;
        }
        Ok(())
    }

    /// All frames show one region. If none is given, a rehearsal finds where the pattern goes.
    fn begin_film(&mut self, interval: u128) -> Result<Outcome> {
        let region = self.sitting.as_ref().and_then(|sitting| sitting.fixed_region(self.named_torus));
        let mut bounds = None;
        if region.is_none() {
            let rehearsal = self.walk(interval, |run, _| {
                bounds = bounds.into_iter().chain(run.simulation.measure_foreground()?.bounds).reduce(Rect::union);
                Ok(())
            })?;
            if rehearsal == Outcome::Interrupted {
                return Ok(rehearsal);
            }
            self.rewind()?;
        }
        if let Some(sitting) = &self.sitting {
            self.film = Some(sitting.begin_film(sitting.frame(self.simulation.universe(), region, bounds)?)?);
        }
        Ok(Outcome::Finished)
    }

    fn save_picture(&mut self) -> Option<Result<()>> {
        let Some(sitting) = self.sitting.as_ref().filter(|sitting| !sitting.is_animated()) else {
            return self.film.take().map(Film::finish);
        };
        let mut save = || {
            let region = sitting.fixed_region(self.named_torus);
            let bounds = if region.is_none() { self.simulation.measure_foreground()?.bounds } else { None };
            let frame = sitting.frame(self.simulation.universe(), region, bounds)?;
            sitting.save_still(frame, self.simulation.engine())
        };
        Some(save())
    }

    fn report_last(&mut self) -> Result<()> {
        let (generation, measurement) = (self.simulation.generation(), self.simulation.measure()?);
        self.reporter.report(&mut self.simulation, measurement, self.stepping)?;
        if generation == self.end {
            self.reporter.conclude()?;
        }
        Ok(())
    }
}
