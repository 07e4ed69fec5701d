//! Bringing an engine to a moment, a little at a time, and taking snapshots on the way.

use std::{task::Poll, time::Duration};

use toruslife::{
    engine::{Engine, EngineError, EngineKind, Gpu, Result},
    model::{Rect, Rule, Universe},
};
use web_time::Instant;

use super::{
    Capture, Change, Moment,
    moment::Next,
    snapshots::{Snapshot, Snapshots},
};
use crate::engines::Engines;

/// A snapshot is taken after stepping for this many times as long as the last one took.
const EFFORT_A_SNAPSHOT: u32 = 25;
const LEAST_EFFORT: Duration = Duration::from_millis(400);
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
pub struct Gait {
    /// The generations of a journey, which the engine may want in strides. A run has no length.
    pub length: Option<u128>,
    /// Whether the last is stepped alone, so that the engine knows the one before.
    pub last_alone: bool,
    /// A generation at which a snapshot is especially welcome.
    pub waypoint: Option<u128>,
}

impl Gait {
    /// The most to ask an engine for next.
    pub fn stride(self, engine: &dyn Engine) -> u128 {
        self.length.map_or(u128::MAX, |length| engine.stride(length))
    }
}

pub struct Replay {
    /// Absent from when one is let go until the next has been made.
    engine: Option<Box<dyn Engine>>,
    /// Those of the latest engine.
    pub kind: EngineKind,
    pub hardware: String,
    /// What the engine holds, unless a failure has left that unknown.
    place: Option<Moment>,
    pub engines: Engines,
    pub gpu: Option<Gpu>,
    pub snapshots: Snapshots,
    snapshot_underway: Option<(Capture, Instant)>,
    snapshot_cost: Duration,
    /// About how long it would take to get here from the last snapshot.
    effort: Duration,
    /// When a device was last left with work to do.
    busy_since: Option<Instant>,
}

impl Replay {
    pub fn new(start: &Moment, engines: Engines, gpu: Option<Gpu>, snapshot_bytes: u64) -> Result<Self> {
        let engine = engines.make(start.universe(), start.rule(), gpu.as_ref())?;
        let mut replay = Self {
            kind: engine.kind(),
            hardware: engine.hardware(),
            engine: Some(engine),
            place: None,
            engines,
            gpu,
            snapshots: Snapshots::new(snapshot_bytes),
            snapshot_underway: None,
            snapshot_cost: Duration::ZERO,
            effort: Duration::ZERO,
            busy_since: None,
        };
        replay.set_out_for(start)?;
        Ok(replay)
    }

    pub fn engine(&mut self) -> Result<&mut dyn Engine> {
        match &mut self.engine {
            Some(engine) => Ok(&mut **engine),
            None => Err(EngineError::Device("its cells are lost".into())),
        }
    }

    pub fn place(&self) -> Option<&Moment> {
        self.place.as_ref()
    }

    pub fn release_gpu(&mut self) {
        self.gpu = None;
        if self.kind == EngineKind::Gpu {
            self.release_engine();
        }
    }

    fn release_engine(&mut self) {
        (self.engine, self.place, self.snapshot_underway) = (None, None, None);
    }

    /// Makes an engine for a universe, unless the present one is for that.
    fn provide_engine(&mut self, universe: Universe) -> Result<()> {
        let old = self.engine.as_ref().map(|engine| engine.universe());
        if old == Some(universe) {
            return Ok(());
        }
        // The old engine goes first, to make room, unless it is too small for that to matter. Then a
        // size that is refused costs no replay.
        let tori = old.and_then(Universe::torus).zip(universe.torus());
        if tori.is_none_or(|(old, new)| old.area() > new.area() / NEGLIGIBLE_FRACTION) {
            self.release_engine();
        }
        let engine = self.engines.make(universe, Rule::LIFE, self.gpu.as_ref())?;
        (self.kind, self.hardware) = (engine.kind(), engine.hardware());
        self.engine = Some(engine);
        Ok(())
    }

    /// Puts the engine at the best place from which to reach a goal, and says whether that moved it.
    pub fn set_out_for(&mut self, goal: &Moment) -> Result<bool> {
        let snapshot = self.snapshots.nearest(goal);
        let base = snapshot.map_or_else(|| goal.unedited_start(), |snapshot| snapshot.moment.clone());
        let is_as_good = |place: &Moment| {
            place.leads_to(goal) && base.generation() <= place.generation().saturating_add(WORTH_RESTORING)
        };
        if self.place.as_ref().is_some_and(is_as_good) {
            return Ok(false);
        }
        let snapshot = snapshot.map(|snapshot| snapshot.cells.clone());
        self.provide_engine(goal.universe())?;
        (self.place, self.snapshot_underway, self.effort) = (None, None, Duration::ZERO);
        if snapshot.is_none() {
            let cells =
                goal.beginning().start.extent().filter(|_| goal.universe().torus().is_some()).map_or(0, Rect::area);
            self.snapshot_cost = Duration::from_secs_f64(cells as f64 / CELLS_COPIED_A_SECOND);
        }
        let engine = self.engine()?;
        engine.clear()?;
        engine.set_rule(base.rule())?;
        match snapshot {
            Some(cells) => engine.place(&cells)?,
            None => goal.beginning().start.place_on(engine)?,
        }
        self.place = Some(base);
        Ok(true)
    }

    /// Moves towards a goal that its place leads to, for about so long.
    pub fn pursue(&mut self, goal: &Moment, gait: Gait, budget: Duration) -> Result<()> {
        let deadline = Instant::now() + budget;
        self.effort += self.busy_since.take().map_or(Duration::ZERO, |since| since.elapsed().min(LONGEST_POLL));
        while let Some(place) = self.place.clone().filter(|place| place != goal) {
            if self.carry_on_snapshot(&place, deadline)?.is_pending() {
                break;
            }
            let start = Instant::now();
            let Some(next) = place.next_towards(goal) else { break };
            let got_there = match next {
                Next::Change(changed) if changed.generation() == place.generation() => self.change_to(changed)?,
                Next::Change(changed) => self.step(&place, changed.generation(), goal, gait, deadline)?,
                Next::Step => self.step(&place, goal.generation(), goal, gait, deadline)?,
            };
            self.effort += start.elapsed();
            self.consider_snapshot(gait);
            // One last generation is no reason to keep a frame waiting for its colours.
            let nearly_there = self.place.as_ref().is_some_and(|place| goal.generation() - place.generation() == 1);
            if !got_there || Instant::now() >= deadline && !(gait.last_alone && nearly_there) {
                break;
            }
        }
        Ok(())
    }

    fn change_to(&mut self, changed: Moment) -> Result<bool> {
        self.place = None;
        let engine = self.engine()?;
        match changed.change() {
            Some(Change::Rule(rule)) => engine.set_rule(*rule)?,
            Some(Change::Stamp(cells, ink)) => engine.stamp(cells, *ink)?,
            Some(Change::Sow(soup)) => engine.sow(soup)?,
            Some(Change::Erase(rect)) => engine.erase(*rect)?,
            None => {}
        }
        self.place = Some(changed);
        Ok(true)
    }

    /// Steps towards the generation `until`, and says whether the engine took all that it was given.
    fn step(&mut self, place: &Moment, until: u128, goal: &Moment, gait: Gait, deadline: Instant) -> Result<bool> {
        let now = place.generation();
        let stops = [gait.waypoint, gait.last_alone.then(|| goal.generation() - 1)];
        let stop = stops.into_iter().flatten().filter(|&stop| stop > now).fold(until, u128::min);
        let wanted = gait.stride(self.engine()?).min(stop - now);
        let budget = deadline.saturating_duration_since(Instant::now());
        let done = self.engine()?.advance(wanted, budget)?;
        self.place = Some(place.at(now + done));
        self.busy_since = (done < wanted && self.kind == EngineKind::Gpu).then(Instant::now);
        Ok(done == wanted)
    }

    fn consider_snapshot(&mut self, gait: Gait) {
        let enough = match self.place.as_ref().is_some_and(|place| Some(place.generation()) == gait.waypoint) {
            true => (2 * self.snapshot_cost).max(LEAST_EFFORT / 16),
            false => (EFFORT_A_SNAPSHOT * self.snapshot_cost).max(LEAST_EFFORT),
        };
        // In the middle of a long step, the engine is still where the last snapshot was taken.
        let is_new = |place: &Moment| self.snapshots.nearest(place).is_none_or(|known| known.moment != *place);
        if self.effort >= enough
            && let Some(place) = self.place.as_ref().filter(|place| is_new(place))
        {
            let capture = Capture::new(place.universe().rect(), self.snapshots.largest());
            (self.snapshot_underway, self.effort) = (Some((capture, Instant::now())), Duration::ZERO);
        }
    }

    fn carry_on_snapshot(&mut self, place: &Moment, deadline: Instant) -> Result<Poll<()>> {
        let Some((mut capture, last_call)) = self.snapshot_underway.take() else { return Ok(Poll::Ready(())) };
        let start = Instant::now();
        let outcome = capture.poll(self.engine()?, deadline)?;
        // Until the snapshot is over, `effort` adds up what it costs.
        self.effort += start.elapsed() + (start - last_call).min(crate::app::DEVICE_POLL);
        let Poll::Ready(cells) = outcome else {
            self.snapshot_underway = Some((capture, Instant::now()));
            return Ok(Poll::Pending);
        };
        self.snapshot_cost = std::mem::take(&mut self.effort);
        if let Some(cells) = cells {
            self.snapshots.add(Snapshot { moment: place.clone(), cells });
        }
        Ok(Poll::Ready(()))
    }
}
