//! Ruling out that a pattern on the plane repeats, moved or not, from a few of its generations.
//!
//! What repeats within n generations is in its cycle by then, and some multiple of its period is
//! between n/2 and n. So some generations in a row are compared with others, as many apart, across
//! that range: about √(2n) in all.

use foldhash::{HashMap, HashSet};

use super::{Result, Watch};
use crate::model::{Measurement, Point};

/// Shorter limits are tried first, each this many times the last, so that a short period is met soon.
const LIMITS_APART: u128 = 16;
const SHORTEST_LIMIT: u128 = 64;

/// What a move leaves the same, and is cheap to know.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Outline {
    population: u128,
    size: Option<[u64; 2]>,
}

impl Outline {
    pub fn of(Measurement { population, bounds }: Measurement) -> Self {
        Self { population, size: bounds.map(|bounds| [bounds.width(), bounds.height()]) }
    }
}

/// Whether the pattern surely does not repeat within `most` generations. The search gives up at a
/// generation that is not `affordable`. The simulation is left anywhere.
pub(super) fn ruled_out(watch: &mut Watch<'_>, most: u128, affordable: impl Fn(Measurement) -> bool) -> Result<bool> {
    let shorter = |&limit: &u128| Some(limit / LIMITS_APART).filter(|&limit| limit >= SHORTEST_LIMIT);
    let limits: Vec<_> = std::iter::successors(Some(most), shorter).collect();
    for &limit in limits.iter().rev() {
        if !approach(watch, limit, &affordable)? || may_be_in_cycle(watch, limit, &affordable)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Goes to an age, by steps that let a growing pattern be noticed in time. Says whether it got there.
fn approach(watch: &mut Watch<'_>, age: u128, affordable: impl Fn(Measurement) -> bool) -> Result<bool> {
    while watch.now() - watch.first < age {
        let so_far = watch.now() - watch.first;
        watch.run((1 << so_far.max(SHORTEST_LIMIT).ilog2()).min(age - so_far))?;
        if !affordable(watch.simulation.measure()?) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn may_be_in_cycle(watch: &mut Watch<'_>, longest: u128, affordable: impl Fn(Measurement) -> bool) -> Result<bool> {
    let (start, stride) = (watch.now(), 1_u128 << (longest / 2).isqrt().max(1).ilog2());
    let mut seen = Seen::default();
    for _ in 0..stride {
        seen.add(watch)?;
        watch.run(1)?;
    }
    for strides in longest / 2 / stride + 1..=longest.div_ceil(stride) {
        watch.run(strides * stride - (watch.now() - start))?;
        let measurement = watch.simulation.measure()?;
        if !affordable(measurement) || seen.may_hold(watch, measurement)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Enough about some generations to tell that another is none of them.
#[derive(Default)]
struct Seen {
    corners: HashMap<Outline, HashSet<Option<Point>>>,
    digests: HashSet<u64>,
}

fn corner(measurement: Measurement) -> Option<Point> {
    measurement.bounds.map(|bounds| bounds.corner())
}

impl Seen {
    fn add(&mut self, watch: &mut Watch<'_>) -> Result<()> {
        let measurement = watch.simulation.measure()?;
        self.corners.entry(Outline::of(measurement)).or_default().insert(corner(measurement));
        self.digests.insert(watch.digest()?);
        Ok(())
    }

    /// A digest tells cells apart only where they have not moved.
    fn may_hold(&self, watch: &mut Watch<'_>, measurement: Measurement) -> Result<bool> {
        let Some(corners) = self.corners.get(&Outline::of(measurement)) else { return Ok(false) };
        let may_have_moved = corners.iter().any(|&earlier| earlier != corner(measurement));
        Ok(may_have_moved || self.digests.contains(&watch.digest()?))
    }
}
