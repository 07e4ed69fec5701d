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
use crate::app::slices::{DEVICE_POLL, SliceOutcome, YieldReason};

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
    pub snapshot_at: Option<u128>,
}

/// A snapshot that is being copied out.
struct SnapshotUnderway {
    capture: Capture,
    last_polled: Instant,
    cost: Duration,
}

pub struct Replay {
    /// The simulation, and the beginning that it resets to. `None` between releasing one and making the next.
    simulation: Option<(Simulation, Rc<Beginning>)>,
    /// Describes the latest engine, even after that has been released.
    pub description: Description,
    /// What the simulation holds, unless a failure has left that unknown.
    engine_moment: Option<Moment>,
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
            engine_moment: Some(first.clone()),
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

    pub fn engine_moment(&self) -> Option<&Moment> {
        self.engine_moment.as_ref()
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
        (self.simulation, self.engine_moment, self.snapshot_underway) = (None, None, None);
    }

    /// Restores a snapshot or the beginning, unless the simulation is as good a start for reaching `goal`.
    /// Returns whether it restored anything.
    pub fn restore_start_for(&mut self, goal: &Moment) -> Result<bool> {
        let snapshot = self.snapshots.nearest(goal);
        let base = snapshot.map_or_else(|| goal.unedited_start(), |snapshot| snapshot.moment.clone());
        let is_as_good = |current: &Moment| {
            current.leads_to(goal) && base.generation() <= current.generation().saturating_add(WORTH_RESTORING)
        };
        self.partly_done = 0.0;
        if self.engine_moment.as_ref().is_some_and(is_as_good) {
            return Ok(false);
        }
        let (snapshot, beginning) = (snapshot.map(|snapshot| snapshot.document.clone()), goal.beginning());
        let is_at_its_start = self.switch_to(beginning)?;
        (self.engine_moment, self.snapshot_underway, self.since_snapshot) = (None, None, Duration::ZERO);
        if let Some(snapshot) = snapshot {
            self.simulation()?.restore(&snapshot)?;
        } else {
            self.snapshot_cost = guess_snapshot_cost(beginning);
            if !is_at_its_start {
                self.simulation()?.set_rule(beginning.rule)?;
                self.simulation()?.reset()?;
            }
        }
        self.engine_moment = Some(base);
        Ok(true)
    }

    /// Makes a beginning the simulation's start, and says whether that was a change.
    fn switch_to(&mut self, beginning: &Rc<Beginning>) -> Result<bool> {
        match &mut self.simulation {
            Some((_, current)) if Rc::ptr_eq(current, beginning) => return Ok(false),
            Some((simulation, current)) if current.universe == beginning.universe => {
                self.engine_moment = None;
                simulation.set_rule(beginning.rule)?;
                match simulation.load(beginning.start.clone()) {
                    Ok(()) => *current = beginning.clone(),
                    // A failed load may have left the old start or the new one.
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

    /// Moves towards `goal` for about `budget`. The engine's moment must lead to the goal.
    pub fn advance_towards(&mut self, goal: &Moment, plan: StepPlan, budget: Duration) -> Result<SliceOutcome> {
        let deadline = Instant::now() + budget;
        self.since_snapshot += self.busy_since.take().map_or(Duration::ZERO, |since| since.elapsed().min(LONGEST_POLL));
        while let Some(current) = self.engine_moment.clone().filter(|current| current != goal) {
            if let SliceOutcome::Yielded(reason) = self.carry_on_snapshot(&current, deadline)? {
                return Ok(SliceOutcome::Yielded(reason));
            }
            let start = Instant::now();
            let slice = match current.next_towards(goal) {
                Some(Next::Change(changed)) if changed.generation() == current.generation() => {
                    self.change_to(changed)?
                }
                Some(Next::Change(changed)) => self.step(&current, changed.generation(), goal, plan, deadline)?,
                Some(Next::Step) => self.step(&current, goal.generation(), goal, plan, deadline)?,
                None => break,
            };
            self.since_snapshot += start.elapsed();
            self.consider_snapshot(plan);
            if slice != SliceOutcome::Done(()) {
                return Ok(slice);
            }
            // The last generation is stepped even past the deadline, so that this frame shows births and deaths.
            let nearly_there =
                self.engine_moment.as_ref().is_some_and(|current| goal.generation() - current.generation() == 1);
            let may_overrun = plan.last_alone && nearly_there;
            if Instant::now() >= deadline && !may_overrun {
                break;
            }
        }
        Ok(if self.engine_moment() == Some(goal) {
            SliceOutcome::Done(())
        } else {
            SliceOutcome::Yielded(YieldReason::OutOfTime)
        })
    }

    fn change_to(&mut self, changed: Moment) -> Result<SliceOutcome> {
        self.engine_moment = None;
        if let Some(change) = changed.change() {
            self.simulation()?.apply(change)?;
        }
        self.engine_moment = Some(changed);
        Ok(SliceOutcome::Done(()))
    }

    /// Takes one step towards the generation `until`. It is done if the engine took all that it was given.
    fn step(
        &mut self,
        current: &Moment,
        until: u128,
        goal: &Moment,
        plan: StepPlan,
        deadline: Instant,
    ) -> Result<SliceOutcome> {
        let (now, simulation) = (current.generation(), self.simulation()?);
        let stops = [plan.snapshot_at, plan.last_alone.then(|| goal.generation() - 1)];
        let stop = stops.into_iter().flatten().filter(|&stop| stop > now).fold(until, u128::min);
        let wanted = plan.length.map_or(u128::MAX, |length| simulation.step_lengths(length).longest).min(stop - now);
        let advance = simulation.step(wanted, deadline.saturating_duration_since(Instant::now()))?;
        self.engine_moment = Some(current.at(simulation.generation()));
        self.partly_done = advance.share_of_next_step() * wanted as f64;
        self.busy_since = (advance == Advance::DeviceBusy).then(Instant::now);
        Ok(match advance {
            Advance::Done(done) if done == wanted => SliceOutcome::Done(()),
            Advance::Done(_) | Advance::Working { .. } => SliceOutcome::Yielded(YieldReason::OutOfTime),
            Advance::DeviceBusy => SliceOutcome::Yielded(YieldReason::DeviceBusy),
        })
    }

    fn consider_snapshot(&mut self, plan: StepPlan) {
        let Some(current) = &self.engine_moment else { return };
        let enough = if Some(current.generation()) == plan.snapshot_at {
            (2 * self.snapshot_cost).max(LEAST_STEPPING / 16)
        } else {
            (STEPPING_PER_SNAPSHOT * self.snapshot_cost).max(LEAST_STEPPING)
        };
        // In the middle of a long step, the engine is still where the last snapshot was taken.
        if self.since_snapshot >= enough && self.snapshots.nearest(current).is_none_or(|known| known.moment != *current)
        {
            let capture = Capture::new(current.universe().rect(), self.snapshots.largest());
            self.snapshot_underway =
                Some(SnapshotUnderway { capture, last_polled: Instant::now(), cost: Duration::ZERO });
        }
    }

    fn carry_on_snapshot(&mut self, current: &Moment, deadline: Instant) -> Result<SliceOutcome> {
        let Some(mut underway) = self.snapshot_underway.take() else { return Ok(SliceOutcome::Done(())) };
        let (start, simulation) = (Instant::now(), self.simulation()?);
        let slice = underway.capture.poll(simulation, deadline)?;
        underway.cost += start.elapsed() + (start - underway.last_polled).min(DEVICE_POLL);
        match slice {
            SliceOutcome::Yielded(reason) => {
                self.snapshot_underway = Some(SnapshotUnderway { last_polled: Instant::now(), ..underway });
                Ok(SliceOutcome::Yielded(reason))
            }
            SliceOutcome::Done(cells) => {
                if let Some(document) = cells.map(|cells| simulation.document_of(cells)) {
                    self.snapshots.add(Snapshot { moment: current.clone(), document });
                }
                (self.snapshot_cost, self.since_snapshot) = (underway.cost, Duration::ZERO);
                Ok(SliceOutcome::Done(()))
            }
        }
    }
}
