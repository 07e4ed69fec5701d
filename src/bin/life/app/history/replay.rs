//! Bringing a simulation to a moment, a little at a time, and taking snapshots on the way.

use std::{rc::Rc, time::Duration};

use toruslife::{
    EngineOptions, Setup, Simulation, SimulationError,
    engine::{Advance, Description, EngineError, Gpu, Hardware},
    model::Rect,
};
use web_time::Instant;

use super::{
    Beginning, Capture, Moment,
    moment::Next,
    snapshots::{Snapshot, Snapshots},
};
use crate::app::slices::{DEVICE_POLL, Pause, Slice};

pub type Result<T> = std::result::Result<T, SimulationError>;

/// A snapshot is taken after stepping for this many times as long as the last one took.
const STEPPING_PER_SNAPSHOT: u32 = 25;
const LEAST_STEPPING: Duration = Duration::from_millis(400);
/// A guess, for the cost of the first snapshot.
const CELLS_COPIED_A_SECOND: f64 = 5e9;
/// Putting a snapshot back costs about as much as this many generations.
const WORTH_RESTORING: u128 = 64;
/// An old torus that is this many times smaller than a new one leaves it all the room that it needs.
const NEGLIGIBLE_FRACTION: u64 = 64;
/// A longer wait between calls is a pause, and not the device's work.
const LONGEST_POLL: Duration = Duration::from_millis(100);

/// How to cover the generations up to a goal.
#[derive(Clone, Copy)]
pub struct StepPlan {
    /// The generations of a jump, which the engine may want in shorter steps. A run has no length.
    pub length: Option<u128>,
    /// Whether the last is stepped alone, so that the engine knows the one before.
    pub last_alone: bool,
    /// A generation at which a snapshot is especially welcome.
    pub waypoint: Option<u128>,
}

/// A snapshot that is being copied out.
struct SnapshotUnderway {
    capture: Capture,
    last_polled: Instant,
    cost: Duration,
}

pub struct Replay {
    /// With the beginning that is its start. Absent from when one is let go until the next has been made.
    simulation: Option<(Simulation, Rc<Beginning>)>,
    /// That of the latest engine.
    pub description: Description,
    /// What the simulation holds, unless a failure has left that unknown.
    place: Option<Moment>,
    /// About how many generations of an unfinished step are done.
    pub partly_done: f64,
    pub engine_options: EngineOptions,
    pub gpu: Option<Gpu>,
    pub snapshots: Snapshots,
    snapshot_underway: Option<SnapshotUnderway>,
    snapshot_cost: Duration,
    /// About how long it would take to get here from the last snapshot.
    since_snapshot: Duration,
    /// When a device was last left with work to do.
    busy_since: Option<Instant>,
}

fn simulate(beginning: &Beginning, engine: EngineOptions, gpu: Option<&Gpu>) -> Result<Simulation> {
    let Beginning { ref start, rule, universe, .. } = *beginning;
    let engine = engine.as_far_as_they_suit(universe);
    Setup { start: start.clone(), rule, universe, is_default_torus: false, engine }.interactive_simulation(gpu)
}

fn guess_snapshot_cost(beginning: &Beginning) -> Duration {
    let cells = beginning.start.extent().filter(|_| beginning.universe.is_bounded()).map_or(0, Rect::area);
    Duration::from_secs_f64(cells as f64 / CELLS_COPIED_A_SECOND)
}

impl Replay {
    /// Starts at a moment that has had no changes.
    pub fn new(first: &Moment, engine_options: EngineOptions, gpu: Option<Gpu>, snapshot_bytes: u64) -> Result<Self> {
        let beginning = first.beginning();
        let simulation = simulate(beginning, engine_options, gpu.as_ref())?;
        Ok(Self {
            description: simulation.description(),
            simulation: Some((simulation, beginning.clone())),
            place: Some(first.clone()),
            partly_done: 0.0,
            engine_options,
            gpu,
            snapshots: Snapshots::new(snapshot_bytes),
            snapshot_underway: None,
            snapshot_cost: guess_snapshot_cost(beginning),
            since_snapshot: Duration::ZERO,
            busy_since: None,
        })
    }

    pub fn simulation(&mut self) -> Result<&mut Simulation> {
        match &mut self.simulation {
            Some((simulation, _)) => Ok(simulation),
            None => Err(EngineError::Device("its cells are lost".into()).into()),
        }
    }

    pub fn place(&self) -> Option<&Moment> {
        self.place.as_ref()
    }

    /// Lets go of the device, and says whether the cells went with it.
    pub fn release_gpu(&mut self) -> bool {
        self.gpu = None;
        let loses_the_cells = matches!(self.description.hardware, Hardware::Device(_));
        if loses_the_cells {
            self.release_simulation();
        }
        loses_the_cells
    }

    fn release_simulation(&mut self) {
        (self.simulation, self.place, self.snapshot_underway) = (None, None, None);
    }

    /// Puts the simulation at the best place from which to reach a goal, and says whether that moved it.
    pub fn set_out_for(&mut self, goal: &Moment) -> Result<bool> {
        let snapshot = self.snapshots.nearest(goal);
        let base = snapshot.map_or_else(|| goal.unedited_start(), |snapshot| snapshot.moment.clone());
        let is_as_good = |place: &Moment| {
            place.leads_to(goal) && base.generation() <= place.generation().saturating_add(WORTH_RESTORING)
        };
        self.partly_done = 0.0;
        if self.place.as_ref().is_some_and(is_as_good) {
            return Ok(false);
        }
        let (snapshot, beginning) = (snapshot.map(|snapshot| snapshot.document.clone()), goal.beginning());
        let is_at_its_start = self.switch_to(beginning)?;
        (self.place, self.snapshot_underway, self.since_snapshot) = (None, None, Duration::ZERO);
        if let Some(snapshot) = snapshot {
            self.simulation()?.restore(&snapshot)?;
        } else {
            self.snapshot_cost = guess_snapshot_cost(beginning);
            if !is_at_its_start {
                self.simulation()?.set_rule(beginning.rule)?;
                self.simulation()?.reset()?;
            }
        }
        self.place = Some(base);
        Ok(true)
    }

    /// Makes a beginning the simulation's start, and says whether that was a change.
    fn switch_to(&mut self, beginning: &Rc<Beginning>) -> Result<bool> {
        match &mut self.simulation {
            Some((_, current)) if Rc::ptr_eq(current, beginning) => return Ok(false),
            Some((simulation, current)) if current.universe == beginning.universe => {
                self.place = None;
                simulation.set_rule(beginning.rule)?;
                match simulation.load(beginning.start.clone()) {
                    Ok(()) => *current = beginning.clone(),
                    // It may have either start now.
                    Err(error) => {
                        self.release_simulation();
                        return Err(error);
                    }
                }
            }
            _ => self.replace_simulation(beginning)?,
        }
        Ok(true)
    }

    fn replace_simulation(&mut self, beginning: &Rc<Beginning>) -> Result<()> {
        // The old engine goes first, to make room, unless it is too small for that to matter. Then a
        // size that is refused costs no replay.
        let tori = self.simulation.as_ref().and_then(|(_, old)| old.universe.torus()).zip(beginning.universe.torus());
        if tori.is_none_or(|(old, new)| old.area() > new.area() / NEGLIGIBLE_FRACTION) {
            self.release_simulation();
        }
        let simulation = simulate(beginning, self.engine_options, self.gpu.as_ref())?;
        self.description = simulation.description();
        self.simulation = Some((simulation, beginning.clone()));
        Ok(())
    }

    /// Moves towards a goal that its place leads to, for about so long.
    pub fn pursue(&mut self, goal: &Moment, plan: StepPlan, budget: Duration) -> Result<Slice> {
        let deadline = Instant::now() + budget;
        self.since_snapshot += self.busy_since.take().map_or(Duration::ZERO, |since| since.elapsed().min(LONGEST_POLL));
        while let Some(place) = self.place.clone().filter(|place| place != goal) {
            if let Slice::Paused(pause) = self.carry_on_snapshot(&place, deadline)? {
                return Ok(Slice::Paused(pause));
            }
            let start = Instant::now();
            let slice = match place.next_towards(goal) {
                Some(Next::Change(changed)) if changed.generation() == place.generation() => self.change_to(changed)?,
                Some(Next::Change(changed)) => self.step(&place, changed.generation(), goal, plan, deadline)?,
                Some(Next::Step) => self.step(&place, goal.generation(), goal, plan, deadline)?,
                None => break,
            };
            self.since_snapshot += start.elapsed();
            self.consider_snapshot(plan);
            if slice != Slice::Done(()) {
                return Ok(slice);
            }
            // One last generation is no reason to keep a frame waiting for its colours.
            let nearly_there = self.place.as_ref().is_some_and(|place| goal.generation() - place.generation() == 1);
            if Instant::now() >= deadline && !(plan.last_alone && nearly_there) {
                break;
            }
        }
        Ok(if self.place() == Some(goal) { Slice::Done(()) } else { Slice::Paused(Pause::OutOfTime) })
    }

    fn change_to(&mut self, changed: Moment) -> Result<Slice> {
        self.place = None;
        if let Some(change) = changed.change() {
            self.simulation()?.apply(change)?;
        }
        self.place = Some(changed);
        Ok(Slice::Done(()))
    }

    /// Takes one step towards the generation `until`. It is done if the engine took all that it was given.
    fn step(&mut self, place: &Moment, until: u128, goal: &Moment, plan: StepPlan, deadline: Instant) -> Result<Slice> {
        let (now, simulation) = (place.generation(), self.simulation()?);
        let stops = [plan.waypoint, plan.last_alone.then(|| goal.generation() - 1)];
        let stop = stops.into_iter().flatten().filter(|&stop| stop > now).fold(until, u128::min);
        let wanted = plan.length.map_or(u128::MAX, |length| simulation.step_lengths(length).longest).min(stop - now);
        let advance = simulation.step(wanted, deadline.saturating_duration_since(Instant::now()))?;
        self.place = Some(place.at(simulation.generation()));
        self.partly_done = advance.share_of_next_step() * wanted as f64;
        self.busy_since = (advance == Advance::DeviceBusy).then(Instant::now);
        Ok(match advance {
            Advance::Done(done) if done == wanted => Slice::Done(()),
            Advance::Done(_) | Advance::Working { .. } => Slice::Paused(Pause::OutOfTime),
            Advance::DeviceBusy => Slice::Paused(Pause::DeviceBusy),
        })
    }

    fn consider_snapshot(&mut self, plan: StepPlan) {
        let Some(place) = &self.place else { return };
        let enough = if Some(place.generation()) == plan.waypoint {
            (2 * self.snapshot_cost).max(LEAST_STEPPING / 16)
        } else {
            (STEPPING_PER_SNAPSHOT * self.snapshot_cost).max(LEAST_STEPPING)
        };
        // In the middle of a long step, the engine is still where the last snapshot was taken.
        if self.since_snapshot >= enough && self.snapshots.nearest(place).is_none_or(|known| known.moment != *place) {
            let capture = Capture::new(place.universe().rect(), self.snapshots.largest());
            self.snapshot_underway =
                Some(SnapshotUnderway { capture, last_polled: Instant::now(), cost: Duration::ZERO });
        }
    }

    fn carry_on_snapshot(&mut self, place: &Moment, deadline: Instant) -> Result<Slice> {
        let Some(mut underway) = self.snapshot_underway.take() else { return Ok(Slice::Done(())) };
        let (start, simulation) = (Instant::now(), self.simulation()?);
        let slice = underway.capture.poll(simulation, deadline)?;
        underway.cost += start.elapsed() + (start - underway.last_polled).min(DEVICE_POLL);
        match slice {
            Slice::Paused(pause) => {
                self.snapshot_underway = Some(SnapshotUnderway { last_polled: Instant::now(), ..underway });
                Ok(Slice::Paused(pause))
            }
            Slice::Done(cells) => {
                if let Some(document) = cells.map(|cells| simulation.document_of(cells)) {
                    self.snapshots.add(Snapshot { moment: place.clone(), document });
                }
                (self.snapshot_cost, self.since_snapshot) = (underway.cost, Duration::ZERO);
                Ok(Slice::Done(()))
            }
        }
    }
}
