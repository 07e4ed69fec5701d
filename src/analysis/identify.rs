//! Whether a pattern is a still life, an oscillator or a spaceship.

use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::{
    Cursor, Result, cycle, gcd,
    repeats::{self, PopulationAndSize},
};
use crate::{
    engine::{EngineError, EngineKind},
    format::{Document, apgcode},
    model::{Cells, Measurement, Pattern, Point, Rect, State, Torus, Universe},
    simulation::{EngineOptions, Setup, SetupOptions, Simulation, SimulationError},
};

/// A code is given for an object whose phases' bounding boxes have up to so many cells in all.
const MOST_ENCODED: u128 = 1 << 24;
/// A pattern that takes more memory than this to spell out can be found to repeat only in place.
const MOST_BYTES: u64 = 1 << 30;

/// A pattern that has grown past both of these is taken never to repeat.
const MOST_GROWTH: u128 = 100;
const MOST_GROWN_CELLS: u128 = 100_000;
/// From this population on, it pays to rule out a repeat by sampling before comparing every generation.
const WORTH_SAMPLING: u128 = 1000;
/// HashLife's memory cap when a torus's pattern is tried on the plane.
const TRIAL_BYTES: u64 = 128 << 20;
/// Under a B0 rule a small torus stands in for the plane, with this much room on each side.
const B0_MARGIN: u64 = 128;
const LONGEST_B0_TRIAL: u64 = 768;

/// What a pattern turns out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Identity {
    /// It repeats.
    Periodic(Periodic),
    /// It is empty from this generation on.
    Dies(u128),
    /// It has not repeated in this many generations: all that were allowed, or as many as it took
    /// to pass 100,000 cells and 100 times its first population.
    Unknown(u128),
}

/// A still life, an oscillator or a spaceship.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Periodic {
    /// The first generation of the cycle.
    pub from: u128,
    /// The generations until it repeats.
    pub period: u128,
    /// How far it moves in that time.
    pub displacement: Point,
    /// The least and the most live cells of any phase. Under a B0 rule, a pattern with room to spare
    /// counts the cells that differ from the space round it.
    pub population: RangeInclusive<u128>,
    /// Its canonical code, unless it is very large, needs its torus, or has a B0 rule.
    pub apgcode: Option<String>,
}

impl Identity {
    /// `still life`, `oscillator`, `spaceship`, `dies` or `unknown`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Periodic(periodic) if periodic.speed().is_some() => "spaceship",
            Self::Periodic(Periodic { period: 1, .. }) => "still life",
            Self::Periodic(_) => "oscillator",
            Self::Dies(_) => "dies",
            Self::Unknown(_) => "unknown",
        }
    }
}

impl Periodic {
    /// Such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`, if it moves.
    pub fn speed(&self) -> Option<String> {
        let [x, y] = [self.displacement.x, self.displacement.y].map(|cells| u128::from(cells.unsigned_abs()));
        let common = gcd(gcd(x, y), self.period);
        let (major, minor, period) = (x.max(y) / common, x.min(y) / common, self.period / common);
        let per = if period == 1 { String::new() } else { format!("/{period}") };
        let cells = if major == 1 { String::new() } else { major.to_string() };
        Some(match minor {
            _ if major == 0 => return None,
            0 => format!("{cells}c{per} orthogonal"),
            _ if minor == major => format!("{cells}c{per} diagonal"),
            _ => format!("({major},{minor})c{per} oblique"),
        })
    }
}

/// Runs a pattern to see whether it repeats, in place or not, within `most` generations. The
/// simulation may be left at any generation. `go_on` hears how many generations have been reached.
///
/// A pattern that leaves its torus room to spare is what it would be on the plane. Any other is
/// judged by the whole state of the torus.
///
/// ```
/// use toruslife::{Simulation, analysis::{Identity, identify}};
///
/// let mut life = Simulation::of(toruslife::load("lwss")?)?;
/// let Identity::Periodic(ship) = identify(&mut life, 100, |_| true)? else { panic!() };
/// assert_eq!(ship.speed().as_deref(), Some("c/2 orthogonal"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn identify(simulation: &mut Simulation, most: u128, mut go_on: impl FnMut(f64) -> bool) -> Result<Identity> {
    let Universe::Torus(torus) = simulation.universe() else {
        return on_the_plane(&mut Cursor::new(simulation, &mut go_on), most, |_| true);
    };
    match with_room_to_spare(simulation, torus, most, &mut go_on) {
        Ok(None) | Err(SimulationError::Engine(EngineError::MemoryCap(_))) => {}
        Ok(Some(identity)) => return Ok(identity),
        Err(error) => return Err(error),
    }
    let cursor = &mut Cursor::new(simulation, &mut go_on);
    match cycle::settle(cursor, most)? {
        Some(settled) if settled.at - cursor.first_generation + settled.period <= most => {
            describe(cursor, settled.period, false)
        }
        _ => Ok(Identity::Unknown(most)),
    }
}

/// What a torus's pattern would be on the plane, if that shows before it runs out of room.
fn with_room_to_spare(
    simulation: &mut Simulation,
    torus: Torus,
    most: u128,
    go_on: &mut dyn FnMut(f64) -> bool,
) -> Result<Option<Identity>> {
    let (rule, mut document) = (simulation.rule(), simulation.foreground()?);
    document.cells = simulation.universe().made_whole(document.cells);
    let bounds = document.cells.measure().bounds.unwrap_or(Rect::centred(1, 1));
    if !torus.holds(bounds.grown(1)) {
        return Ok(None);
    }
    let mut universe = Universe::Plane;
    if rule.fills_empty_space() {
        let side = bounds.width().max(bounds.height()) + 2 * B0_MARGIN;
        let Some(stand_in) = Torus::new(side, side).ok().filter(|_| side <= LONGEST_B0_TRIAL) else { return Ok(None) };
        (universe, document.cells) = (stand_in.into(), centred(document.cells));
    }
    let has_room = |bounds: Rect| torus.holds(bounds.grown(1)) && universe.rect().contains(bounds.grown(1));
    let mut alone = trial_setup(document, universe)?.simulation(None)?;
    Ok(match on_the_plane(&mut Cursor::new(&mut alone, go_on), most, has_room)? {
        Identity::Unknown(_) => None,
        // Under a B0 rule, a pattern that vanishes does not leave the universe empty.
        Identity::Dies(_) if rule.fills_empty_space() => None,
        identity => Some(identity),
    })
}

/// The setup for trying a small pattern apart from its own universe, with no GPU and little memory.
pub(super) fn trial_setup(mut document: Document, universe: Universe) -> Result<Setup> {
    // The cells are laid out already, so they must not be cut from their torus again.
    document.header.torus = None;
    let engine =
        EngineOptions { kind: Some(EngineKind::Cpu), max_memory: Some(TRIAL_BYTES) }.as_far_as_they_suit(universe);
    Setup::new(document, SetupOptions { universe: Some(universe), engine, ..SetupOptions::default() })
}

fn centred(cells: Cells) -> Cells {
    let background = cells.background();
    let listed = cells.into_pattern(u64::MAX).unwrap_or_default().centred();
    if background == State::ALIVE { Cells::all_but(listed) } else { listed.into() }
}

/// Whether the present foreground is an earlier one, perhaps moved.
fn is_repeat_of(cursor: &mut Cursor<'_>, earlier: &Document) -> Result<bool> {
    let (before, now) = (earlier.cells.measure(), cursor.simulation.measure_foreground()?);
    if PopulationAndSize::of(before) != PopulationAndSize::of(now) {
        return Ok(false);
    }
    let cells = cursor.simulation.foreground()?.cells;
    if cells.background() != earlier.cells.background() {
        return Ok(false);
    }
    if before.bounds == now.bounds {
        return Ok(cells == earlier.cells);
    }
    let shape = |cells: Cells| Pattern::from_points(cells.into_pattern(MOST_BYTES)?.centred().live_cells()).ok();
    Ok(shape(cells).is_some_and(|cells| Some(cells) == shape(earlier.cells.clone())))
}

/// Identifies a pattern as if on the plane. It is unknown if its bounds ever fail `has_room`.
pub(super) fn on_the_plane(cursor: &mut Cursor<'_>, most: u128, has_room: impl Fn(Rect) -> bool) -> Result<Identity> {
    let (start, end) = (cursor.simulation.foreground()?, cursor.simulation.generation_after(most)?);
    let first_population = start.cells.measure().population;
    let most_cells = first_population.saturating_mul(MOST_GROWTH).max(MOST_GROWN_CELLS);
    if !cursor.simulation.universe().is_bounded() && first_population >= WORTH_SAMPLING {
        // A pattern that grows fast is soon given up below, and long steps would overshoot that.
        let affordable = |now: Measurement| now.population <= most_cells / 10 && now.bounds.is_none_or(&has_room);
        if repeats::ruled_out(cursor, most, affordable)? {
            return Ok(Identity::Unknown(most));
        }
        cursor.simulation.restore(&start)?;
    }
    let period = match search_for_repeat(cursor, &start, most, most_cells, has_room)? {
        Search::Period(period) => period,
        Search::NoRepeat(identity) => return Ok(identity),
    };
    cursor.go_to_first(&[start], cursor.now() - period, |cursor| {
        let before = cursor.simulation.foreground()?;
        cursor.run(period)?;
        is_repeat_of(cursor, &before)
    })?;
    if cursor.now() + period > end { Ok(Identity::Unknown(most)) } else { describe(cursor, period, true) }
}

/// How [`search_for_repeat`] ended.
enum Search {
    Period(u128),
    NoRepeat(Identity),
}

/// Steps on from `start`, where the simulation must be, until the pattern repeats. By Brent's method,
/// each generation is also compared with a marked one that is replaced at doubling intervals.
fn search_for_repeat(
    cursor: &mut Cursor<'_>,
    start: &Document,
    most: u128,
    most_cells: u128,
    has_room: impl Fn(Rect) -> bool,
) -> Result<Search> {
    let end = cursor.simulation.generation_after(most)?;
    let unknown_after = |generations| Search::NoRepeat(Identity::Unknown(generations));
    let (mut marked, mut sizes_seen) = (start.clone(), HashSet::default());
    loop {
        let (now, measurement) = (cursor.now(), cursor.simulation.measure_foreground()?);
        let (age, since_marked) = (now - cursor.first_generation, now - marked.header.generation);
        let is_new = sizes_seen.insert(PopulationAndSize::of(measurement));

        let is_out_of_room = !measurement.bounds.is_none_or(&has_room);
        // A pattern that has repeated by `end` is in its cycle there. So its size there is not new,
        // and it repeats again within `most` generations.
        let is_new_at_end = now == end && is_new && measurement.population > 0;
        let is_overdue = now > end && since_marked > most;
        if is_out_of_room || is_new_at_end || is_overdue {
            return Ok(unknown_after(most));
        }
        if measurement.population > most_cells {
            return Ok(unknown_after(age.min(most)));
        }
        if measurement.population == 0 {
            return Ok(if now <= end { Search::NoRepeat(Identity::Dies(now)) } else { unknown_after(most) });
        }
        if !is_new && is_repeat_of(cursor, start)? {
            return Ok(Search::Period(age));
        }
        if !is_new && is_repeat_of(cursor, &marked)? {
            return Ok(Search::Period(since_marked));
        }
        if now == end || now < end && age.is_power_of_two() {
            marked = cursor.simulation.foreground()?;
        }
        cursor.run(1)?;
    }
}

/// Goes once round a cycle, from its first generation.
fn describe(cursor: &mut Cursor<'_>, period: u128, is_alone: bool) -> Result<Identity> {
    let measure = if is_alone { Simulation::measure_foreground } else { Simulation::measure };
    let has_code = is_alone && !cursor.simulation.rule().fills_empty_space();
    let (from, first) = (cursor.now(), measure(cursor.simulation)?);
    let (mut least, mut most, mut area, mut phases) = (u128::MAX, 0, 0_u128, Vec::new());
    for _ in 0..period {
        let Measurement { population, bounds } = measure(cursor.simulation)?;
        (least, most, area) =
            (least.min(population), most.max(population), area.saturating_add(bounds.map_or(0, Rect::area)));
        if let Some(bounds) = bounds.filter(|_| has_code && area <= MOST_ENCODED) {
            phases.push(cursor.simulation.engine().read(bounds)?);
        }
        cursor.run(1)?;
    }
    if most == 0 {
        return Ok(Identity::Dies(from));
    }
    let moved =
        first.bounds.zip(measure(cursor.simulation)?.bounds).map(|(before, after)| after.relative_to(before).corner());
    let displacement = moved.unwrap_or_default();
    let apgcode = (phases.len() as u128 == period).then(|| apgcode::encode(&phases, displacement != Point::default()));
    Ok(Identity::Periodic(Periodic { from, period, displacement, population: least..=most, apgcode }))
}
