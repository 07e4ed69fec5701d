//! A CPU engine's settings. They change its speed, and never its results.

use crate::engine::Skipping;

/// Settings for [`CpuEngine::with_options`](super::CpuEngine::with_options).
#[derive(Clone, Copy, Debug, Default)]
pub struct CpuOptions {
    /// When to skip sleeping tiles.
    pub skipping: Skipping,
    /// Which vector instructions to use.
    pub instructions: Instructions,
}

/// A choice of vector instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Instructions {
    /// The widest that this processor has.
    #[default]
    Widest,
    /// Those that every processor of its architecture has.
    Baseline,
}
