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
pub const GENERATIONS_BETWEEN_READS: u128 = 24;

/// All that a picture of the universe depends on.
#[derive(Clone, PartialEq)]
pub struct FrameContent {
    pub moment: Moment,
    pub camera: Camera,
    pub look: Look,
}

/// Decides when one picture of the cells, the main view or the minimap, is drawn again.
pub struct Frames {
    /// The factor by which this picture is redrawn less often than the main view.
    slowdown: u32,
    /// What is on screen, and when it got there.
    shown: Option<(FrameContent, Instant)>,
    pub cost: Duration,
}

impl Frames {
    pub fn new(slowdown: u32) -> Self {
        Self { slowdown, shown: None, cost: Duration::ZERO }
    }

    pub fn record(&mut self, content: FrameContent, start: Instant) {
        (self.shown, self.cost) = (Some((content, start)), start.elapsed());
    }

    /// When to draw next, if the picture is out of date. With no `motion`, only a change of view counts.
    pub fn due(&self, content: &FrameContent, motion: Option<Motion>, frame_time: Duration) -> Option<Instant> {
        let same_view =
            |(shown, _): &&(FrameContent, Instant)| (shown.camera, shown.look) == (content.camera, content.look);
        let Some((shown, start)) = self.shown.as_ref().filter(same_view) else { return Some(Instant::now()) };
        let generations = content.moment.generation().abs_diff(shown.moment.generation());
        let wait = match motion? {
            _ if shown.moment == content.moment => return None,
            Motion::Paused => (self.slowdown - 1) * self.cost,
            Motion::Paced => frame_time + (self.slowdown - 1) * (frame_time + 2 * self.cost),
            Motion::FullSpeed if generations < GENERATIONS_BETWEEN_READS * u128::from(self.slowdown) => {
                self.slowdown * LONGEST_BETWEEN_FRAMES
            }
            Motion::FullSpeed => {
                self.slowdown * frame_time.max(self.cost + (STEPPING_SHARE * self.cost).min(LONGEST_BETWEEN_FRAMES))
            }
        };
        Some(*start + wait)
    }
}
