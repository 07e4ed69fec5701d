//! A GPU engine's settings. They change its speed, and never its results.

use std::{path::PathBuf, time::Duration};

use super::kernel::Kernel;
use crate::{
    engine::{EngineError, Result, Skipping},
    platform,
};

/// The fewest rows in a tile. They cover the reach of a tracked pass, and the height of a piece of a view.
pub(super) const LOWEST_TILE: u32 = 16;

/// Settings for [`GpuEngine::with_options`](super::GpuEngine::with_options).
#[derive(Clone, Debug)]
pub struct Options {
    /// The kernel to use, or `None` to find the fastest while running.
    pub kernel: Option<Kernel>,
    /// The share of the running time that trying other kernels may take.
    pub tuning_share: f64,
    /// Where to remember the fastest kernels from one process to the next.
    pub cache_folder: Option<PathBuf>,
    /// However small the budget, a pass is not cut into pieces shorter than this.
    pub shortest_submission: Duration,
    /// Rows in a tile, the unit that sleeps.
    pub tile_rows: u32,
    /// When to skip sleeping tiles.
    pub skipping: Skipping,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            kernel: None,
            tuning_share: 0.05,
            cache_folder: platform::cache_folder(),
            shortest_submission: Duration::from_millis(2),
            tile_rows: LOWEST_TILE,
            skipping: Skipping::Auto,
        }
    }
}

impl Options {
    pub(super) fn validate(&self) -> Result<()> {
        if !self.tile_rows.is_multiple_of(2) || !(LOWEST_TILE..=4096).contains(&self.tile_rows) {
            return Err(EngineError::Tuning("a tile is an even number of rows from 16 to 4096"));
        }
        self.kernel.as_ref().map_or(Ok(()), Kernel::validate)
    }
}
