//! Sizing submissions to a time budget, and keeping only a few of them in flight.

use std::{collections::VecDeque, time::Duration};

use web_time::Instant;

use super::schedule::{News, Schedule};
use crate::engine::{Pending, Result};

/// One for the device to work on, and one so that it never has to wait for us.
const MOST_IN_FLIGHT: usize = 2;
/// Activity can grow within a submission, so even the cheapest passes come in limited numbers.
const MOST_SWEEPS: usize = 512;

pub(super) struct Flight {
    /// A sweep takes one slab through a pass.
    pub sweeps: usize,
    /// The length of its last tracked pass.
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
}

impl Pacing {
    pub fn is_full(&self) -> bool {
        self.flights.len() >= MOST_IN_FLIGHT
    }

    /// How many sweeps should fit the budget. It starts at one, and grows as they are timed.
    pub fn sweeps_in(&self, budget: Duration) -> usize {
        self.timed.map_or(1, |(sweeps, elapsed)| {
            let fitting = sweeps as f64 * budget.div_duration_f64(elapsed).min(4.0);
            (fitting as usize).clamp(1, MOST_SWEEPS)
        })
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
            self.timed = Some((sweeps, start.elapsed()));
            if flight.tracked.is_some_and(|generations| schedule.learn(generations, news)) {
                (sweeps, self.timed) = (0, None);
            }
        }
        Ok(())
    }
}
