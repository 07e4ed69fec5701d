//! Where `-o` saves a run.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use toruslife::{
    Simulation, SimulationError,
    format::{FileKind, Format, Output, Unsuitable},
    model::Rule,
};

use super::interrupts::Interruptible;

pub enum Destination {
    Stdout,
    File(PathBuf, FileKind, Output),
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Destination {
    pub fn check(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        let file = || {
            let kind = FileKind::of(path)
                .map_err(|error| io::Error::other(format!("{error}; or with .png or .gif for a picture")))?;
            io::Result::Ok(Self::File(path.into(), kind, Output::check(path)?))
        };
        file().with_context(|| cannot_write(path))
    }

    pub fn check_rule(&self, rule: Rule) -> Result<()> {
        let Self::File(path, kind, _) = self else { return Ok(()) };
        kind.format.check_rule(rule).with_context(|| cannot_write(path))
    }

    /// Saves. If `stepped` generations have outgrown the format, they are kept as macrocell beside it.
    pub fn save(&self, simulation: &mut Simulation, stepped: bool) -> Result<()> {
        let Self::File(path, kind, output) = self else {
            return Ok(simulation.save(Interruptible(io::stdout().lock()), Format::Rle)?);
        };
        match output.save(|out| kind.write(out, |out, format| simulation.save(Interruptible(out), format))) {
            Err(SimulationError::Unsuitable(refusal @ Unsuitable::Size { .. })) if stepped => {
                let mut names = (1..).map(|number| path.with_added_extension(format!("{number}.mc")));
                let spare = names.find(|name| !name.exists()).unwrap_or_default();
                Self::check(&spare)?.save(simulation, false)?;
                bail!("{}: {refusal}; the result is kept in {}", cannot_write(path), spare.display())
            }
            outcome => outcome.with_context(|| cannot_write(path)),
        }
    }
}
