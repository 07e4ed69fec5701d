//! Where `-o` saves a run's cells.

use std::{io, path::Path};

use anyhow::{Context, Result, anyhow, bail};
use toruslife::{
    Simulation, SimulationError,
    format::{FileKind, Format, Unsuitable},
    model::Rule,
};

use crate::{
    cli::{
        interrupts::Interruptible,
        result_file::{Completion, ResultFile},
    },
    paths::cannot_write,
};

pub const STANDARD_OUTPUT: &str = "-";

pub fn save_to_standard_output(simulation: &mut Simulation) -> Result<()> {
    Ok(simulation.save(Interruptible(io::stdout().lock()), Format::Rle)?)
}

pub struct PatternFile {
    pub file: ResultFile,
    kind: FileKind,
}

/// Whether a save failed because the pattern is too large for its format.
pub fn is_too_large_for_format(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(SimulationError::Unsuitable(Unsuitable::Size { .. })))
}

impl PatternFile {
    pub fn check(path: &Path) -> Result<Self> {
        let kind = FileKind::of(path).map_err(|error| anyhow!("{error}; or with .png or .gif for a picture"));
        Ok(Self { kind: kind.with_context(|| cannot_write(path))?, file: ResultFile::check(path)? })
    }

    pub fn check_rule(&self, rule: Rule) -> Result<()> {
        self.kind.format.check_rule(rule).with_context(|| cannot_write(self.file.path()))
    }

    /// Whether a run can carry on from it.
    pub fn holds_a_run(&self) -> bool {
        self.kind.format.holds_a_run()
    }

    pub fn save(&mut self, simulation: &mut Simulation, completion: Completion) -> Result<()> {
        let kind = self.kind;
        self.file
            .save(completion, |out| Ok(kind.write(out, |out, format| simulation.save(Interruptible(out), format))?))
    }

    /// Like [`save`](Self::save), but generations that have outgrown the format are kept as macrocell beside it.
    pub fn save_or_keep(&mut self, simulation: &mut Simulation, completion: Completion) -> Result<()> {
        match self.save(simulation, completion) {
            Err(error)
                if is_too_large_for_format(&error) && simulation.generation() > simulation.start().generation() =>
            {
                let mut names = (1..).map(|number| self.file.path().with_added_extension(format!("{number}.mc")));
                let spare = names.find(|name| !name.exists()).unwrap_or_default();
                Self::check(&spare)?.save(simulation, completion)?;
                bail!("{error:#}; the result is kept in {}", spare.display())
            }
            outcome => outcome,
        }
    }
}
