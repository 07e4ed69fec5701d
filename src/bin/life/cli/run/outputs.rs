//! All that a run writes, apart from its reports.

use std::{
    cell::RefCell,
    io::{self, Write},
    path::Path,
    rc::Rc,
    time::Duration,
};

use anyhow::{Result, ensure};
use toruslife::{Simulation, model::Rule};

use super::{
    Args,
    destination::{self, PatternFile, STANDARD_OUTPUT},
    keeper::Keeper,
};
use crate::cli::{checkpoint_times::CheckpointTimes, pictures::Sitting, plots::PlotFile, result_file::Stage};

pub struct Outputs<'a> {
    pub picture: Option<Sitting<'a>>,
    pub plot: Option<PlotFile>,
    /// Whether `-o` is standard output.
    pub is_piped: bool,
    /// The pattern's file, until the keeper takes it.
    pattern: Option<PatternFile>,
    /// The simulation has it too, and calls it between steps.
    keeper: Option<Rc<RefCell<Keeper>>>,
}

impl<'a> Outputs<'a> {
    /// Makes sure that all can be written, before anything is read or run.
    pub fn check(args: &'a Args) -> Result<Self> {
        let picture = args.output.as_deref().map(|path| Sitting::of(&args.picture, path)).transpose()?.flatten();
        let path = args.output.as_deref().filter(|&path| path != Path::new(STANDARD_OUTPUT));
        let pattern = path.filter(|_| picture.is_none()).map(PatternFile::check).transpose()?;
        let plot = args.plot.as_deref().map(PlotFile::check).transpose()?;
        ensure!(
            !plot.as_ref().zip(path).is_some_and(|(plot, path)| plot.is_at(path)),
            "-o and --plot name the same file"
        );
        Ok(Self { picture, plot, is_piped: args.output.is_some() && path.is_none(), pattern, keeper: None })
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
        let keeper = Keeper::new(path, self.pattern.take(), args.setup.start(), times, simulation.generation());
        let keeper = self.keeper.insert(Rc::new(RefCell::new(keeper))).clone();
        simulation.between_steps(move |simulation| keeper.borrow_mut().checkpoint_if_due(simulation));
    }

    pub fn time_in_checkpoints(&self) -> Duration {
        self.keeper.as_ref().map_or(Duration::ZERO, |keeper| keeper.borrow().time_spent())
    }

    /// Saves the cells, if `-o` asks for those, and returns the generation that has been kept.
    pub fn save_cells(&mut self, simulation: &mut Simulation, stage: Stage) -> Result<u128> {
        if self.is_piped {
            destination::save_to_standard_output(simulation)?;
        }
        self.keeper
            .as_ref()
            .map_or(Ok(simulation.generation()), |keeper| keeper.borrow_mut().conclude(simulation, stage))
    }

    /// For when the run has finished, and its result has been saved.
    pub fn remove_checkpoint(&mut self) {
        if let Some(keeper) = &self.keeper {
            keeper.borrow_mut().remove_side_file();
        }
    }
}
