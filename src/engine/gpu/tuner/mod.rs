//! Finding the fastest dense kernel, on the run's own passes.
//!
//! A *contest* compares the best kernel so far with one other, the *challenger*. In each round, both
//! have a *trial*: they are timed over a few passes, one straight after the other, so that both see
//! the same clock speed. All kernels give the same cells, so no pass is wasted.
//!
//! Only dense passes are tuned. A tracked pass keeps the default's length, because that decides
//! which ash sleeps: the fastest kernel would lose far more by keeping blinkers or pulsars awake.

mod candidates;
mod record;
#[cfg(test)]
mod tests;

use std::{path::Path, time::Duration};

use self::record::Record;
pub(super) use self::{candidates::Candidates, record::Conditions};
use super::kernel::Kernel;

/// About how long a kernel is timed for, unless a single pass takes longer.
pub(super) const TRIAL: Duration = Duration::from_millis(2);
const ROUNDS: u32 = 3;
/// A challenger must be this many times as fast, which is more than timings differ by.
const CLEAR_WIN: f64 = 1.02;
/// A challenger whose rate is below this share of the best kernel's gets no further round.
const HOPELESS: f64 = 0.8;

pub(super) struct Tuner {
    best: Kernel,
    candidates: Candidates,
    contest: Option<Contest>,
    record: Record,
    /// The share of the running time that challengers may take.
    share: f64,
    running: Duration,
    spent: Duration,
}

struct Contest {
    challenger: Kernel,
    /// Trials so far. The best kernel has the even ones.
    trials: u32,
    /// Each kernel's highest rate, in generations a second, since noise only ever lowers a rate.
    best_rate: f64,
    challenger_rate: f64,
    /// What the trial in progress has taken, if its pass needs several submissions.
    trial_time: Duration,
}

impl Contest {
    fn new(challenger: Kernel) -> Self {
        Self { challenger, trials: 0, best_rate: 0.0, challenger_rate: 0.0, trial_time: Duration::ZERO }
    }

    fn is_challengers_turn(&self) -> bool {
        self.trials % 2 == 1
    }
}

impl Tuner {
    /// Resumes the search from the results in the cache.
    pub fn new(candidates: Candidates, conditions: &Conditions, cache_folder: Option<&Path>, share: f64) -> Self {
        let mut tuner = Self {
            best: candidates.default_kernel().clone(),
            candidates,
            contest: None,
            record: Record::open(cache_folder, conditions),
            share,
            running: Duration::ZERO,
            spent: Duration::ZERO,
        };
        tuner.open_next_contest();
        tuner
    }

    pub fn best(&self) -> &Kernel {
        &self.best
    }

    /// The kernel that is being tried, unless the search is over.
    pub fn challenger(&self) -> Option<&Kernel> {
        self.contest.as_ref().map(|contest| &contest.challenger).filter(|_| self.share > 0.0)
    }

    /// Whether so much more time may go on challengers.
    pub fn can_afford(&self, cost: Duration) -> bool {
        (self.spent + cost).as_secs_f64() <= self.share * self.running.as_secs_f64()
    }

    /// The kernel to time next.
    pub fn next_trial(&self) -> Option<&Kernel> {
        let contest = self.contest.as_ref()?;
        Some(if contest.is_challengers_turn() { &contest.challenger } else { &self.best })
    }

    pub fn add_running_time(&mut self, time: Duration) {
        self.running += time;
    }

    pub fn charge(&mut self, cost: Duration) {
        self.spent += cost;
    }

    /// Records one submission of the trial in progress. It ends the trial if it finished any generations.
    pub fn observe(&mut self, generations: u128, time: Duration) {
        let Some(contest) = &mut self.contest else { return };
        contest.trial_time += time;
        if contest.is_challengers_turn() {
            self.spent += time;
        }
        if generations == 0 {
            return;
        }
        let rate = generations as f64 / std::mem::take(&mut contest.trial_time).as_secs_f64();
        let highest = if contest.is_challengers_turn() { &mut contest.challenger_rate } else { &mut contest.best_rate };
        *highest = highest.max(rate);
        contest.trials += 1;

        let ratio = contest.challenger_rate / contest.best_rate;
        let round_is_over = !contest.is_challengers_turn();
        if round_is_over && (contest.trials == 2 * ROUNDS || ratio < HOPELESS) {
            log::debug!("({}) runs at {ratio:.2} times ({})", contest.challenger, self.best);
            self.close_contest(ratio > CLEAR_WIN);
        }
    }

    /// Discards the time of a trial that will not be finished.
    pub fn cancel_trial(&mut self) {
        if let Some(contest) = &mut self.contest {
            contest.trial_time = Duration::ZERO;
        }
    }

    /// Discards the contest's timings, for when the rule has changed.
    pub fn restart_contest(&mut self) {
        self.contest = self.contest.take().map(|contest| Contest::new(contest.challenger));
    }

    /// Records a loss for a challenger that does not work on this device.
    pub fn disqualify_challenger(&mut self) {
        self.close_contest(false);
    }

    /// For when the best kernel does not work after all. The search starts again in the next process.
    pub fn return_to_default(&mut self) {
        self.best = self.candidates.default_kernel().clone();
        self.record.clear();
        self.stop();
    }

    pub fn stop(&mut self) {
        self.contest = None;
    }

    fn close_contest(&mut self, challenger_wins: bool) {
        let Some(Contest { mut challenger, .. }) = self.contest.take() else { return };
        if challenger_wins {
            std::mem::swap(&mut self.best, &mut challenger);
        }
        self.record.add(&self.best, &challenger);
        self.open_next_contest();
    }

    fn open_next_contest(&mut self) {
        while let Some(challenger) = self.candidates.next(&self.best) {
            if self.record.has_beaten(&challenger, &self.best) {
                self.best = challenger;
            } else if !self.record.has_beaten(&self.best, &challenger) {
                self.contest = Some(Contest::new(challenger));
                return;
            }
        }
    }
}
