//! When a pattern on the plane has settled, apart from spaceships that escape.
//!
//! At growing intervals, the pattern is separated into clusters. If each repeats alone and none will
//! disturb another, they predict every later generation. Run backwards, they also match the past, back
//! to where the pattern settled.

use super::{
    Identity, Result, Settled,
    cell_set::{CellSet, PlaneCellSet},
    cursor::{Cursor, Snapshots},
    cycle, gcd, identify,
    separate::{Cluster, Separator},
    trajectories::{Trajectory, TrajectoryGroups},
};
use crate::model::{Pattern, Point, Universe};

const LONGEST_PERIOD: usize = 1200;
const SHORTEST_INTERVAL: u128 = 30;
/// A pattern with more live cells than this is separated only if its population recurs.
const CHEAP_TO_SEPARATE: u128 = 5000;
/// Replaces `CHEAP_TO_SEPARATE` at the first and the last generation, to catch the periods that
/// `population_recurs` misses.
const MOST_SEPARATED_AT_ENDS: u128 = 1 << 20;
/// No larger population is separated: that lists every cell, and HashLife may hold trillions.
const MOST_SEPARATED: u128 = 1 << 24;
const MOST_BYTES: u64 = 1 << 30;
/// At the last generation, near misses are followed this many generations ahead, which an `f64` still times well.
const FURTHEST_ENCOUNTER: f64 = (1_u64 << 40) as f64;

pub(super) fn settle(cursor: &mut Cursor<'_>, most: u128) -> Result<Option<Settled>> {
    let (mut snapshots, end) = (Snapshots::default(), cursor.simulation.generation_after(most)?);
    let mut separator = Separator::new(Universe::Plane, cursor.simulation.rule(), LONGEST_PERIOD);
    let mut widest = 0;
    let settled = loop {
        let snapshot = snapshots.add(cursor)?;
        let (now, measurement) = (snapshot.header.generation, snapshot.cells.measure());
        let is_first_or_last = now == cursor.first_generation || now >= end;
        let cells = if is_worth_separating(cursor, measurement.population, is_first_or_last)? {
            snapshot.cells.clone().into_pattern(MOST_BYTES)
        } else {
            None
        };
        let clusters = cells.and_then(|cells| separator.separate(cell_set(&cells), cells.live_cells()));
        let horizon = if now >= end { FURTHEST_ENCOUNTER } else { 0.0 };
        if let Some(clusters) = clusters
            && let Some(forecast) = Forecast::new(cursor, clusters, now, horizon)?
            && forecast.survives_encounters(cursor, &snapshots)?
        {
            break Some(forecast.go_to_start(cursor, &snapshots)?);
        }
        // An oscillator may be too large or too slow to be a cluster.
        let span = measurement.bounds.map_or(0, |bounds| bounds.width().saturating_add(bounds.height()));
        if span <= widest
            && let Some(period) = cycle::period_within(cursor, (now - cursor.first_generation) / 2)?
        {
            break cycle::go_to_start_of_cycle(cursor, &snapshots, period)?;
        }
        if now >= end {
            let has_kept_its_size = span <= widest.saturating_add(widest / 8);
            break if has_kept_its_size { one_large_ship(cursor, &snapshots, most)? } else { None };
        }
        widest = widest.max(span);
        let next = now.saturating_add(((now - cursor.first_generation) / 2).max(SHORTEST_INTERVAL)).max(cursor.now());
        snapshots.seek(cursor, next.min(end))?;
    };
    match settled.filter(|settled| settled.at <= end) {
        None => snapshots.seek(cursor, end).map(|()| None),
        settled => Ok(settled),
    }
}

fn is_worth_separating(cursor: &mut Cursor<'_>, population: u128, is_first_or_last: bool) -> Result<bool> {
    let always_up_to = if is_first_or_last { MOST_SEPARATED_AT_ENDS } else { CHEAP_TO_SEPARATE };
    if population <= always_up_to {
        return Ok(true);
    }
    Ok(population <= MOST_SEPARATED && population_recurs(cursor, population)?)
}

/// A spaceship may be too large to be a cluster, but alone it can be identified.
fn one_large_ship(cursor: &mut Cursor<'_>, snapshots: &Snapshots, most: u128) -> Result<Option<Settled>> {
    snapshots.seek(cursor, cursor.first_generation)?;
    let Identity::Periodic(ship) = identify::on_the_plane(cursor, most.min(LONGEST_PERIOD as u128), |_| true)? else {
        return Ok(None);
    };
    snapshots.seek(cursor, ship.from)?;
    Ok(Some(Settled { at: ship.from, period: if ship.speed().is_some() { 1 } else { ship.period } }))
}

fn cell_set(cells: &Pattern) -> PlaneCellSet {
    cells.live_cells().collect()
}

/// Whether the population comes back after a multiple of any of the common periods, and then again.
/// A replicator's often comes back once.
fn population_recurs(cursor: &mut Cursor<'_>, population: u128) -> Result<bool> {
    let tries = ((cursor.now() - cursor.first_generation) / 2400).clamp(1, 23);
    let mut is_back_after = |generations| {
        cursor.run(generations)?;
        Result::Ok(cursor.simulation.measure()?.population == population)
    };
    for multiple in 1..=tries {
        if is_back_after(120)? {
            return is_back_after(120 * multiple);
        }
    }
    Ok(false)
}

/// A prediction of every generation, from clusters that each evolve alone.
struct Forecast {
    clusters: Vec<Cluster>,
    generation: u128,
    /// The generations from and to which two of them are near each other, in order.
    encounters: Vec<[u128; 2]>,
}

impl Forecast {
    /// Returns `None` if two clusters will be near each other `horizon` generations on, or later.
    fn new(cursor: &mut Cursor<'_>, clusters: Vec<Cluster>, generation: u128, horizon: f64) -> Result<Option<Self>> {
        let trajectories: TrajectoryGroups = clusters.iter().map(Trajectory::of).collect();
        let just_before_start = -((generation - cursor.first_generation) as f64) - 2.0;
        let mut encounters = Vec::new();
        for [start, end] in trajectories.encounters(just_before_start) {
            if end >= horizon {
                return Ok(None);
            }
            cursor.report_progress()?;
            encounters.push([start - 1.0, end + 1.0].map(|time| generation.saturating_add_signed(time as i128)));
        }
        encounters.sort_unstable();
        Ok(Some(Self { clusters, generation, encounters }))
    }

    /// Whether the present cells are exactly those predicted.
    fn holds_now(&self, cursor: &mut Cursor<'_>) -> Result<bool> {
        let offset = cursor.now().wrapping_sub(self.generation) as i128;
        let predicted = || {
            self.clusters.iter().flat_map(move |Cluster { corner, behaviour }| {
                behaviour.orbit.cells_at(offset).map(|cell| Point { x: corner.x + cell.x, y: corner.y + cell.y })
            })
        };
        if cursor.simulation.measure()?.population != predicted().count() as u128 {
            return Ok(false);
        }
        let mut cells = cell_set(&cursor.simulation.snapshot()?.cells.into_pattern(u64::MAX).unwrap_or_default());
        Ok(predicted().all(|cell| cells.take(cell)))
    }

    /// Whether the forecast holds all through the encounters that are still to come.
    fn survives_encounters(&self, cursor: &mut Cursor<'_>, snapshots: &Snapshots) -> Result<bool> {
        let mut checked = self.generation;
        for &[start, end] in &self.encounters {
            for generation in start.max(checked.saturating_add(1))..=end {
                snapshots.seek(cursor, generation)?;
                if !self.holds_now(cursor)? {
                    return Ok(false);
                }
            }
            checked = checked.max(end);
        }
        Ok(true)
    }

    /// Goes to the first generation from which the forecast always holds.
    fn go_to_start(&self, cursor: &mut Cursor<'_>, snapshots: &Snapshots) -> Result<Settled> {
        cursor.go_to_first(&snapshots.0, self.generation, |cursor| self.holds_now(cursor))?;
        // Bisection can miss a brief mismatch: a ship that passed close to something may have made a
        // spark that left no trace. So past encounters are checked generation by generation.
        let mut first = cursor.simulation.snapshot()?;
        for &[start, end] in self.encounters.iter().filter(|&&[start, _]| start < self.generation) {
            let mut holds = true;
            while cursor.now() < end || !holds {
                cursor.run(start.saturating_sub(cursor.now()).max(1))?;
                let follows_a_mismatch = !holds;
                holds = self.holds_now(cursor)?;
                if follows_a_mismatch {
                    first = cursor.simulation.snapshot()?;
                }
            }
        }
        cursor.simulation.restore(&first)?;

        let still = self.clusters.iter().map(|cluster| &cluster.behaviour.orbit).filter(|orbit| !orbit.moves());
        let periods = still.map(|orbit| orbit.period() as u128);
        Ok(Settled {
            at: cursor.now(),
            period: periods.fold(1, |all, period| (all / gcd(all, period)).saturating_mul(period)),
        })
    }
}
