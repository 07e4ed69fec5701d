//! Running and pausing.

use std::time::Duration;

use toruslife::model::Universe;
use web_time::Instant;

use super::{
    history::{History, Result},
    speed::{Clock, Speed},
};

/// Above this many generations a second, births and deaths would be only a flicker, and stepping the
/// last generation alone would keep settled tiles awake.
const FASTEST_IN_COLOUR: f64 = 1024.0;

/// How the universe is moving.
#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Paused,
    Paced,
    FullSpeed,
}

pub struct Playback {
    speed: Speed,
    /// Present while running.
    clock: Option<Clock>,
    next_step: Instant,
}

impl Playback {
    pub fn paused() -> Self {
        Self { speed: Speed::DEFAULT, clock: None, next_step: Instant::now() }
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn motion(&self) -> Motion {
        match (&self.clock, self.speed) {
            (None, _) => Motion::Paused,
            (Some(_), Speed::Full) => Motion::FullSpeed,
            (Some(_), _) => Motion::Paced,
        }
    }

    /// Whether generations go by too fast for the one before to be known.
    pub fn is_too_fast_for_colour(&self) -> bool {
        self.clock.is_some() && self.speed.rate() > FASTEST_IN_COLOUR
    }

    pub fn start(&mut self, universe: Universe) {
        self.next_step = Instant::now();
        self.clock = Some(Clock::started(self.speed, universe, self.next_step));
    }

    pub fn pause(&mut self) {
        self.clock = None;
    }

    pub fn set_speed(&mut self, speed: Speed, universe: Universe) {
        self.speed = speed.within(universe);
        if self.clock.is_some() {
            self.start(universe);
        }
    }

    /// Takes the generations that are due, for part of a frame, and says when to call again.
    pub fn advance(&mut self, history: &mut History, frame_time: Duration) -> Result<Option<Instant>> {
        let (now, last_alone) = (Instant::now(), history.wants_previous && !self.is_too_fast_for_colour());
        let Some(clock) = &mut self.clock else { return Ok(None) };
        if now < self.next_step {
            return Ok(Some(self.next_step));
        }
        let due = clock.due(now, history.pass_length()?);
        // Half a frame's time, because two submissions may be queued ahead of a frame on the device.
        let (done, reason) = history.run(due, frame_time / 2, last_alone)?;
        clock.record_done(done);
        self.next_step = reason.map_or_else(|| clock.next().max(now + frame_time), |reason| reason.resume_at(now));
        Ok(Some(self.next_step))
    }
}
