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
pub(crate) struct Stint {
    pub generations: f64,
    pub time: Duration,
}

impl Stint {
    /// In generations a second.
    pub fn rate(self) -> f64 {
        self.generations / self.time.as_secs_f64()
    }
}

/// How to time an engine. It is asked for twice as many generations each time.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub first_request: u128,
    pub longest_request: u128,
    /// For warming up, and again for being timed.
    pub duration: Duration,
}

impl Trial {
    /// Steps the engine, and returns its generations a second.
    pub fn rate_of(self, engine: &mut dyn Engine, clock: &Clock) -> Result<f64> {
        let mut request = self.first_request.min(self.longest_request);
        let mut stint = || {
            let mut stint = Stint::default();
            while stint.time < self.duration {
                engine.wait(Until::Prepared(request))?;
                let start = clock();
                run(engine, request)?;
                let time = clock() - start;
                stint = Stint { generations: stint.generations + request as f64, time: stint.time + time };
                if time < self.duration / 2 {
                    request = request.saturating_mul(2).min(self.longest_request);
                }
            }
            Ok(stint)
        };
        // The first touches new memory, raises the clock speed, and lets tiles fall asleep.
        stint().and_then(|_| stint()).map(Stint::rate)
    }
}
