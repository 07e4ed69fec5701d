//! All that a run writes, apart from its reports.

use std::{
    io::{self, Write},
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::{Result, ensure};
use toruslife::{Simulation, model::Rule};

use super::{
    Args,
    checkpointer::Checkpointer,
    destination::{self, PatternFile, STANDARD_OUTPUT},
};
use crate::cli::{
    checkpoint_times::CheckpointTimes, pictures::PictureOutput, plots::PlotFile, result_file::Completion,
};

pub struct Outputs<'a> {
    pub picture: Option<PictureOutput<'a>>,
    pub plot: Option<PlotFile>,
    /// Whether `-o` is standard output.
    pub is_piped: bool,
    /// The pattern's file, until the checkpointer takes it.
    pattern: Option<PatternFile>,
    /// Shared with the simulation, which calls it between steps.
    checkpointer: Option<Arc<Mutex<Checkpointer>>>,
}

fn locked(checkpointer: &Mutex<Checkpointer>) -> MutexGuard<'_, Checkpointer> {
    checkpointer.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Outputs<'a> {
    /// Makes sure that all can be written, before anything is read or run.
    pub fn check(args: &'a Args) -> Result<Self> {
        let picture = args.output.as_deref().map(|path| PictureOutput::of(&args.picture, path)).transpose()?.flatten();
        let path = args.output.as_deref().filter(|&path| path != Path::new(STANDARD_OUTPUT));
        let pattern = path.filter(|_| picture.is_none()).map(PatternFile::check).transpose()?;
        let plot = args.plot.as_deref().map(PlotFile::check).transpose()?;
        ensure!(
            !plot.as_ref().zip(path).is_some_and(|(plot, path)| plot.is_at(path)),
            "-o and --plot name the same file"
        );
        Ok(Self { picture, plot, is_piped: args.output.is_some() && path.is_none(), pattern, checkpointer: None })
    }

    pub fn check_rule(&self, rule: Rule) -> Result<()> {
        self.pattern.as_ref().map_or(Ok(()), |pattern| pattern.check_rule(rule))
    }

    pub fn place_for_reports(&self) -> Box<dyn Write> {
        if self.is_piped { Box::new(io::stderr()) } else { Box::new(io::stdout()) }
    }

    pub fn begin_checkpoints(&mut self, args: &Args, simulation: &mut Simulation) {
        let Some(path) = args.output.as_deref().filter(|_| !self.is_piped) else { return };
        let times = CheckpointTimes::start(&args.checkpoints);
        let checkpointer =
            Checkpointer::new(path, self.pattern.take(), args.setup.start(), times, simulation.generation());
        let checkpointer = self.checkpointer.insert(Arc::new(Mutex::new(checkpointer))).clone();
        simulation.between_steps(move |simulation| locked(&checkpointer).checkpoint_if_due(simulation));
    }

    pub fn time_in_checkpoints(&self) -> Duration {
        self.checkpointer.as_ref().map_or(Duration::ZERO, |checkpointer| locked(checkpointer).time_spent())
    }

    /// Saves the cells, if `-o` asks for those, and returns the generation that has been kept.
    pub fn save_cells(&mut self, simulation: &mut Simulation, completion: Completion) -> Result<u128> {
        if self.is_piped {
            destination::save_to_standard_output(simulation)?;
        }
        self.checkpointer
            .as_ref()
            .map_or(Ok(simulation.generation()), |checkpointer| locked(checkpointer).conclude(simulation, completion))
    }

    /// For when the run has finished, and its result has been saved.
    pub fn remove_checkpoint(&mut self) {
        if let Some(checkpointer) = &self.checkpointer {
            locked(checkpointer).remove_side_file();
        }
    }
}
