//! Deciding between *dense* passes, which step every tile, and *tracked* passes, which skip sleeping
//! tiles and flag those that change.
//!
//! Both are always exact, so the decision can rest on old statistics: the length of a recent work
//! list, read back without waiting. While passes are dense, a *probe* of two tracked ones now and
//! then gathers those statistics, which keeps all bookkeeping out of a young soup's kernel.

use super::{
    Skipping,
    kernel::Kernel,
    layout::{Layout, TEXEL_CELLS},
};
use crate::model::{Rect, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pass {
    pub generations: u32,
    /// Which tiles to step and track, or `None` to step all and track none.
    pub wake: Option<Wake>,
    /// After an untracked pass, a pass steps every tile, so its work list tells nothing.
    pub follows_untracked: bool,
}

/// The tiles that wake themselves and their neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wake {
    Changed,
    Occupied,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Sparse,
    /// `passes` counts up to `interval`, and then through the probe.
    Dense {
        passes: u32,
        interval: u32,
    },
}

/// A probe costs about one and a half dense passes extra.
const PROBE_PASSES: u32 = 2;
const SHORTEST_INTERVAL: u32 = 8;
const LONGEST_INTERVAL: u32 = 128;
/// A tile and its neighbours.
const TILES_WOKEN_BY_ONE: u64 = 9;

/// What a tracked pass found.
#[derive(Clone, Copy, Default)]
pub(super) struct PassStats {
    /// The length of its work list.
    pub slots: u64,
    /// The tiles that had live cells before it.
    pub occupied_tiles: u64,
    /// Whether it changed any cell of the torus.
    pub changed_torus: bool,
}

#[derive(Clone)]
pub(super) struct Schedule {
    skipping: Skipping,
    mode: Mode,
    /// The longest work list that beats a dense pass.
    break_even: u64,
    /// The rule and length of the last pass, which is what "changed" refers to.
    last: Option<(Rule, u32)>,
    last_was_tracked: bool,
    /// A number of generations after which the whole torus is known to repeat.
    period: Option<u32>,
    tiles: u64,
    tile_rows: u32,
    /// About the most tiles that a tracked pass could now step.
    tiles_in_use: u64,
}

impl Schedule {
    /// For tracked passes by a streaming kernel.
    pub fn new(layout: &Layout, kernel: &Kernel, skipping: Skipping) -> Self {
        let rows_streamed = |rows: u32| u64::from(rows + 2 * kernel.generations);
        let (mut dense_cost, mut tiles) = (0, 0);
        for grid in layout.slabs.iter().map(|slab| slab.grid) {
            let lanes = u64::from(kernel.groups(grid.columns, grid.rows)) * u64::from(kernel.lanes - 2);
            dense_cost += lanes * rows_streamed(kernel.strip_rows_in(grid.rows));
            tiles += u64::from(grid.tiles());
        }
        Self {
            skipping,
            mode: Mode::Sparse,
            break_even: (dense_cost / rows_streamed(layout.tile_rows)).min(tiles) * 3 / 4,
            last: None,
            last_was_tracked: true,
            period: None,
            tiles,
            tile_rows: layout.tile_rows,
            tiles_in_use: 0,
        }
    }

    pub fn period(&self) -> Option<u32> {
        self.period
    }

    /// About the largest share of the torus that the latest pass, a count or a view could work on.
    pub fn share_in_use(&self) -> f64 {
        self.tiles_in_use.min(self.tiles) as f64 / self.tiles as f64
    }

    pub fn next_is_tracked(&self) -> bool {
        match (self.skipping, self.mode) {
            (Skipping::Never, _) => false,
            (Skipping::Always, _) | (Skipping::Auto, Mode::Sparse) => true,
            (Skipping::Auto, Mode::Dense { passes, interval }) => passes >= interval,
        }
    }

    pub fn next(&mut self, rule: Rule, generations: u32) -> Pass {
        let tracked = self.next_is_tracked();
        if let Mode::Dense { passes, interval } = &mut self.mode {
            *passes += 1;
            if *passes == *interval + PROBE_PASSES {
                (*passes, *interval) = (0, LONGEST_INTERVAL.min(4 * *interval));
            }
        }
        let wake = if self.last.replace((rule, generations)) == Some((rule, generations)) {
            Wake::Changed
        } else if rule.fills_empty_space() {
            Wake::All
        } else {
            Wake::Occupied
        };
        let follows_untracked = !std::mem::replace(&mut self.last_was_tracked, tracked);
        if !tracked || follows_untracked || wake == Wake::All {
            self.expect_every_tile();
        }
        Pass { generations, wake: tracked.then_some(wake), follows_untracked }
    }

    /// Records what a tracked pass found, and returns whether passes may now be slower than they
    /// have been.
    pub fn record_stats(
        &mut self,
        generations: u32,
        PassStats { slots, occupied_tiles, changed_torus }: PassStats,
    ) -> bool {
        if !changed_torus {
            self.period = Some(generations);
        }
        self.tiles_in_use = slots.max(TILES_WOKEN_BY_ONE * occupied_tiles);
        let turns_dense = slots > self.break_even && self.mode == Mode::Sparse;
        if turns_dense {
            self.mode = Mode::Dense { passes: 0, interval: SHORTEST_INTERVAL };
        } else if slots <= self.break_even {
            self.mode = Mode::Sparse;
        }
        turns_dense
    }

    /// For when the cells or the rule have been changed from outside.
    pub fn forget_period(&mut self) {
        self.period = None;
    }

    pub fn expect_empty(&mut self) {
        (self.mode, self.tiles_in_use) = (Mode::Sparse, 0);
        // Two empty textures are not one pass apart under every rule.
        self.last = None;
    }

    pub fn expect_cells_in(&mut self, rect: Rect) {
        // A rectangle may straddle one more tile than it fills, and wakes one on either side.
        let tiles = |cells: u64, in_a_tile: u32| cells / u64::from(in_a_tile) + 4;
        self.tiles_in_use += tiles(rect.width(), TEXEL_CELLS) * tiles(rect.height(), self.tile_rows);
    }

    pub fn expect_every_tile(&mut self) {
        self.tiles_in_use = self.tiles;
    }

    pub fn expect_soup(&mut self) {
        self.mode = Mode::Dense { passes: 0, interval: LONGEST_INTERVAL };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::gpu::testing::any_kernel, model::Torus};

    fn empty() -> Schedule {
        let kernel = any_kernel().sized_for(Torus::DEFAULT, wgpu::DeviceType::DiscreteGpu);
        Schedule::new(&Layout::new(Torus::DEFAULT, &Default::default(), 6, 16).unwrap(), &kernel, Skipping::Auto)
    }

    fn soup() -> Schedule {
        let mut schedule = empty();
        schedule.expect_soup();
        schedule
    }

    fn stats(slots: u64) -> PassStats {
        PassStats { slots, occupied_tiles: slots, changed_torus: true }
    }

    fn tracked_among(schedule: &mut Schedule, passes: usize) -> usize {
        (0..passes).filter(|_| schedule.next(Rule::LIFE, 6).wake.is_some()).count()
    }

    #[test]
    fn a_young_soup_is_seldom_probed() {
        assert_eq!(tracked_among(&mut soup(), 1300), 20);
    }

    #[test]
    fn ash_is_skipped_even_if_its_figures_come_a_pass_late() {
        let (mut schedule, mut late) = (soup(), None);
        for _ in 0..200 {
            let pass = schedule.next(Rule::LIFE, 6);
            let found = pass.wake.filter(|_| !pass.follows_untracked).map(|_| stats(1000));
            if let Some(found) = std::mem::replace(&mut late, found) {
                schedule.record_stats(6, found);
            }
        }
        assert_eq!(tracked_among(&mut schedule, 50), 50);
    }

    #[test]
    fn skipping_follows_the_work_list() {
        let mut schedule = soup();
        assert!(!schedule.record_stats(6, stats(1000)));
        assert_eq!(tracked_among(&mut schedule, 50), 50);
        assert!(schedule.record_stats(6, stats(130_000)));
        assert_eq!(tracked_among(&mut schedule, 50), 4);
        assert_eq!(schedule.period(), None);
    }

    #[test]
    fn sleeping_ash_counts_as_work_that_a_pass_could_have() {
        let mut schedule = empty();
        schedule.expect_cells_in(Rect::centred(3, 3));
        schedule.next(Rule::LIFE, 6);
        assert!(schedule.share_in_use() < 0.001);
        schedule.record_stats(6, PassStats { slots: 10, occupied_tiles: 100_000, changed_torus: true });
        assert_eq!(schedule.share_in_use(), 1.0);
    }
}
