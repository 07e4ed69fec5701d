//! Deciding between dense passes and passes that skip sleeping tiles.
//!
//! Both are always exact, so the decision can rest on old news: the length of a recent work list,
//! read back without waiting. While passes are dense, a probe of two tracked ones now and then
//! brings that news, which keeps all bookkeeping out of a young soup's kernel.

use super::{
    layout::Layout,
    tuning::{Skipping, Tuning},
};
use crate::model::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pass {
    pub generations: u32,
    /// Which tiles to step and track, or `None` to step all and track none.
    pub wake: Option<Wake>,
    /// Whether it follows an untracked pass. Then it steps every tile, and its work list is no news.
    pub is_blind: bool,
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

/// What a tracked pass found.
#[derive(Clone, Copy, Default)]
pub(super) struct News {
    /// The length of its work list.
    pub slots: u64,
    /// Whether it changed any cell of the torus.
    pub stirred: bool,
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
}

impl Schedule {
    pub fn new(layout: &Layout, tuning: &Tuning) -> Self {
        let streamed = |rows: u32| u64::from(rows + 2 * tuning.pass_generations);
        let dense: u64 =
            layout.slabs.iter().map(|slab| u64::from(slab.grid.dense_slots()) * streamed(slab.grid.strip_rows)).sum();
        let tracked_whole: u64 = layout.slabs.iter().map(|slab| u64::from(slab.grid.tiles())).sum();
        let break_even = (dense / streamed(tuning.tile_rows)).min(tracked_whole) * 3 / 4;
        Self {
            skipping: tuning.skipping,
            mode: Mode::Sparse,
            break_even,
            last: None,
            last_was_tracked: true,
            period: None,
        }
    }

    pub fn period(&self) -> Option<u32> {
        self.period
    }

    pub fn next(&mut self, rule: Rule, generations: u32) -> Pass {
        let tracked = match (self.skipping, &mut self.mode) {
            (Skipping::Never, _) => false,
            (Skipping::Always, _) | (Skipping::Auto, Mode::Sparse) => true,
            (Skipping::Auto, Mode::Dense { passes, interval }) => {
                *passes += 1;
                let probing = *passes > *interval;
                if *passes == *interval + PROBE_PASSES {
                    (*passes, *interval) = (0, LONGEST_INTERVAL.min(4 * *interval));
                }
                probing
            }
        };
        let wake = if self.last.replace((rule, generations)) == Some((rule, generations)) {
            Wake::Changed
        } else if rule.fills_empty_space() {
            Wake::All
        } else {
            Wake::Occupied
        };
        Pass {
            generations,
            wake: tracked.then_some(wake),
            is_blind: !std::mem::replace(&mut self.last_was_tracked, tracked),
        }
    }

    /// Takes in the news of a tracked pass, and says whether passes may now be
    /// slower than they have been.
    pub fn learn(&mut self, generations: u32, News { slots, stirred }: News) -> bool {
        if !stirred {
            self.period = Some(generations);
        }
        let turns_dense = slots > self.break_even && self.mode == Mode::Sparse;
        if turns_dense {
            self.mode = Mode::Dense { passes: 0, interval: SHORTEST_INTERVAL };
        } else if slots <= self.break_even {
            self.mode = Mode::Sparse;
        }
        turns_dense
    }

    /// Cells or the rule have been changed from outside.
    pub fn disturb(&mut self) {
        self.period = None;
    }

    pub fn expect_empty(&mut self) {
        self.mode = Mode::Sparse;
        // Two empty textures are not one pass apart under every rule.
        self.last = None;
    }

    pub fn expect_soup(&mut self) {
        self.mode = Mode::Dense { passes: 0, interval: LONGEST_INTERVAL };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Torus;

    fn soup() -> Schedule {
        let tuning = Tuning::default();
        let mut schedule = Schedule::new(
            &Layout::new(Torus::DEFAULT, &Default::default(), wgpu::DeviceType::DiscreteGpu, &tuning).unwrap(),
            &tuning,
        );
        schedule.expect_soup();
        schedule
    }

    fn tracked_among(schedule: &mut Schedule, passes: usize) -> usize {
        (0..passes).filter(|_| schedule.next(Rule::LIFE, 6).wake.is_some()).count()
    }

    #[test]
    fn a_young_soup_is_seldom_probed() {
        assert_eq!(tracked_among(&mut soup(), 1300), 20);
    }

    #[test]
    fn ash_is_skipped_even_if_news_comes_a_pass_late() {
        let (mut schedule, mut late) = (soup(), None);
        for _ in 0..200 {
            let pass = schedule.next(Rule::LIFE, 6);
            let news = pass.wake.filter(|_| !pass.is_blind).map(|_| News { slots: 1000, stirred: true });
            std::mem::replace(&mut late, news).into_iter().for_each(|news| _ = schedule.learn(6, news));
        }
        assert_eq!(tracked_among(&mut schedule, 50), 50);
    }

    #[test]
    fn skipping_follows_the_work_list() {
        let mut schedule = soup();
        assert!(!schedule.learn(6, News { slots: 1000, stirred: true }));
        assert_eq!(tracked_among(&mut schedule, 50), 50);
        assert!(schedule.learn(6, News { slots: 130_000, stirred: true }));
        assert_eq!(tracked_among(&mut schedule, 50), 4);
        assert_eq!(schedule.period(), None);
    }
}
