//! Ruling out that a pattern on the plane repeats, moved or not, from a few of its generations.
//!
//! What repeats within n generations is in its cycle by then, and some multiple of its period is
//! between n/2 and n. So a block of consecutive generations is compared with later ones, a block's
//! length apart, across that range: about √(2n) generations in all.

use foldhash::{HashMap, HashSet};

use super::{Cursor, Result};
use crate::model::{Measurement, Point};

/// Shorter limits are tried first, each this many times the last, so that a short period is met soon.
const LIMITS_APART: u128 = 16;
const SHORTEST_LIMIT: u128 = 64;

/// What a translation leaves the same, and is cheap to measure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PopulationAndSize {
    population: u128,
    size: Option<[u64; 2]>,
}

impl PopulationAndSize {
    pub fn of(Measurement { population, bounds }: Measurement) -> Self {
        Self { population, size: bounds.map(|bounds| [bounds.width(), bounds.height()]) }
    }
}

/// Whether the pattern surely does not repeat within `most` generations. The search gives up at a
/// generation that is not `affordable`. The simulation may be left at any generation.
pub(super) fn ruled_out(cursor: &mut Cursor<'_>, most: u128, affordable: impl Fn(Measurement) -> bool) -> Result<bool> {
    let shorter = |&limit: &u128| Some(limit / LIMITS_APART).filter(|&limit| limit >= SHORTEST_LIMIT);
    let limits: Vec<_> = std::iter::successors(Some(most), shorter).collect();
    for &limit in limits.iter().rev() {
        if !approach(cursor, limit, &affordable)? || may_be_in_cycle(cursor, limit, &affordable)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Goes to an age, by steps that let a growing pattern be noticed in time. Says whether it got there.
fn approach(cursor: &mut Cursor<'_>, age: u128, affordable: impl Fn(Measurement) -> bool) -> Result<bool> {
    while cursor.now() - cursor.first_generation < age {
        let so_far = cursor.now() - cursor.first_generation;
        cursor.run((1 << so_far.max(SHORTEST_LIMIT).ilog2()).min(age - so_far))?;
        if !affordable(cursor.simulation.measure()?) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn may_be_in_cycle(cursor: &mut Cursor<'_>, longest: u128, affordable: impl Fn(Measurement) -> bool) -> Result<bool> {
    let (start, stride) = (cursor.now(), 1_u128 << (longest / 2).isqrt().max(1).ilog2());
    let mut seen = Seen::default();
    for _ in 0..stride {
        seen.add(cursor)?;
        cursor.run(1)?;
    }
    for strides in longest / 2 / stride + 1..=longest.div_ceil(stride) {
        cursor.run(strides * stride - (cursor.now() - start))?;
        let measurement = cursor.simulation.measure()?;
        if !affordable(measurement) || seen.may_include(cursor, measurement)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A summary of some generations, enough to tell that another repeats none of them.
#[derive(Default)]
struct Seen {
    corners: HashMap<PopulationAndSize, HashSet<Option<Point>>>,
    digests: HashSet<u64>,
}

fn corner(measurement: Measurement) -> Option<Point> {
    measurement.bounds.map(|bounds| bounds.corner())
}

impl Seen {
    fn add(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let measurement = cursor.simulation.measure()?;
        self.corners.entry(PopulationAndSize::of(measurement)).or_default().insert(corner(measurement));
        self.digests.insert(cursor.digest()?);
        Ok(())
    }

    /// Whether the present generation may repeat one of these. Digests change with position, so they
    /// can rule that out only for a pattern that has not moved.
    fn may_include(&self, cursor: &mut Cursor<'_>, measurement: Measurement) -> Result<bool> {
        let Some(corners) = self.corners.get(&PopulationAndSize::of(measurement)) else { return Ok(false) };
        let may_have_moved = corners.iter().any(|&earlier| earlier != corner(measurement));
        Ok(may_have_moved || self.digests.contains(&cursor.digest()?))
    }
}
