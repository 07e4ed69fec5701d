//! When to draw.

use std::time::Duration;

use toruslife::render::{Camera, Look};
use web_time::Instant;

use super::{history::Moment, playback::Motion};

/// At full speed, stepping gets this many times as long as drawing took, up to a limit.
const STEPPING_SHARE: u32 = 9;
const LONGEST_BETWEEN_FRAMES: Duration = Duration::from_millis(500);
/// A GPU's time cannot be seen from here, but reading a whole grid costs it about as much as two
/// generations do. So that is done no more often than this at full speed.
pub const GENERATIONS_A_LOOK: u128 = 24;

/// All that a picture of the universe depends on.
#[derive(Clone, PartialEq)]
pub struct Sight {
    pub place: Moment,
    pub camera: Camera,
    pub look: Look,
}

/// The pace of one picture.
pub struct Frames {
    /// How many times as seldom as the main picture it follows the cells.
    patience: u32,
    /// What is on screen, and when it got there.
    shown: Option<(Sight, Instant)>,
    pub cost: Duration,
}

impl Frames {
    pub fn new(patience: u32) -> Self {
        Self { patience, shown: None, cost: Duration::ZERO }
    }

    pub fn record(&mut self, sight: Sight, start: Instant) {
        (self.shown, self.cost) = (Some((sight, start)), start.elapsed());
    }

    /// When to draw next, if the picture is out of date. With no motion, the cells are not worth following.
    pub fn due(&self, sight: &Sight, motion: Option<Motion>, frame_time: Duration) -> Option<Instant> {
        let same_view = |(shown, _): &&(Sight, Instant)| (shown.camera, shown.look) == (sight.camera, sight.look);
        let Some((shown, start)) = self.shown.as_ref().filter(same_view) else { return Some(Instant::now()) };
        let generations = sight.place.generation().abs_diff(shown.place.generation());
        let wait = match motion? {
            _ if shown.place == sight.place => return None,
            Motion::Paused => (self.patience - 1) * self.cost,
            Motion::Paced => frame_time + (self.patience - 1) * (frame_time + 2 * self.cost),
            Motion::FullSpeed if generations < GENERATIONS_A_LOOK * u128::from(self.patience) => {
                self.patience * LONGEST_BETWEEN_FRAMES
            }
            Motion::FullSpeed => {
                self.patience * frame_time.max(self.cost + (STEPPING_SHARE * self.cost).min(LONGEST_BETWEEN_FRAMES))
            }
        };
        Some(*start + wait)
    }
}
