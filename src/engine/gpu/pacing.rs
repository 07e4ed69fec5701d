//! Sizing submissions to a time budget, and keeping only a few of them in flight.

use std::{collections::VecDeque, time::Duration};

use web_time::Instant;

use super::shaders::PARTS;
use crate::engine::{Pending, Result};

/// One for the device to work on, and one so that it never has to wait for us.
const MOST_IN_FLIGHT: usize = 2;
/// Activity can grow within a submission, so even the cheapest passes come in limited numbers.
const MOST_DISPATCHES: u64 = 512;
/// A submission is at most this many times as large as the last that was timed.
const MOST_GROWTH: f64 = 4.0;
/// The longest that a result is taken to travel. In a browser it comes about once a frame.
const LONGEST_DELAY: Duration = Duration::from_millis(20);
/// What a submission may take if no tile sleeps. Windows resets a GPU that is busy for two seconds.
pub(super) const LONGEST_SUBMISSION: Duration = Duration::from_millis(200);

/// A submission that the device is not yet known to have finished.
struct InFlight<Work, Report> {
    work: Work,
    /// How many parts of passes it holds. A pass has [`PARTS`].
    parts: u64,
    /// Arrives when the submission is complete.
    report: Pending<Report>,
    submitted: Instant,
}

/// A submission that the device has finished.
pub(super) struct Completion<Work, Report> {
    pub work: Work,
    pub report: Report,
    /// Whether the cells or the rule have changed since it was submitted, so that its report is no guide.
    pub is_outdated: bool,
    /// An upper bound on the device's time for it.
    pub since_submission: Duration,
    /// An estimate of the device's time for it.
    pub duration: Duration,
}

pub(super) struct Pacing<Work, Report> {
    in_flight: VecDeque<InFlight<Work, Report>>,
    /// How many of the oldest submissions in flight are outdated.
    outdated: usize,
    last_completion: Option<Instant>,
    /// The latest parts to be timed, and how long they took.
    timed: Option<(u64, Duration)>,
    /// The shortest time that a submission has taken. Much of that may have been the delay of its report.
    quickest: Option<Duration>,
    most_parts: u64,
    shortest_submission: Duration,
}

/// What is left of the work that one submission may hold.
pub(super) struct Allowance {
    /// The parts that fit the budget, going by the times of recent passes.
    parts: u64,
    /// The limit on the time that the passes would take if no tile slept.
    most_seconds: f64,
    /// The time that the first pass may take if no tile sleeps, however low `parts` is. Recent times
    /// can be mostly waiting, which smaller pieces would only multiply.
    least_seconds: f64,
}

impl Allowance {
    /// How many more parts fit, of a pass that could take so long in all.
    pub fn parts_fitting(&self, worst_seconds: f64) -> u32 {
        let parts_in = |seconds: f64| (seconds / worst_seconds.max(f64::MIN_POSITIVE) * f64::from(PARTS)) as u64;
        self.parts.max(parts_in(self.least_seconds)).min(parts_in(self.most_seconds)).min(PARTS.into()) as u32
    }

    pub fn spend(&mut self, parts: u32, worst_seconds: f64) {
        self.parts = self.parts.saturating_sub(parts.into());
        self.most_seconds -= worst_seconds * f64::from(parts) / f64::from(PARTS);
        self.least_seconds = 0.0;
    }
}

impl<Work, Report> Pacing<Work, Report> {
    /// For passes that dispatch once for each of so many slabs.
    pub fn new(slabs: usize, shortest_submission: Duration) -> Self {
        let most_parts = (MOST_DISPATCHES / slabs as u64).max(1) * u64::from(PARTS);
        Self {
            in_flight: VecDeque::new(),
            outdated: 0,
            last_completion: None,
            timed: None,
            quickest: None,
            most_parts,
            shortest_submission,
        }
    }

    pub fn is_full(&self) -> bool {
        self.in_flight.len() >= MOST_IN_FLIGHT
    }

    pub fn in_flight(&self) -> impl Iterator<Item = &Work> {
        self.in_flight.iter().map(|submission| &submission.work)
    }

    /// What should fit the budget. It starts at one pass or less, and grows as passes are timed.
    pub fn allowance(&self, budget: Duration) -> Allowance {
        let least_seconds = budget.max(self.shortest_submission).as_secs_f64();
        let Some(((parts, elapsed), quickest)) = self.timed.zip(self.quickest) else {
            let most_seconds = (MOST_GROWTH * least_seconds).min(LONGEST_SUBMISSION.as_secs_f64());
            return Allowance { parts: PARTS.into(), most_seconds, least_seconds };
        };
        let room = budget.saturating_add(quickest.min(LONGEST_DELAY)).div_duration_f64(elapsed).min(MOST_GROWTH);
        let passes = parts as f64 * room / f64::from(PARTS);
        // A submission that holds a whole pass holds only whole ones, so a fraction would be lost.
        let passes = match passes {
            ..0.75 => passes,
            _ if room > 1.3 => passes.ceil(),
            _ => passes.round(),
        };
        let parts = ((passes * f64::from(PARTS)).ceil() as u64).min(self.most_parts);
        Allowance { parts, most_seconds: LONGEST_SUBMISSION.as_secs_f64(), least_seconds }
    }

    pub fn add_submission(&mut self, work: Work, parts: u64, report: Pending<Report>) {
        self.in_flight.push_back(InFlight { work, parts, report, submitted: Instant::now() });
    }

    /// For when earlier passes no longer say what the next will cost.
    pub fn forget_timing(&mut self) {
        self.timed = None;
    }

    /// For when the cells or the rule have changed.
    pub fn outdate_submissions(&mut self) {
        self.outdated = self.in_flight.len();
        self.forget_timing();
    }

    /// Removes the submissions that are complete, waiting until at most `most_left` are in flight.
    pub fn take_completed(&mut self, most_left: usize) -> Result<Vec<Completion<Work, Report>>> {
        let Some(oldest) = self.in_flight.front() else { return Ok(Vec::new()) };
        let start = self.last_completion.map_or(oldest.submitted, |completion| completion.max(oldest.submitted));
        let (mut completions, mut parts, mut previous_completion) = (Vec::new(), 0, start);
        while let Some(submission) = self.next_completed(most_left)? {
            let (report, now) = (submission.report.wait()?, Instant::now());
            let is_outdated = self.outdated > 0;
            if is_outdated {
                self.outdated -= 1;
            } else {
                // Submissions that are seen to complete together can only be timed together.
                parts += submission.parts;
                self.timed = Some((parts, now - start));
                self.quickest = Some(self.quickest.map_or(now - start, |quickest| quickest.min(now - start)));
            }
            // A longer time means that the caller was slow to ask, not that the device was busy.
            let duration = (now - previous_completion).min(LONGEST_SUBMISSION);
            let since_submission = now - submission.submitted;
            completions.push(Completion { work: submission.work, report, is_outdated, since_submission, duration });
            (self.last_completion, previous_completion) = (Some(now), now);
        }
        Ok(completions)
    }

    fn next_completed(&mut self, most_left: usize) -> Result<Option<InFlight<Work, Report>>> {
        let must_wait = self.in_flight.len() > most_left;
        let Some(oldest) = self.in_flight.front_mut() else { return Ok(None) };
        Ok(if must_wait || oldest.report.is_ready()? { self.in_flight.pop_front() } else { None })
    }
}

/// The most submissions in flight that leave room for another.
pub(super) const IN_FLIGHT_WITH_ROOM: usize = MOST_IN_FLIGHT - 1;

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: Duration = Duration::from_millis(8);

    fn fresh() -> Pacing<(), ()> {
        Pacing::new(1, BUDGET / 4)
    }

    /// The passes at which submissions settle, when one takes so long and a report so much longer.
    fn passes(each: Duration, delay: Duration) -> f64 {
        let mut pacing = Pacing { quickest: Some(each.min(BUDGET / 8) + delay), ..fresh() };
        let mut passes = 0.0;
        for _ in 0..50 {
            let parts = pacing.allowance(BUDGET).parts;
            passes = parts as f64 / f64::from(PARTS);
            pacing.timed = Some((parts, each.mul_f64(passes) + delay));
        }
        passes
    }

    #[test]
    fn slow_reports_do_not_starve_the_device() {
        for delay in [0, 1, 16].map(Duration::from_millis) {
            assert!((60.0..=90.0).contains(&passes(Duration::from_micros(100), delay)), "{delay:?}");
        }
    }

    #[test]
    fn a_pass_that_is_longer_than_the_budget_is_cut_up() {
        assert!((0.008..0.01).contains(&passes(Duration::from_secs(1), Duration::ZERO)));
    }

    #[test]
    fn a_quick_pass_stays_whole_with_no_budget_and_after_a_pause() {
        let after_a_pause = Pacing { timed: Some((1, Duration::from_secs(9))), quickest: Some(BUDGET), ..fresh() };
        for pacing in [after_a_pause, fresh()] {
            assert_eq!(pacing.allowance(Duration::ZERO).parts_fitting(0.001), PARTS);
        }
    }

    #[test]
    fn no_submission_could_trip_the_watchdog() {
        // Sleeping ash has been fast, but a pass that woke it all would take five seconds.
        let (timed, quickest) = (Some((100 * u64::from(PARTS), BUDGET)), Some(BUDGET));
        for pacing in [Pacing { timed, quickest, ..fresh() }, fresh()] {
            let mut allowance = pacing.allowance(Duration::MAX);
            let parts = allowance.parts_fitting(5.0);
            assert_eq!(parts, PARTS / 25);
            allowance.spend(parts, 5.0);
            assert_eq!(allowance.parts_fitting(5.0), 0);
        }
    }
}
