//! `life run`

mod args;
mod checkpointer;
mod destination;
mod outputs;
mod runner;
mod sampling;

use std::process::ExitCode;

use anyhow::{Result, ensure};

pub use self::args::Args;
use self::{
    outputs::Outputs,
    runner::{Outcome, Run},
};
use super::{interrupts, messages::print_message, report::Reporter, result_file::Completion};
use crate::{
    causes::explained,
    setup::{self, FrontEnd, NamedSetup},
};

/// How a run ended, once its results have been saved.
enum Ending {
    Finished,
    Interrupted,
    Failed(anyhow::Error),
}

pub fn main(args: &Args) -> Result<ExitCode> {
    let (mut run, title) = prepare(args)?;
    interrupts::catch()?;
    let stepped = run.step();

    // However the run ended, what it reached is saved, and before a report that nobody may be reading.
    let completion =
        if matches!(stepped, Ok(Outcome::Finished)) { Completion::Finished } else { Completion::Unfinished };
    let saved = run.save(completion);
    let plotted = run.plot(title, completion);
    let reported = if stepped.is_ok() { run.report_last() } else { Ok(()) };

    let (cause, status) = match Ending::of(stepped, saved.is_ok()) {
        Ending::Finished => return saved.and(plotted).and(reported).map(|()| ExitCode::SUCCESS),
        Ending::Failed(error) if args.output.is_none() => return Err(error),
        Ending::Failed(error) => (format!("{}; stopped", explained(&error)), ExitCode::FAILURE),
        Ending::Interrupted => ("interrupted".into(), interrupts::exit_code()),
    };
    let generation = run.simulation.generation();
    let remark = if args.output.is_some() { remark_on_save(saved, generation) } else { String::new() };
    print_message(&format!("{cause} at generation {generation}{remark}"));
    plotted.map(|()| status)
}

/// Checks all that can be checked, and returns the run with a title for its plot.
fn prepare(args: &Args) -> Result<(Run<'_>, String)> {
    ensure!(args.setup.has_start(), "nothing to run; name a pattern or a file, or give --soup DENSITY");
    let mut outputs = Outputs::check(args)?;
    let NamedSetup { setup, name, .. } = args.setup.resolve(FrontEnd::Headless)?;
    outputs.check_rule(setup.rule)?;
    let (generations, is_default_torus) = (args.generations(&setup)?, setup.is_default_torus);
    let title = format!("{} under {}", setup::title(&setup.start, &name), setup.rule);
    let mut simulation = setup.simulation(Some(generations))?;
    outputs.begin_checkpoints(args, &mut simulation);

    let reporter = Reporter::new(args.style, outputs.place_for_reports(), &simulation, is_default_torus);
    Ok((Run::new(args, simulation, generations, is_default_torus, reporter, outputs)?, title))
}

impl Ending {
    fn of(stepped: Result<Outcome>, was_saved: bool) -> Self {
        match stepped {
            // A second Ctrl+C fails the save, and a terminal that has hung up fails the reports.
            Ok(Outcome::Finished) if was_saved || !interrupts::received() => Self::Finished,
            Err(error) if !interrupts::received() => Self::Failed(error),
            _ => Self::Interrupted,
        }
    }
}

/// What to say of the generation that was saved, if any was, after a run has stopped at `reached`.
fn remark_on_save(saved: Result<Option<u128>>, reached: u128) -> String {
    match saved {
        Ok(None) => ", so nothing was saved".into(),
        Ok(Some(generation)) if generation == reached => ", which was saved".into(),
        Ok(Some(generation)) => format!("; generation {generation} was saved"),
        Err(error) => format!("; {}", explained(&error)),
    }
}
