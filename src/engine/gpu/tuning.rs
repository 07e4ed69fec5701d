//! The step kernel's settings. They change its speed, and never its results.

use std::sync::Arc;

use crate::engine::{EngineError, Result};

/// The longest pass that step.wgsl has stages for.
pub(super) const MOST_GENERATIONS: u32 = 8;
/// The lowest tile. It is no lower than a pass can reach, nor than a piece of a view.
pub(super) const LOWEST_TILE: u32 = 16;

/// Settings for [`GpuEngine::tuned`](super::GpuEngine::tuned).
#[derive(Clone, Debug)]
pub struct Tuning {
    /// Generations in a pass. Tiles sleep when their period divides it.
    pub pass_generations: u32,
    /// Invocations in a workgroup.
    pub lanes: u32,
    /// Rows that a lane streams down in a dense pass, or `None` to go by the grid's size.
    pub strip_rows: Option<u32>,
    /// Rows in a tile, the unit that sleeps.
    pub tile_rows: u32,
    /// When to skip sleeping tiles.
    pub skipping: Skipping,
    /// Whether a large torus is cut into slabs that a frame can wait for, at some cost in speed.
    pub short_dispatches: bool,
    /// WGSL to take the place of `shaders/life.wgsl`.
    pub circuit: Option<Arc<str>>,
}

/// When an engine skips the tiles that cannot have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipping {
    /// When that is faster.
    Auto,
    /// Even when it is slower.
    Always,
    /// Never, so that a rate is that of the kernel alone.
    Never,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            pass_generations: 6,
            lanes: 32,
            strip_rows: None,
            tile_rows: LOWEST_TILE,
            skipping: Skipping::Auto,
            short_dispatches: false,
            circuit: None,
        }
    }
}

impl Tuning {
    pub(super) fn validate(&self) -> Result<()> {
        let even_from = |least, rows: u32| rows.is_multiple_of(2) && (least..=4096).contains(&rows);
        let checks = [
            ((1..=MOST_GENERATIONS).contains(&self.pass_generations), "a pass is 1 to 8 generations"),
            ([4, 8, 16, 32, 64, 128].contains(&self.lanes), "lanes are a power of two from 4 to 128"),
            (self.strip_rows.is_none_or(|rows| even_from(2, rows)), "a strip is an even number of rows from 2 to 4096"),
            (even_from(LOWEST_TILE, self.tile_rows), "a tile is an even number of rows from 16 to 4096"),
        ];
        checks.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(EngineError::Tuning(rule)))
    }

    /// High strips waste less on warming up, and low ones give a small grid enough workgroups.
    pub(super) fn strip_rows(&self, columns: u32, rows: u32, device: wgpu::DeviceType) -> u32 {
        // For as many cells as a square of 2^10 to 2^18. The even powers are the best on an H100.
        const BY_SIZE: [u32; 9] = [2, 8, 16, 24, 32, 96, 256, 512, 1024];
        self.strip_rows.unwrap_or_else(|| {
            let side_log2 = (128.0 * f64::from(columns) * f64::from(rows)).log2() / 2.0;
            // Anything less than a card of its own is filled by a far smaller grid.
            let head_start = if device == wgpu::DeviceType::DiscreteGpu { 0 } else { 3 };
            let wanted = BY_SIZE[(side_log2.round() as usize + head_start).clamp(10, 18) - 10];
            // Evened out, so that the last strip is not mostly idle.
            rows.div_ceil(rows.div_ceil(wanted)).next_multiple_of(2)
        })
    }
}
