//! Which generations a film or a plot looks at.

/// With no `--every`, a GIF has at most twice this many frames, and a plot twice this many marks.
pub const FRAMES: u128 = 200;
pub const MARKS: u128 = 2000;

/// Shares no factor with the common periods, or their oscillators would seem to stand still.
pub fn interval_for(generations: u128, samples: u128) -> u128 {
    let mut interval = generations / samples;
    while [2, 3, 5].into_iter().any(|factor| interval.is_multiple_of(factor)) {
        interval += 1;
    }
    interval
}
