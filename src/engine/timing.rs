//! Measuring how fast an engine steps what it holds.

use std::time::Duration;

use web_time::Instant;

use super::{Engine, Result, Until, run};

/// The time since some fixed instant. Tests have one that they move by hand.
pub(crate) type Clock = Box<dyn Fn() -> Duration + Send>;

pub(crate) fn wall_clock() -> Clock {
    let start = Instant::now();
    Box::new(move || start.elapsed())
}

/// Generations, and the time that they took.
#[derive(Clone, Copy, Default)]
pub(crate) struct Timing {
    pub generations: f64,
    pub time: Duration,
}

impl Timing {
    /// In generations a second.
    pub fn rate(self) -> f64 {
        self.generations / self.time.as_secs_f64()
    }
}

/// How to time an engine. The generations that it is asked for double while requests end quickly.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub first_request: u128,
    pub longest_request: u128,
    /// How long the engine warms up, and then how long it is timed.
    pub duration: Duration,
}

impl Trial {
    /// Steps the engine, and returns its generations a second.
    pub fn rate_of(self, engine: &mut dyn Engine, clock: &Clock) -> Result<f64> {
        let mut request = self.first_request.min(self.longest_request);
        let mut time_a_round = || {
            let mut timing = Timing::default();
            while timing.time < self.duration {
                engine.wait(Until::Prepared(request))?;
                let start = clock();
                run(engine, request)?;
                let time = clock() - start;
                timing = Timing { generations: timing.generations + request as f64, time: timing.time + time };
                if time < self.duration / 2 {
                    request = request.saturating_mul(2).min(self.longest_request);
                }
            }
            Ok(timing)
        };
        // The first round only warms up: it touches new memory, raises the clock speed, and lets tiles fall asleep.
        time_a_round()?;
        time_a_round().map(Timing::rate)
    }
}
