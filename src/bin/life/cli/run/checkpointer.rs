//! Saving a run's cells, on the way and at the end.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::Result;
use toruslife::{Simulation, model::Universe};

use super::destination::{PatternFile, is_too_large_for_format};
use crate::cli::{checkpoint_times::CheckpointTimes, messages::print_message, result_file::Completion};

/// With more cells than this to each live one, a torus is smaller as RLE than as a bitmap.
const SPARSE: u128 = 50;

pub struct Checkpointer {
    /// What `-o` names.
    path: PathBuf,
    /// `None` if `-o` names a picture.
    output: Option<PatternFile>,
    /// The file for checkpoints, where a run could not carry on from the output.
    side_file: Option<PatternFile>,
    start: Option<PathBuf>,
    times: CheckpointTimes,
    /// The generation of the latest checkpoint, or else of the start. A search may go back before it.
    kept_generation: u128,
}

impl Checkpointer {
    pub fn new(
        path: &Path,
        mut output: Option<PatternFile>,
        start: Option<&Path>,
        times: CheckpointTimes,
        generation: u128,
    ) -> Self {
        if let Some((output, start)) = output.as_mut().zip(start) {
            output.file.note_start(start);
        }
        Self {
            path: path.into(),
            output,
            side_file: None,
            start: start.map(Into::into),
            times,
            kept_generation: generation,
        }
    }

    pub fn time_spent(&self) -> Duration {
        self.times.spent()
    }

    pub fn checkpoint_if_due(&mut self, simulation: &mut Simulation) {
        if self.times.is_due() && simulation.generation() > self.kept_generation {
            let began = Instant::now();
            let outcome = self.checkpoint(simulation);
            self.times.record(began, outcome);
        }
    }

    /// Saves a run that will go no further, and returns the generation that the output then holds.
    pub fn conclude(&mut self, simulation: &mut Simulation, completion: Completion) -> Result<u128> {
        let is_new = simulation.generation() > self.kept_generation;
        if completion == Completion::Unfinished && self.side_file.is_none() && !is_new {
            return Ok(self.kept_generation);
        }
        let saved = self.output.as_mut().map_or(Ok(()), |output| output.save_or_keep(simulation, completion));
        let is_over = completion == Completion::Finished && saved.is_ok();
        if self.side_file.is_some() && is_new && !is_over {
            return saved.and(self.checkpoint(simulation)).map(|()| simulation.generation());
        }
        saved.map(|()| simulation.generation())
    }

    /// For when the run has finished, and all that it was for has been saved.
    pub fn remove_side_file(&mut self) {
        if let Some(side_file) = self.side_file.take() {
            side_file.file.remove();
        }
    }

    fn checkpoint(&mut self, simulation: &mut Simulation) -> Result<()> {
        let output = self.output.as_mut().filter(|output| output.holds_a_run() && self.side_file.is_none());
        match output.map(|output| output.save(simulation, Completion::Unfinished)) {
            Some(Err(error)) if is_too_large_for_format(&error) => self.save_side_file(simulation)?,
            Some(outcome) => outcome?,
            None => self.save_side_file(simulation)?,
        }
        self.kept_generation = simulation.generation();
        Ok(())
    }

    fn save_side_file(&mut self, simulation: &mut Simulation) -> Result<()> {
        if let Some(side_file) = &mut self.side_file {
            return side_file.save(simulation, Completion::Unfinished);
        }
        let extension = match simulation.universe() {
            Universe::Plane => "checkpoint.mc",
            torus if torus.rect().area() > SPARSE * simulation.measure()?.population => "checkpoint.rle",
            _ => "checkpoint.pbm",
        };
        let mut side_file = PatternFile::check(&self.path.with_added_extension(extension))?;
        if let Some(start) = &self.start {
            side_file.file.note_start(start);
        }
        side_file.save(simulation, Completion::Unfinished)?;
        let (path, side_path) = (self.path.display(), side_file.file.path().display());
        print_message(&format!("a run cannot carry on from {path}, so its checkpoints go to {side_path}"));
        self.side_file = Some(side_file);
        Ok(())
    }
}
