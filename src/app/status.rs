//! Counting the cells in the background, for the title and for fitting.

use std::time::Duration;

use anyhow::Result;
use toruslife::{engine::Pending, model::Measurement, simulation::Simulation};
use web_time::Instant;

/// A count, with the generation that it is of.
#[derive(Clone, Copy)]
pub struct Reading {
    pub generation: u128,
    pub measurement: Measurement,
    asked_at: Instant,
}

pub struct Status {
    latest: Reading,
    /// Whether `latest` is of cells that have since been replaced.
    outdated: bool,
    pending: Option<(Reading, Pending<Measurement>)>,
    /// What asking has cost this thread, at the last time.
    cost: Duration,
    /// Generations a second, and the reading that the next figure will start from.
    rate: Option<f64>,
    rate_start: Reading,
}

impl Status {
    /// Waits for the first count, so that there is never a title without one.
    pub fn new(simulation: &mut Simulation) -> Result<Self> {
        let latest = Reading {
            generation: simulation.generation(),
            measurement: simulation.measure()?,
            asked_at: Instant::now(),
        };
        Ok(Self { latest, outdated: false, pending: None, cost: Duration::ZERO, rate: None, rate_start: latest })
    }

    /// The latest count of the present run.
    pub fn reading(&self) -> Option<Reading> {
        (!self.outdated).then_some(self.latest)
    }

    pub fn rate(&self) -> Option<f64> {
        self.rate
    }

    pub fn is_current(&self, simulation: &Simulation) -> bool {
        !self.outdated && self.latest.generation == simulation.generation()
    }

    /// The cells have been replaced.
    pub fn discard(&mut self) {
        self.outdated = true;
        self.pending = None;
    }

    pub fn restart_rate(&mut self, simulation: &Simulation) {
        self.rate = None;
        self.rate_start = Reading { generation: simulation.generation(), asked_at: Instant::now(), ..self.latest };
    }

    /// Asks for a count if the last is older than `interval`, takes in one that has arrived, and
    /// says when to call again.
    pub fn update(&mut self, simulation: &mut Simulation, interval: Duration) -> Result<Option<Instant>> {
        // While generations go by, counting gets a twentieth of the time at most.
        let due = self.latest.asked_at + if interval.is_zero() { interval } else { interval.max(20 * self.cost) };
        let now = Instant::now();
        if self.pending.is_none() && !self.is_current(simulation) && now >= due {
            let reading = Reading { generation: simulation.generation(), asked_at: now, ..self.latest };
            self.pending = Some((reading, simulation.engine().measure()?));
            self.cost = now.elapsed();
        }
        if let Some((reading, pending)) = &mut self.pending {
            let Some(measurement) = pending.poll()? else {
                return Ok(Some(now + super::DEVICE_POLL));
            };
            self.latest = Reading { measurement, ..*reading };
            (self.pending, self.outdated) = (None, false);
            self.measure_rate();
        }
        Ok((!self.is_current(simulation)).then_some(due))
    }

    fn measure_rate(&mut self) {
        let seconds = self.latest.asked_at.saturating_duration_since(self.rate_start.asked_at).as_secs_f64();
        if seconds >= 1.0 {
            self.rate = Some(self.latest.generation.saturating_sub(self.rate_start.generation) as f64 / seconds);
            self.rate_start = self.latest;
        }
    }
}
