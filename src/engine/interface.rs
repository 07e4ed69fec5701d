//! What every engine does.

use std::time::Duration;

use super::{CellSource, Change, Description, Result};

/// How long a step may keep its caller waiting, when the caller has nothing else to do.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// A universe of cells under a rule. A new one is empty.
///
/// Calls take effect in the order in which they are made, though a device may still be working
/// when they return.
pub trait Engine: CellSource + Send {
    /// Which engine this is, and what it runs on. Either may change during a run.
    fn description(&self) -> Description;

    /// Changes the rule or the cells.
    fn apply(&mut self, change: &Change) -> Result<()>;

    /// Does as many of `generations` as fit in about `budget`, without waiting for a device.
    fn advance(&mut self, generations: u128, budget: Duration) -> Result<Advance>;

    /// What to ask [`advance`](Self::advance) for next, in a run of so many generations.
    fn step_lengths(&self, run: u128) -> StepLengths;

    /// Blocks until the device has got this far.
    fn wait(&mut self, _until: Until) -> Result<()> {
        Ok(())
    }
}

/// What came of [`Engine::advance`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub enum Advance {
    /// So many generations were done: at least one, if any were asked for.
    Done(u128),
    /// The time ran out in the middle of a step. Asking for the same again carries it on.
    Working {
        /// Roughly how much of what was asked for is done, from 0 to 1.
        share: f64,
    },
    /// A device has enough to do already, or is compiling a shader. Ask again a little later.
    DeviceBusy,
}

impl Advance {
    /// How many generations were done.
    pub fn generations(self) -> u128 {
        match self {
            Self::Done(generations) => generations,
            Self::Working { .. } | Self::DeviceBusy => 0,
        }
    }

    /// How much is done of a step that is not over.
    pub fn share_of_next_step(self) -> f64 {
        match self {
            Self::Working { share } => share,
            Self::Done(_) | Self::DeviceBusy => 0.0,
        }
    }
}

/// The numbers of generations that suit an engine. Any others give the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepLengths {
    /// Multiples of this are the quickest, since it does so many at once.
    pub pass: u128,
    /// A longer step might lose too much if it were stopped.
    pub longest: u128,
}

impl StepLengths {
    /// For an engine that can stop after any pass.
    pub fn in_passes_of(pass: u128) -> Self {
        Self { pass, longest: u128::MAX }
    }
}

/// How far [`Engine::wait`] waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// Until [`Engine::advance`] would take more work.
    Ready,
    /// Until all work is done.
    Finished,
    /// Until all work is done, and the shaders for a run of so many generations are compiled, so
    /// that neither is timed with the run.
    Prepared(u128),
}

/// Does all of `generations`, and waits until the device has.
pub fn run(engine: &mut dyn Engine, mut generations: u128) -> Result<()> {
    while generations > 0 {
        engine.wait(Until::Ready)?;
        generations -= engine.advance(generations, LONGEST_WAIT)?.generations();
    }
    engine.wait(Until::Finished)
}
