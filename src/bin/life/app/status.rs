//! Counting the cells in the background, for the status bar, the graph and fitting.

use std::{collections::VecDeque, time::Duration};

use toruslife::{engine::Pending, model::Measurement};
use web_time::Instant;

use super::{
    history::{History, Moment, Result},
    slices::DEVICE_POLL,
};

/// How many readings the graph shows.
const MOST_READINGS: usize = 600;

/// A count, with the moment that it is of.
#[derive(Clone)]
pub struct Reading {
    pub moment: Moment,
    pub measurement: Measurement,
    asked_at: Instant,
}

#[derive(Default)]
pub struct Status {
    /// The latest reading, last, and before it the readings of the moments that led to it.
    readings: VecDeque<Reading>,
    pending: Option<(Reading, Pending<Measurement>)>,
    /// How long the last request for a count held up this thread.
    cost: Duration,
    /// Generations a second.
    rate: Option<f64>,
    /// The time and the generation from which the next rate is measured.
    rate_start: Option<(Instant, u128)>,
}

impl Status {
    pub fn latest(&self) -> Option<&Reading> {
        self.readings.back()
    }

    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.readings.iter()
    }

    pub fn rate(&self) -> Option<f64> {
        self.rate
    }

    pub fn is_of(&self, moment: &Moment) -> bool {
        self.latest().is_some_and(|reading| reading.moment == *moment)
    }

    pub fn restart_rate(&mut self) {
        (self.rate, self.rate_start) = (None, None);
    }

    /// Forgets a count that a lost device will never give.
    pub fn abandon(&mut self) {
        self.pending = None;
    }

    /// Asks for a count if the last is older than `interval`, takes in one that has arrived, and
    /// says when to call again.
    pub fn update(&mut self, history: &mut History, interval: Duration) -> Result<Option<Instant>> {
        let now = Instant::now();
        // While generations go by, counting gets a twentieth of the time at most.
        let wait = if interval.is_zero() { interval } else { interval.max(20 * self.cost) };
        let due = self.latest().map_or(now, |reading| reading.asked_at + wait);
        let moment =
            history.engine_moment().filter(|moment| !history.has_nothing_to_show() && !self.is_of(moment)).cloned();
        if let Some(moment) = moment.clone().filter(|_| self.pending.is_none() && now >= due) {
            let reading = Reading { moment, measurement: Measurement::default(), asked_at: now };
            self.pending = Some((reading, history.cells()?.measure()?));
            self.cost = now.elapsed();
        }
        if let Some((reading, mut pending)) = self.pending.take() {
            if !pending.is_ready()? {
                self.pending = Some((reading, pending));
                return Ok(Some(now + DEVICE_POLL));
            }
            self.record(Reading { measurement: pending.wait()?, ..reading });
        }
        Ok(moment.filter(|moment| !self.is_of(moment)).map(|_| due))
    }

    fn record(&mut self, reading: Reading) {
        let generation = reading.moment.generation();
        let (since, from) = *self.rate_start.get_or_insert((reading.asked_at, generation));
        let seconds = reading.asked_at.saturating_duration_since(since).as_secs_f64();
        if seconds >= 1.0 {
            self.rate = Some(generation.saturating_sub(from) as f64 / seconds);
            self.rate_start = Some((reading.asked_at, generation));
        }
        let is_past = |old: &Reading| old.moment.generation() < generation && old.moment.leads_to(&reading.moment);
        while self.readings.pop_back_if(|old| !is_past(old)).is_some() {}
        self.readings.drain(..(self.readings.len() + 1).saturating_sub(MOST_READINGS));
        self.readings.push_back(reading);
    }
}
