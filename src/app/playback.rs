//! Running, pausing and stepping.

use std::time::Duration;

use toruslife::{
    engine::EngineKind,
    model::Universe,
    simulation::{Simulation, SimulationError},
};
use web_time::Instant;

use super::{
    DEVICE_POLL,
    speed::{Clock, Speed},
};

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
    /// Single steps that have been asked for and not yet taken.
    steps: u128,
    next_step: Instant,
}

impl Playback {
    pub fn paused() -> Self {
        Self { speed: Speed::DEFAULT, clock: None, steps: 0, next_step: Instant::now() }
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

    pub fn owes_steps(&self) -> bool {
        self.steps > 0
    }

    pub fn start(&mut self, universe: Universe) {
        self.next_step = Instant::now();
        self.clock = Some(Clock::started(self.speed, universe, self.next_step));
    }

    pub fn pause(&mut self) {
        (self.clock, self.steps) = (None, 0);
    }

    pub fn step_once(&mut self) {
        (self.clock, self.steps) = (None, self.steps + 1);
    }

    pub fn set_speed(&mut self, speed: Speed, universe: Universe) {
        self.speed = speed.within(universe);
        if self.clock.is_some() {
            self.start(universe);
        }
    }

    /// Takes the generations that are due, for part of a frame, and says when to call again.
    pub fn advance(
        &mut self,
        simulation: &mut Simulation,
        frame_time: Duration,
    ) -> Result<Option<Instant>, SimulationError> {
        let now = Instant::now();
        let due = match &mut self.clock {
            _ if self.steps > 0 => self.steps,
            None => return Ok(None),
            Some(_) if now < self.next_step => return Ok(Some(self.next_step)),
            Some(clock) => clock.due(now),
        };
        // Two submissions may be ahead of a frame on the device.
        let done = simulation.advance(due, frame_time / 2)?;
        self.steps = self.steps.saturating_sub(done);
        let device_is_busy = done == 0 && simulation.engine().kind() == EngineKind::Gpu;
        self.next_step = if device_is_busy { now + DEVICE_POLL } else { now };
        if let Some(clock) = &mut self.clock {
            clock.pay(done);
            if done == due {
                self.next_step = clock.next().max(now + frame_time);
            }
        }
        Ok(Some(self.next_step))
    }
}
