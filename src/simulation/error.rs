//! What can go wrong in a simulation.

use std::io;

use crate::{
    engine::EngineError,
    format::Unsuitable,
    model::{Rect, Rule, Torus},
};

pub(crate) type Result<T> = std::result::Result<T, SimulationError>;

/// Why a simulation could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SimulationError {
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// Writing failed.
    #[error("writing failed")]
    Io(#[from] io::Error),
    /// The start is larger than the torus.
    #[error("the pattern is {}x{} cells and does not fit on a {torus} torus", .extent.width(), .extent.height())]
    DoesNotFit {
        /// The start's cells.
        extent: Rect,
        /// The engine's size.
        torus: Torus,
    },
    /// The start is larger than the torus that its own file names.
    #[error(
        "the pattern is {}x{} cells and does not fit on a {torus} torus, its file's own; \
         clipping it, as Golly does, would lose {} of its cells",
        .extent.width(), .extent.height(), .outside.map_or("some".into(), |cells| cells.to_string())
    )]
    LargerThanItsTorus {
        /// The start's cells.
        extent: Rect,
        /// The file's torus.
        torus: Torus,
        /// How many cells lie outside that, unless they would take long to count.
        outside: Option<u128>,
    },
    /// A soup was to fill its universe, and that is the plane.
    #[error("a soup on the plane needs a size")]
    EndlessSoup,
    /// The format that was asked for will not do.
    #[error(transparent)]
    Unsuitable(#[from] Unsuitable),
    /// A census was asked for under a B0 rule.
    #[error("{0} brings empty space to life, so its soups leave no separate objects to count")]
    NoAsh(Rule),
    /// The caller asked for an analysis to stop.
    #[error("interrupted")]
    Stopped,
    /// The generation cannot be counted.
    #[error("the generation would pass 2^128 - 1, the last that can be counted")]
    EndOfTime,
}

impl SimulationError {
    /// Whether the GPU is at fault, so that its cells are lost and another engine could do the job.
    pub fn is_gpu_failure(&self) -> bool {
        matches!(self, Self::Engine(error) if error.is_gpu_failure())
    }
}
