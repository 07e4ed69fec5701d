//! How many generations are due.

use std::{fmt, time::Duration};

use web_time::Instant;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    PerSecond(u32),
    /// As fast as the engine goes.
    Full,
}

impl Speed {
    pub const DEFAULT: Self = Self::PerSecond(32);
    const FASTEST_COUNTED: u32 = 1 << 14;

    pub fn faster(self) -> Self {
        match self {
            Self::PerSecond(rate @ ..Self::FASTEST_COUNTED) => Self::PerSecond(2 * rate),
            _ => Self::Full,
        }
    }

    pub fn slower(self) -> Self {
        Self::PerSecond(match self {
            Self::PerSecond(rate) => rate.div_ceil(2),
            Self::Full => Self::FASTEST_COUNTED,
        })
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerSecond(rate) => write!(f, "{rate} gen/s"),
            Self::Full => f.write_str("full speed"),
        }
    }
}

/// A whole number of passes on every engine. Equal passes are what let settled tiles sleep.
const ROUND_BATCH: u128 = 12;
/// More than any engine steps in a frame. A universe that has settled does skip this many.
const PLENTY: u128 = ROUND_BATCH << 16;
/// An engine that falls further behind than this is forgiven the rest.
const LONGEST_DEBT: Duration = Duration::from_millis(250);

/// Runs up generations as time passes.
pub struct Clock {
    owed: f64,
    read_at: Instant,
}

impl Clock {
    /// The first generation is due at once, so that starting shows.
    pub fn started(now: Instant) -> Self {
        Self { owed: 1.0, read_at: now }
    }

    pub fn due(&mut self, speed: Speed, now: Instant) -> u128 {
        let elapsed = now - std::mem::replace(&mut self.read_at, now);
        let Speed::PerSecond(rate) = speed else { return PLENTY };
        let rate = f64::from(rate);
        self.owed = (self.owed + rate * elapsed.as_secs_f64()).min(1.0 + rate * LONGEST_DEBT.as_secs_f64());
        let due = self.owed as u128;
        if due >= ROUND_BATCH { due - due % ROUND_BATCH } else { due }
    }

    pub fn pay(&mut self, generations: u128) {
        self.owed = (self.owed - generations as f64).max(0.0);
    }

    /// When the next generation is due.
    pub fn next(&self, speed: Speed) -> Instant {
        match speed {
            Speed::PerSecond(rate) => {
                self.read_at + Duration::from_secs_f64((1.0 - self.owed).max(0.0) / f64::from(rate))
            }
            Speed::Full => self.read_at,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_run_from_one_a_second_to_full() {
        assert_eq!((0..30).fold(Speed::DEFAULT, |speed, _| speed.faster()), Speed::Full);
        assert_eq!((0..30).fold(Speed::Full, |speed, _| speed.slower()), Speed::PerSecond(1));
    }

    #[test]
    fn the_rate_holds_whatever_the_frames() {
        for rate in [1, 32, 4096] {
            let start = Instant::now();
            let mut clock = Clock::started(start);
            let mut done = 0;
            for frame in 0..=625 {
                let due = clock.due(Speed::PerSecond(rate), start + frame * Duration::from_millis(16));
                clock.pay(due);
                done += due;
            }
            assert!(done.abs_diff(10 * u128::from(rate)) <= if rate < 100 { 1 } else { ROUND_BATCH }, "{rate}: {done}");
        }
    }
}
