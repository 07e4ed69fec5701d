//! How fast the engine in use is going, and when the other is worth a trial.

use std::time::Duration;

use crate::{
    engine::timing::{Timing, Trial},
    model::Rect,
};

/// The engine's rate is measured over windows of at least this length.
const RATE_WINDOW: Duration = Duration::from_millis(200);
const SHORTEST_TRIAL: Duration = Duration::from_millis(25);
/// A whole number of passes for every kernel.
const FIRST_REQUEST: u128 = 96;
/// A guess at the cells a second that a trial copies and steps, until one has been timed.
const CELLS_TRIED_A_SECOND: f64 = 1e9;
/// Between trials, the run goes on for this many times as long as a trial costs. The factor doubles
/// with each trial that does not switch engines.
const LEAST_BACKOFF: u32 = 20;
const MOST_BACKOFF: u32 = 80;

pub(super) struct TrialSchedule {
    /// The last complete window, and the one in progress.
    latest: Timing,
    current: Timing,
    /// The most generations that have been asked for at once, since the last trial.
    longest_request: u128,
    since_trial: Duration,
    /// No trial is due until `since_trial` reaches this.
    earliest: Duration,
    backoff: u32,
}

impl TrialSchedule {
    pub fn new() -> Self {
        Self::waiting(LEAST_BACKOFF, 2 * SHORTEST_TRIAL)
    }

    fn waiting(backoff: u32, trial_cost: Duration) -> Self {
        let (latest, current) = Default::default();
        let earliest = backoff * trial_cost.max(2 * SHORTEST_TRIAL);
        Self { latest, current, longest_request: 0, since_trial: Duration::ZERO, earliest, backoff }
    }

    pub fn add_time(&mut self, time: Duration) {
        self.since_trial += time;
        self.current.time += time;
    }

    pub fn add_generations(&mut self, asked: u128, done: u128) {
        self.longest_request = self.longest_request.max(asked);
        self.current.generations += done as f64;
        if done > 0 && self.current.time >= RATE_WINDOW {
            self.latest = std::mem::take(&mut self.current);
        }
    }

    /// In generations a second.
    pub fn rate(&self) -> f64 {
        self.latest.rate()
    }

    pub fn may_be_due(&self) -> bool {
        self.since_trial >= self.earliest && self.latest.generations > 0.0
    }

    /// The trial for live cells within these bounds, if it is due. If not, this puts it off.
    pub fn trial_for(&mut self, bounds: Option<Rect>) -> Option<Trial> {
        let copying = Duration::from_secs_f64(bounds.map_or(0, Rect::area) as f64 / CELLS_TRIED_A_SECOND);
        self.earliest = self.earliest.max(self.backoff * copying);
        let duration = SHORTEST_TRIAL.max(copying / 8);
        let trial = Trial { first_request: FIRST_REQUEST, longest_request: self.longest_request, duration };
        self.may_be_due().then_some(trial)
    }

    pub fn record_trial(&mut self, cost: Duration, has_switched: bool) {
        let backoff = if has_switched { LEAST_BACKOFF } else { MOST_BACKOFF.min(2 * self.backoff) };
        *self = Self::waiting(backoff, cost);
    }
}
