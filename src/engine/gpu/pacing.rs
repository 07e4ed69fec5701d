//! Sizing submissions to a time budget, and keeping only a few of them in flight.

use std::{collections::VecDeque, time::Duration};

use web_time::Instant;

use super::schedule::{News, Schedule};
use crate::engine::{Pending, Result};

/// One for the device to work on, and one so that it never has to wait for us.
const MOST_IN_FLIGHT: usize = 2;
/// Activity can grow within a submission, so even the cheapest passes come in limited numbers.
const MOST_SWEEPS: usize = 512;

/// The longest that news is taken to travel. In a browser it comes about once a frame.
const LONGEST_DELAY: Duration = Duration::from_millis(20);

pub(super) struct Flight {
    /// A sweep takes one slab through a pass.
    pub sweeps: usize,
    /// The length of its last tracked pass, if that has news.
    pub tracked: Option<u32>,
    /// What that pass found. Its arrival shows that the flight has landed.
    pub news: Pending<News>,
    pub submitted: Instant,
}

#[derive(Default)]
pub(super) struct Pacing {
    flights: VecDeque<Flight>,
    /// How many of the flights left before something changed that outdates their news.
    outdated: usize,
    last_landing: Option<Instant>,
    /// The latest sweeps to be timed, and how long they took.
    timed: Option<(usize, Duration)>,
    /// The shortest flight so far, much of which may have been the news on its way.
    quickest: Option<Duration>,
}

impl Pacing {
    pub fn is_full(&self) -> bool {
        self.flights.len() >= MOST_IN_FLIGHT
    }

    /// How many sweeps should fit the budget. It starts at one, and grows as they are timed.
    pub fn sweeps_in(&self, budget: Duration) -> usize {
        let Some(((sweeps, elapsed), quickest)) = self.timed.zip(self.quickest) else { return 1 };
        let room = budget.saturating_add(quickest.min(LONGEST_DELAY)).div_duration_f64(elapsed).min(4.0);
        let fitting = sweeps as f64 * room;
        (if room > 1.3 { fitting.ceil() } else { fitting.round() } as usize).clamp(1, MOST_SWEEPS)
    }

    pub fn launch(&mut self, flight: Flight) {
        self.flights.push_back(flight);
    }

    /// Passes may cost anything from here on.
    pub fn forget(&mut self) {
        self.outdated = self.flights.len();
        self.timed = None;
    }

    /// Takes in the flights that have landed, after waiting for the oldest if `wait` is set.
    pub fn land(&mut self, schedule: &mut Schedule, mut wait: bool) -> Result<()> {
        let Some(oldest) = self.flights.front() else { return Ok(()) };
        let start = self.last_landing.map_or(oldest.submitted, |landing| landing.max(oldest.submitted));
        let mut sweeps = 0;
        while let Some(oldest) = self.flights.front_mut() {
            if !std::mem::take(&mut wait) && !oldest.news.is_ready()? {
                break;
            }
            let Some(flight) = self.flights.pop_front() else { break };
            let news = flight.news.wait()?;
            self.last_landing = Some(Instant::now());
            if self.outdated > 0 {
                self.outdated -= 1;
                continue;
            }
            sweeps += flight.sweeps;
            let elapsed = start.elapsed();
            (self.timed, self.quickest) =
                (Some((sweeps, elapsed)), Some(self.quickest.unwrap_or(elapsed).min(elapsed)));
            if flight.tracked.is_some_and(|generations| schedule.learn(generations, news)) {
                (sweeps, self.timed) = (0, None);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where submissions settle, when a sweep takes so long and news so much longer.
    fn sweeps(each: Duration, delay: Duration) -> usize {
        let mut pacing = Pacing { quickest: Some(each + delay), ..Pacing::default() };
        for _ in 0..50 {
            let sweeps = pacing.sweeps_in(Duration::from_millis(8));
            pacing.timed = Some((sweeps, each * sweeps as u32 + delay));
        }
        pacing.sweeps_in(Duration::from_millis(8))
    }

    #[test]
    fn slow_news_does_not_starve_the_device() {
        for delay in [0, 1, 16].map(Duration::from_millis) {
            assert!((60..=90).contains(&sweeps(Duration::from_micros(100), delay)), "{delay:?}");
        }
        assert_eq!(sweeps(Duration::from_millis(50), Duration::ZERO), 1);
    }
}
