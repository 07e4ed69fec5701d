//! When to draw.

use std::time::Duration;

use web_time::Instant;

use super::playback::Motion;

/// At full speed, stepping gets this many times as long as drawing took, up to a limit.
const STEPPING_SHARE: u32 = 9;
const LONGEST_BETWEEN_FRAMES: Duration = Duration::from_millis(500);
/// A GPU's time cannot be seen from here, but reading a whole grid costs it about as much as two
/// generations do. So that is done no more often than this at full speed.
pub const GENERATIONS_A_LOOK: u128 = 24;

pub struct Frames {
    /// The display's time for a frame.
    pub interval: Duration,
    /// The generation on screen and when it got there, unless it must be drawn again at once.
    shown: Option<(u128, Instant)>,
    cost: Duration,
}

impl Frames {
    pub fn new() -> Self {
        Self { interval: Duration::from_secs(1) / 60, shown: None, cost: Duration::ZERO }
    }

    pub fn invalidate(&mut self) {
        self.shown = None;
    }

    pub fn record(&mut self, generation: u128, start: Instant, cost: Duration) {
        (self.shown, self.cost) = (Some((generation, start)), cost);
    }

    /// When to draw next, if the picture is out of date.
    pub fn due(&self, generation: u128, motion: Motion) -> Option<Instant> {
        let Some((shown, start)) = self.shown else { return Some(Instant::now()) };
        let wait = match motion {
            _ if shown == generation => return None,
            Motion::Paused => Duration::ZERO,
            Motion::Paced => self.interval,
            Motion::FullSpeed if generation.abs_diff(shown) < GENERATIONS_A_LOOK => LONGEST_BETWEEN_FRAMES,
            Motion::FullSpeed => {
                self.interval.max(self.cost + (STEPPING_SHARE * self.cost).min(LONGEST_BETWEEN_FRAMES))
            }
        };
        Some(start + wait)
    }
}
