//! When a pattern on the plane has settled, apart from spaceships that escape.
//!
//! Now and then it is separated into clusters. If each repeats alone and none will disturb another, they
//! foretell every later generation. Run backwards, they also match the past, up to a point.

use super::{
    Identity, Result, Settled,
    courses::{Course, Traffic},
    cycle, gcd,
    ground::{Ground, PlaneGround},
    identify,
    separate::{Cluster, Separator},
    watch::{Trail, Watch},
};
use crate::model::{Pattern, Point, Universe};

const LONGEST_PERIOD: usize = 1200;
const FIRST_WAIT: u128 = 30;
/// Above this population, it must keep coming back before separating is worth a try.
const CHEAP_TO_SEPARATE: u128 = 5000;
/// The same for the first look and the last, which catch periods that the test for that misses.
const MOST_SEPARATED_BLIND: u128 = 1 << 20;
/// Separating spells every cell out, and HashLife may hold trillions.
const MOST_SEPARATED: u128 = 1 << 24;
const MOST_BYTES: u64 = 1 << 30;
/// At the last look, near misses are followed this many generations ahead, which an `f64` times well.
const FURTHEST_ENCOUNTER: f64 = (1_u64 << 40) as f64;

pub(super) fn settle(watch: &mut Watch<'_>, most: u128) -> Result<Option<Settled>> {
    let (mut trail, end) = (Trail::default(), watch.simulation.generation_after(most)?);
    let mut separator = Separator::new(Universe::Plane, watch.simulation.rule(), LONGEST_PERIOD);
    let mut widest = 0;
    let settled = loop {
        let snapshot = trail.add(watch)?;
        let (now, measurement) = (snapshot.header.generation, snapshot.cells.measure());
        let affordable = if now == watch.first || now >= end { MOST_SEPARATED_BLIND } else { CHEAP_TO_SEPARATE };
        let is_promising = measurement.population <= affordable
            || measurement.population <= MOST_SEPARATED && population_recurs(watch, measurement.population)?;
        let cells = is_promising.then(|| snapshot.cells.clone().into_pattern(MOST_BYTES)).flatten();
        let clusters = cells.and_then(|cells| separator.separate(ground(&cells), cells.live_cells()));
        let horizon = if now >= end { FURTHEST_ENCOUNTER } else { 0.0 };
        if let Some(clusters) = clusters
            && let Some(forecast) = Forecast::new(watch, clusters, now, horizon)?
            && forecast.survives_encounters(watch, &trail)?
        {
            break Some(forecast.go_to_start(watch, &trail)?);
        }
        // An oscillator may be too large or too slow to be a cluster.
        let span = measurement.bounds.map_or(0, |bounds| bounds.width().saturating_add(bounds.height()));
        if span <= widest
            && let Some(period) = cycle::period_within(watch, (now - watch.first) / 2)?
        {
            break cycle::go_to_start_of_cycle(watch, &trail, period)?;
        }
        if now >= end {
            break if span <= widest.saturating_add(widest / 8) { one_large_ship(watch, &trail, most)? } else { None };
        }
        widest = widest.max(span);
        let next = now.saturating_add(((now - watch.first) / 2).max(FIRST_WAIT)).max(watch.now());
        trail.seek(watch, next.min(end))?;
    };
    match settled.filter(|settled| settled.at <= end) {
        None => trail.seek(watch, end).map(|()| None),
        settled => Ok(settled),
    }
}

/// A spaceship may be too large to be a cluster, but alone it can be identified.
fn one_large_ship(watch: &mut Watch<'_>, trail: &Trail, most: u128) -> Result<Option<Settled>> {
    trail.seek(watch, watch.first)?;
    let Identity::Periodic(ship) = identify::on_the_plane(watch, most.min(LONGEST_PERIOD as u128), |_| true)? else {
        return Ok(None);
    };
    trail.seek(watch, ship.from)?;
    Ok(Some(Settled { at: ship.from, period: if ship.speed().is_some() { 1 } else { ship.period } }))
}

fn ground(cells: &Pattern) -> PlaneGround {
    cells.live_cells().collect()
}

/// Whether the population comes back after a multiple of any of the common periods, and then again.
/// A replicator's often comes back once.
fn population_recurs(watch: &mut Watch<'_>, population: u128) -> Result<bool> {
    let laps = ((watch.now() - watch.first) / 2400).clamp(1, 23);
    let mut is_back_after = |generations| {
        watch.run(generations)?;
        Result::Ok(watch.simulation.measure()?.population == population)
    };
    for lap in 1..=laps {
        if is_back_after(120)? {
            return is_back_after(120 * lap);
        }
    }
    Ok(false)
}

/// Clusters at a generation, each going its own way.
struct Forecast {
    clusters: Vec<Cluster>,
    generation: u128,
    /// The generations from and to which two of them are near each other, in order.
    encounters: Vec<[u128; 2]>,
}

impl Forecast {
    /// There is none if two will be near each other `horizon` generations on, or later.
    fn new(watch: &mut Watch<'_>, clusters: Vec<Cluster>, generation: u128, horizon: f64) -> Result<Option<Self>> {
        let traffic: Traffic = clusters.iter().map(Course::of).collect();
        let just_before_start = -((generation - watch.first) as f64) - 2.0;
        let mut encounters = Vec::new();
        for [start, end] in traffic.encounters(just_before_start) {
            if end >= horizon {
                return Ok(None);
            }
            watch.check_in()?;
            encounters.push([start - 1.0, end + 1.0].map(|time| generation.saturating_add_signed(time as i128)));
        }
        encounters.sort_unstable();
        Ok(Some(Self { clusters, generation, encounters }))
    }

    fn is_met(&self, watch: &mut Watch<'_>) -> Result<bool> {
        let offset = watch.now().wrapping_sub(self.generation) as i128;
        let foretold = || {
            self.clusters.iter().flat_map(move |Cluster { corner, behaviour }| {
                behaviour.orbit.cells_at(offset).map(|cell| Point { x: corner.x + cell.x, y: corner.y + cell.y })
            })
        };
        if watch.simulation.measure()?.population != foretold().count() as u128 {
            return Ok(false);
        }
        let mut cells = ground(&watch.simulation.snapshot()?.cells.into_pattern(u64::MAX).unwrap_or_default());
        Ok(foretold().all(|cell| cells.take(cell)))
    }

    /// Whether it is met all through the encounters that are still to come.
    fn survives_encounters(&self, watch: &mut Watch<'_>, trail: &Trail) -> Result<bool> {
        let mut checked = self.generation;
        for &[start, end] in &self.encounters {
            for generation in start.max(checked.saturating_add(1))..=end {
                trail.seek(watch, generation)?;
                if !self.is_met(watch)? {
                    return Ok(false);
                }
            }
            checked = checked.max(end);
        }
        Ok(true)
    }

    /// Goes to the first generation from which the forecast is always met.
    fn go_to_start(&self, watch: &mut Watch<'_>, trail: &Trail) -> Result<Settled> {
        watch.go_to_first(&trail.0, self.generation, |watch| self.is_met(watch))?;
        // A ship that passed close by something since then may have struck a spark, and left no trace.
        let mut first = watch.simulation.snapshot()?;
        for &[start, end] in self.encounters.iter().filter(|&&[start, _]| start < self.generation) {
            let mut was_met = true;
            while watch.now() < end || !was_met {
                watch.run(start.saturating_sub(watch.now()).max(1))?;
                if !std::mem::replace(&mut was_met, self.is_met(watch)?) {
                    first = watch.simulation.snapshot()?;
                }
            }
        }
        watch.simulation.restore(&first)?;

        let still = self.clusters.iter().map(|cluster| &cluster.behaviour.orbit).filter(|orbit| !orbit.moves());
        let periods = still.map(|orbit| orbit.period() as u128);
        Ok(Settled {
            at: watch.now(),
            period: periods.fold(1, |all, period| (all / gcd(all, period)).saturating_mul(period)),
        })
    }
}
