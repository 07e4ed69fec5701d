//! What can go wrong in an engine.

use bytesize::ByteSize;

use super::EngineKind;
use crate::{
    memory::OutOfMemory,
    model::{Rect, Rule, Torus, Universe},
};

/// What an engine's calls return.
pub type Result<T, E = EngineError> = std::result::Result<T, E>;

/// Why an engine could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// There is no GPU, nor a software stand-in for one.
    #[error(
        "no GPU adapter was found; install your card's Vulkan driver, or software Vulkan \
         (Debian: apt-get install mesa-vulkan-drivers libvulkan1)"
    )]
    NoAdapter,
    /// The torus does not fit in the machine's memory.
    #[error("a {torus} torus is too large: {shortage}; choose a smaller size")]
    Memory {
        /// The size that was asked for.
        torus: Torus,
        /// What it needs, and what there is.
        shortage: OutOfMemory,
    },
    /// The system refused memory that it seemed to have.
    #[error("cannot get memory for a {torus} torus: {error}; choose a smaller size")]
    Allocation {
        /// The size that was asked for.
        torus: Torus,
        /// What the system said.
        error: std::io::Error,
    },
    /// The torus does not fit in the device's memory.
    #[error("a {torus} torus is too large: it needs {} of memory, which {adapter} does not have free; choose a smaller size", ByteSize(*.needed))]
    DeviceMemory {
        /// The size that was asked for.
        torus: Torus,
        /// In bytes.
        needed: u64,
        /// The device's name.
        adapter: String,
    },
    /// A rectangle that was asked for does not fit in the machine's memory.
    #[error("too many cells to copy out: {0}")]
    TooMuchToRead(OutOfMemory),
    /// Not even a few rows of the torus fit in one of the device's textures.
    #[error("the rows of a {0} torus are too long for this device; make it narrower")]
    TooWide(Torus),
    /// A rectangle is not all on the torus.
    #[error("the {}x{} cells at ({}, {}) do not lie on a {torus} torus", .rect.width(), .rect.height(), .rect.left, .rect.top)]
    Outside {
        /// The cells that were asked for.
        rect: Rect,
        /// The engine's size.
        torus: Torus,
    },
    /// The engine has no such universe.
    #[error("the {kind} engine cannot run on {}", if .universe.is_bounded() { "a torus" } else { "the plane" })]
    WrongUniverse {
        /// The engine that was named.
        kind: EngineKind,
        /// The universe that was asked for.
        universe: Universe,
    },
    /// A B0 rule was asked for on the plane.
    #[error("{0} brings empty space to life, which on the plane is infinitely many cells; run it on a torus")]
    FillsThePlane(Rule),
    /// Cells on a live background were put on the plane.
    #[error("the space round this pattern is alive, which on the plane is infinitely many cells; run it on a torus")]
    LiveBackground,
    /// Cells have states that the rule does not.
    #[error("this pattern has more than two states, and its rule does not")]
    TooManyStates,
    /// A cell would be further from the origin than [`Universe::REACH`].
    #[error("the pattern would reach more than 3 x 2^61 cells from the origin, which is as far as coordinates go")]
    OutOfReach,
    /// HashLife cannot go on within its cap, in bytes.
    #[error("this pattern needs more than the {} of memory that it may use", ByteSize(*.0))]
    MemoryCap(u64),
    /// The system would not give HashLife its cap, in bytes.
    #[error("the system refused {} of memory", ByteSize(*.0))]
    MemoryRefused(u64),
    /// A setting of the GPU kernel is out of range.
    #[error("{0}")]
    Tuning(&'static str),
    /// The device or its driver failed.
    #[error("the GPU failed: {0}")]
    Device(String),
    /// The device reported work as finished that it had not done.
    #[error("the GPU failed: {adapter} did not do the work that it was given")]
    WorkNotDone {
        /// The device's name.
        adapter: String,
    },
    /// A kernel did not pass its check on the device.
    #[error("the GPU failed: on {adapter}, the cells differ from the reference engine's with this kernel: {kernel}")]
    WrongCells {
        /// The device's name.
        adapter: String,
        /// The kernel's description.
        kernel: String,
    },
}

impl EngineError {
    /// Whether the GPU is at fault, so that its cells are lost and another engine could do the job.
    pub fn is_gpu_failure(&self) -> bool {
        matches!(self, Self::Device(_) | Self::WorkNotDone { .. } | Self::WrongCells { .. })
    }
}

/// Checks that a rectangle lies on the torus, and counts it from the torus's top-left cell.
pub(super) fn on_grid(torus: Torus, rect: Rect) -> Result<Rect> {
    if torus.rect().contains(rect) {
        Ok(rect.relative_to(torus.rect()))
    } else {
        Err(EngineError::Outside { rect, torus })
    }
}

/// Fails if no engine could run a rule in a universe.
pub fn check_rule(rule: Rule, universe: Universe) -> Result<()> {
    if rule.fills_empty_space() && !universe.is_bounded() { Err(EngineError::FillsThePlane(rule)) } else { Ok(()) }
}
