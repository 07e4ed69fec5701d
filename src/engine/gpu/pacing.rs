//! Sizing submissions to a time budget, and keeping only a few of them in flight.

use std::{collections::VecDeque, time::Duration};

use web_time::Instant;

use super::schedule::{News, Schedule};
use crate::engine::{Pending, Result};

/// One for the device to work on, and one so that it never has to wait for us.
const MOST_IN_FLIGHT: usize = 2;
/// Activity can grow within a submission, so even the cheapest passes come in limited numbers.
const MOST_PASSES: u32 = 512;

pub(super) struct Flight {
    pub passes: u32,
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
    /// The latest passes to be timed, and how long they took.
    timed: Option<(u32, Duration)>,
}

impl Pacing {
    pub fn is_full(&self) -> bool {
        self.flights.len() >= MOST_IN_FLIGHT
    }

    /// How many passes should fit the budget. It starts at one, and grows as they are timed.
    pub fn passes_in(&self, budget: Duration) -> u32 {
        self.timed.map_or(1, |(passes, elapsed)| {
            let fitting = f64::from(passes) * budget.div_duration_f64(elapsed).min(4.0);
            (fitting as u32).clamp(1, MOST_PASSES)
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
        let mut passes = 0;
        while let Some(oldest) = self.flights.front_mut() {
            if !std::mem::take(&mut wait) && oldest.news.poll()?.is_none() {
                break;
            }
            let Some(flight) = self.flights.pop_front() else { break };
            let news = flight.news.wait()?;
            self.last_landing = Some(Instant::now());
            if self.outdated > 0 {
                self.outdated -= 1;
                continue;
            }
            passes += flight.passes;
            self.timed = Some((passes, start.elapsed()));
            if flight.tracked.is_some_and(|generations| schedule.learn(generations, news)) {
                (passes, self.timed) = (0, None);
            }
        }
        Ok(())
    }
}
