//! Which generations a film or a plot looks at.

use toruslife::model::Universe;

/// With no `--every`, a GIF has at most twice this many frames, and a plot twice this many marks.
pub const FRAMES: u128 = 200;
pub const MARKS: u128 = 2000;

/// Beyond this, HashLife is far quicker over a power of two than over any other interval.
const LONGEST_ODD_ON_THE_PLANE: u128 = 32;

/// The generations between samples. Where possible, the interval shares no factor with the common
/// periods, or their oscillators would seem to stand still.
pub fn interval_for(generations: u128, samples: u128, universe: Universe) -> u128 {
    let mut interval = generations / samples;
    if universe == Universe::Plane && interval > LONGEST_ODD_ON_THE_PLANE {
        return interval.next_power_of_two();
    }
    while [2, 3, 5].into_iter().any(|factor| interval.is_multiple_of(factor)) {
        interval += 1;
    }
    interval
}
