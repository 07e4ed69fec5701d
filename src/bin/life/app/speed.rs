//! How many generations are due.

use std::{fmt, time::Duration};

use toruslife::model::Universe;
use web_time::Instant;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// 2 to this power generations a second.
    Doubled(u32),
    /// As fast as the engine goes. The plane has no such speed, because longer steps are faster.
    Full,
}

impl Speed {
    pub const DEFAULT: Self = Self::Doubled(5);
    const MOST_ON_A_TORUS: u32 = 14;
    const MOST_ON_THE_PLANE: u32 = 100;

    pub fn faster(self, universe: Universe) -> Self {
        match self {
            Self::Doubled(times) => Self::Doubled(times + 1).within(universe),
            Self::Full => self,
        }
    }

    pub fn slower(self) -> Self {
        Self::Doubled(match self {
            Self::Doubled(times) => times.saturating_sub(1),
            Self::Full => Self::MOST_ON_A_TORUS,
        })
    }

    /// The speed's position on the slider, on which 0 is the slowest.
    pub fn notch(self) -> u32 {
        match self {
            Self::Doubled(times) => times,
            Self::Full => Self::MOST_ON_A_TORUS + 1,
        }
    }

    /// The nearest speed that a universe has.
    pub fn within(self, universe: Universe) -> Self {
        match (self, universe) {
            (Self::Doubled(times), Universe::Torus(_)) if times > Self::MOST_ON_A_TORUS => Self::Full,
            (Self::Doubled(times), _) => Self::Doubled(times.min(Self::MOST_ON_THE_PLANE)),
            (Self::Full, Universe::Plane) => self.slower(),
            (Self::Full, _) => self,
        }
    }

    /// Generations a second.
    pub fn rate(self) -> f64 {
        match self {
            Self::Doubled(times) => f64::from(times).exp2(),
            Self::Full => f64::INFINITY,
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Doubled(times @ ..20) => write!(f, "{} gen/s", 1 << times),
            Self::Doubled(times) => write!(f, "2^{times} gen/s"),
            Self::Full => f.write_str("full speed"),
        }
    }
}

/// On the plane, all steps at a speed are equal, so that each can use what the last one learnt.
const PLANE_STEPS_A_SECOND: f64 = 32.0;
/// More passes than any engine steps in a frame. A universe that has settled does skip this many.
const PASSES_AT_FULL_SPEED: u128 = 1 << 16;
/// An engine that falls further behind than this does not have to make up the rest.
const LONGEST_BACKLOG: Duration = Duration::from_millis(250);

/// Counts the generations that fall due as time passes.
pub struct Clock {
    speed: Speed,
    /// The length of every step, if they must be equal.
    step: Option<f64>,
    backlog: f64,
    read_at: Instant,
}

impl Clock {
    /// The first step is due at once, so that starting shows.
    pub fn started(speed: Speed, universe: Universe, now: Instant) -> Self {
        let step =
            if universe == Universe::Plane { Some((speed.rate() / PLANE_STEPS_A_SECOND).max(1.0)) } else { None };
        Self { speed, step, backlog: step.unwrap_or(1.0), read_at: now }
    }

    /// The generations to step now: whole passes where possible, since equal passes let settled tiles sleep.
    pub fn due(&mut self, now: Instant, pass: u128) -> u128 {
        let elapsed = now - std::mem::replace(&mut self.read_at, now);
        if self.speed == Speed::Full {
            return pass * PASSES_AT_FULL_SPEED;
        }
        let rate = self.speed.rate();
        self.backlog = (self.backlog + rate * elapsed.as_secs_f64()).min(1.0 + rate * LONGEST_BACKLOG.as_secs_f64());
        match (self.backlog as u128, self.step) {
            (_, Some(step)) if self.backlog < step => 0,
            (_, Some(step)) => step as u128,
            (due, None) if due < pass => due,
            (due, None) => due - due % pass,
        }
    }

    pub fn record_done(&mut self, generations: u128) {
        self.backlog = (self.backlog - generations as f64).max(0.0);
    }

    /// When more is due.
    pub fn next(&self) -> Instant {
        self.read_at + Duration::from_secs_f64((self.step.unwrap_or(1.0) - self.backlog).max(0.0) / self.speed.rate())
    }
}

#[cfg(test)]
mod tests {
    use toruslife::model::Torus;

    use super::*;

    const TORUS: Universe = Universe::Torus(Torus::DEFAULT);

    #[test]
    fn speeds_run_from_one_a_second_to_full_or_on_and_on() {
        assert_eq!((0..30).fold(Speed::DEFAULT, |speed, _| speed.faster(TORUS)), Speed::Full);
        assert_eq!((0..30).fold(Speed::DEFAULT, |speed, _| speed.faster(Universe::Plane)).to_string(), "2^35 gen/s");
        assert_eq!((0..30).fold(Speed::Full, |speed, _| speed.slower()).to_string(), "1 gen/s");
    }

    #[test]
    fn the_rate_holds_whatever_the_frames() {
        for (universe, times) in [(TORUS, 0), (TORUS, 5), (TORUS, 12), (Universe::Plane, 3), (Universe::Plane, 80)] {
            let start = Instant::now();
            let mut clock = Clock::started(Speed::Doubled(times), universe, start);
            let mut done = 0;
            for frame in 0..=625 {
                let due = clock.due(start + frame * Duration::from_millis(16), 12);
                clock.record_done(due);
                done += due;
            }
            assert!(done.abs_diff(10 << times) <= 1.max(1 << times >> 5), "{times}: {done}");
        }
    }
}
