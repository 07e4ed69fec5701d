//! Work that is done a slice at a time, between frames.

use std::time::Duration;

use web_time::Instant;

/// How often to look whether the device has finished something.
pub const DEVICE_POLL: Duration = Duration::from_millis(1);

/// How a slice of work ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SliceOutcome<T = ()> {
    Done(T),
    Yielded(YieldReason),
}

/// Why work has stopped before it is done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum YieldReason {
    OutOfTime,
    DeviceBusy,
}

impl YieldReason {
    /// When to carry on with work whose slice began `now`.
    pub fn resume_at(self, now: Instant) -> Instant {
        match self {
            Self::OutOfTime => now,
            Self::DeviceBusy => now + DEVICE_POLL,
        }
    }
}
