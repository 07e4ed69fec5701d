//! Counting what soups leave behind.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, VecDeque},
    ops::RangeInclusive,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use foldhash::HashMap;
use web_time::Instant;

use super::{
    Cursor, Result, Soups,
    cell_set::TorusCellSet,
    parts::Splitter,
    separate::{Cluster, Separator},
};
use crate::{
    model::{Density, Point, Rect, Rule, Soup, Torus, Universe},
    simulation::{Simulation, SimulationError, Start},
};

/// A soup's population is sampled every so many generations. All the common periods divide this.
const SAMPLE_INTERVAL: u128 = 120;
/// A population is steady if it recurs twice at one spacing, of up to this many samples.
const LONGEST_LAG: usize = 47;
const LONGEST_PERIOD: usize = 400;
const SIGHTINGS_KEPT: usize = 3;
/// The most unsettled soups whose seeds a census lists as it is taken.
const MOST_LISTED: usize = 100_000;
/// How often a worker merges its counts into the whole census.
const MERGE_INTERVAL: Duration = Duration::from_millis(50);

/// All that decides what a seed leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CensusSettings {
    /// It must not be a B0 rule.
    pub rule: Rule,
    /// Where each soup runs.
    pub torus: Torus,
    /// The cells that each soup covers.
    pub soup: Rect,
    /// The share of a soup's cells that are alive.
    pub density: Density,
    /// A soup that is not ash after so many generations is unsettled.
    pub generations: u128,
}

/// Where an object can be seen again. They are ordered by seed, generation, row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sighting {
    /// The seed of the soup.
    pub seed: u64,
    /// The generation at which the object was counted.
    pub generation: u128,
    /// The left column of its bounding box.
    pub x: i64,
    /// The top row of its bounding box.
    pub y: i64,
}

impl Ord for Sighting {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |sighting: &Self| (sighting.seed, sighting.generation, sighting.y, sighting.x);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Sighting {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// How often an object has come up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many have been counted.
    pub count: u64,
    /// The first few sightings, by seed.
    pub sightings: Vec<Sighting>,
}

impl Tally {
    fn add(&mut self, count: u64, sightings: impl IntoIterator<Item = Sighting>) {
        self.count = self.count.saturating_add(count);
        for sighting in sightings {
            let place = self.sightings.partition_point(|earlier| *earlier < sighting);
            if place < SIGHTINGS_KEPT {
                self.sightings.insert(place, sighting);
                self.sightings.truncate(SIGHTINGS_KEPT);
            }
        }
    }
}

/// What some soups have left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// The seeds of all the soups, in order, with no two ranges adjoining.
    pub seeds: Vec<RangeInclusive<u64>>,
    /// The seeds of the soups that did not become ash, in order. None of their objects is counted.
    pub unsettled: Vec<u64>,
    /// How many unsettled soups are not listed, past the first 100,000.
    pub unlisted: u64,
    /// The live cells of the soups that became ash.
    pub population: u128,
    /// The objects, by apgcode.
    pub objects: BTreeMap<String, Tally>,
}

/// What a worker has counted and not yet merged into the whole census.
struct WorkerCensus {
    census: Census,
    objects: HashMap<String, Tally>,
    separating: Duration,
    last_merged: Instant,
}

impl Default for WorkerCensus {
    fn default() -> Self {
        Self {
            census: Census::default(),
            objects: HashMap::default(),
            separating: Duration::ZERO,
            last_merged: Instant::now(),
        }
    }
}

impl Census {
    /// Runs the soups of these seeds, and also returns the time that separating took, over all
    /// threads. `go_on` hears how many soups are done. If it stops the census, only those are counted.
    pub fn take(
        settings: CensusSettings,
        seeds: RangeInclusive<u64>,
        soups: Soups,
        mut go_on: impl FnMut(u64) -> bool,
    ) -> Result<(Self, Duration)> {
        let mut census = Self::default();
        let separating = census.extend(settings, seeds, soups, |census| go_on(census.soups() as u64))?;
        Ok((census, separating))
    }

    /// Like [`take`](Self::take), but adds to this census, which must have the same settings, and
    /// skips the seeds that it has. `go_on` sees the census as it grows. After a failure, the census is
    /// still correct for the seeds that it lists.
    pub fn extend(
        &mut self,
        settings: CensusSettings,
        seeds: RangeInclusive<u64>,
        soups: Soups,
        mut go_on: impl FnMut(&Self) -> bool,
    ) -> Result<Duration> {
        let CensusSettings { rule, torus, soup, density, .. } = settings;
        if rule.fills_empty_space() {
            return Err(SimulationError::NoAsh(rule));
        }
        let missing = self.missing(seeds);
        // The count tells the workers how many of them are needed.
        let how_many = usize::try_from(count_of(&missing)).unwrap_or(usize::MAX);
        let (most_listed, whole) = (MOST_LISTED.max(self.unsettled.len()), Mutex::new(self));
        let whole = || whole.lock().unwrap_or_else(PoisonError::into_inner);
        let tools = || (Separator::new(torus.into(), rule, LONGEST_PERIOD), Splitter::new(rule));
        let count = |simulation: &mut Simulation,
                     tools: &mut _,
                     worker: &mut WorkerCensus,
                     seed,
                     go_on: &mut dyn FnMut(f64) -> bool| {
            simulation.set_rule(rule)?;
            simulation.load(Start::Soup(Soup { density, seed, rect: soup }))?;
            worker.count(&mut Cursor::new(simulation, go_on), tools, settings, seed)?;
            if worker.last_merged.elapsed() >= MERGE_INTERVAL {
                worker.merge_into(&mut whole(), most_listed);
            }
            Ok(())
        };
        let mut separating = Duration::ZERO;
        let jobs = missing.into_iter().flatten().take(how_many);
        for mut worker in soups.run(torus, jobs, tools, count, |_| go_on(&whole()))? {
            worker.merge_into(&mut whole(), most_listed);
            separating += worker.separating;
        }
        Ok(separating)
    }

    /// The parts of `seeds` that this census lacks.
    fn missing(&self, seeds: RangeInclusive<u64>) -> Vec<RangeInclusive<u64>> {
        let (mut missing, mut next) = (Vec::new(), Some(*seeds.start()));
        for done in &self.seeds {
            let Some(first) = next else { break };
            if first < *done.start() {
                missing.push(first..=(done.start() - 1).min(*seeds.end()));
            }
            next = done.end().checked_add(1).map(|after| after.max(first));
        }
        missing.extend(next.map(|first| first..=*seeds.end()));
        missing.retain(|range| !range.is_empty());
        missing
    }

    /// The number of soups that did not become ash.
    pub fn unsettled_soups(&self) -> u64 {
        self.unlisted.saturating_add(self.unsettled.len() as u64)
    }

    /// The number of soups.
    pub fn soups(&self) -> u128 {
        count_of(&self.seeds)
    }

    /// Adds a census that has the same settings, unless a seed is in both: then it returns that seed.
    pub fn merge(&mut self, other: Self) -> std::result::Result<(), u64> {
        let mut all: Vec<_> = self.seeds.iter().chain(&other.seeds).collect();
        all.sort_by_key(|seeds| seeds.start());
        if let Some(pair) = all.windows(2).find(|pair| pair[0].end() >= pair[1].start()) {
            return Err(*pair[1].start());
        }
        self.absorb(other);
        Ok(())
    }

    fn absorb(&mut self, other: Self) {
        self.seeds.extend(other.seeds);
        self.seeds.sort_by_key(|seeds| *seeds.start());
        self.seeds.dedup_by(|later, earlier| {
            let adjoins = earlier.end().checked_add(1) == Some(*later.start());
            if adjoins {
                *earlier = *earlier.start()..=*later.end();
            }
            adjoins
        });
        self.unsettled.extend(other.unsettled);
        self.unsettled.sort();
        self.unlisted = self.unlisted.saturating_add(other.unlisted);
        self.population = self.population.saturating_add(other.population);
        for (code, tally) in other.objects {
            self.objects.entry(code).or_default().add(tally.count, tally.sightings);
        }
    }
}

fn count_of(seeds: &[RangeInclusive<u64>]) -> u128 {
    seeds.iter().map(|seeds| u128::from(seeds.end() - seeds.start()) + 1).sum()
}

impl WorkerCensus {
    fn merge_into(&mut self, whole: &mut Census, most_listed: usize) {
        whole.absorb(Census { objects: self.objects.drain().collect(), ..std::mem::take(&mut self.census) });
        whole.unlisted += whole.unsettled.len().saturating_sub(most_listed) as u64;
        whole.unsettled.truncate(most_listed);
        self.last_merged = Instant::now();
    }

    /// Runs one soup until it is ash or its time is up, and records the result.
    fn count(
        &mut self,
        cursor: &mut Cursor<'_>,
        (separator, splitter): &mut (Separator, Splitter),
        settings: CensusSettings,
        seed: u64,
    ) -> Result<()> {
        let (mut populations, mut failures, mut samples_to_skip) = (VecDeque::new(), 0, 0_u64);
        loop {
            let population = cursor.simulation.measure()?.population;
            populations.truncate(2 * LONGEST_LAG);
            populations.push_front(population);
            let is_last = cursor.now() >= settings.generations;
            samples_to_skip = samples_to_skip.saturating_sub(1);
            let is_worth_separating = samples_to_skip == 0 && (population == 0 || is_steady(&populations));
            if is_last || is_worth_separating {
                let cells = cursor.simulation.engine().read(settings.torus.rect())?;
                let start = Instant::now();
                let clusters = separator.separate(TorusCellSet::new(settings.torus, cells.clone()), cells.live_cells());
                for cluster in clusters.iter().flatten() {
                    self.record(cluster, splitter, settings.torus, seed, cursor.now());
                }
                self.separating += start.elapsed();
                if clusters.is_some() {
                    self.census.population += population;
                    break;
                }
                // What never separates, such as a maze, is tried ever more seldom.
                failures += 1;
                samples_to_skip = 1_u64.unbounded_shl(failures / 4).max(u64::from(failures));
            }
            if is_last {
                self.census.unsettled.push(seed);
                break;
            }
            cursor.run(SAMPLE_INTERVAL.min(settings.generations - cursor.now()))?;
        }
        self.census.seeds.push(seed..=seed);
        Ok(())
    }

    fn record(
        &mut self,
        Cluster { corner, behaviour }: &Cluster,
        splitter: &mut Splitter,
        torus: Torus,
        seed: u64,
        generation: u128,
    ) {
        for part in behaviour.parts(splitter) {
            let sighting = || {
                let place = Point { x: corner.x + part.corner.x, y: corner.y + part.corner.y };
                let Point { x, y } = Universe::from(torus).cell_at(place);
                [Sighting { seed, generation, x, y }]
            };
            match self.objects.get_mut(&*part.apgcode) {
                Some(tally) if tally.sightings.get(SIGHTINGS_KEPT - 1).is_some_and(|last| last.seed < seed) => {
                    tally.count += 1
                }
                Some(tally) => tally.add(1, sighting()),
                None => self.objects.entry(part.apgcode.to_string()).or_default().add(1, sighting()),
            }
        }
    }
}

/// Whether the latest population, which comes first, occurred twice before at equal spacing.
fn is_steady(populations: &VecDeque<u128>) -> bool {
    let ago = |samples: usize| populations.get(samples);
    (1..=LONGEST_LAG).any(|lag| ago(lag) == ago(0) && ago(2 * lag) == ago(0))
}
