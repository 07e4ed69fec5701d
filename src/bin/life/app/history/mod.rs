//! Time: the present moment, undo and redo, and an engine that follows them.
//!
//! An action changes the present at once, which is only a recipe. The engine then catches up in
//! slices of time, from where it is, from a snapshot or from the beginning.

mod capture;
mod moment;
mod replay;
mod snapshots;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use capture::Capture;
pub use moment::{Beginning, Moment};
pub use replay::Result;
use toruslife::{
    Document, EngineOptions,
    engine::{CellSource, Change, Description, EngineKind, Gpu},
    model::Cells,
};
use web_time::Instant;

use self::replay::{Replay, StepPlan};
use super::slices::{Pause, Slice};

/// Going back, a snapshot is left this many generations before the goal, for the next steps back.
const STEPS_BACK_IN_HAND: u128 = 48;
/// A journey that takes longer shows its progress, and the moments on the way.
const BRIEF: Duration = Duration::from_millis(300);

/// The engine's way to the present.
struct Journey {
    began: Instant,
    /// The generation that it set out from and its steps, once it has.
    plan: Option<(u128, StepPlan)>,
}

/// What the latest entry for undo may still grow by.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    Run,
    /// Changes, and the generations that go by between them.
    Gesture,
}

pub struct History {
    present: Moment,
    undo: Vec<Moment>,
    redo: Vec<Moment>,
    /// What could be redone before the gesture in progress.
    redo_before_gesture: Vec<Moment>,
    open: Open,
    replay: Replay,
    journey: Option<Journey>,
    /// The last present that the engine reached, and how much there was to undo then.
    reached: (Moment, usize),
    /// Whether the engine should know the generation before the present one.
    pub wants_previous: bool,
}

impl History {
    pub fn new(beginning: Beginning, engine: EngineOptions, gpu: Option<Gpu>, snapshot_bytes: u64) -> Result<Self> {
        let present = Moment::first(beginning);
        Ok(Self {
            replay: Replay::new(&present, engine, gpu, snapshot_bytes)?,
            reached: (present.clone(), 0),
            present,
            undo: Vec::new(),
            redo: Vec::new(),
            redo_before_gesture: Vec::new(),
            open: Open::Nothing,
            journey: None,
            wants_previous: false,
        })
    }

    pub fn present(&self) -> &Moment {
        &self.present
    }

    /// What the engine holds, which is the present once it has [arrived](Self::has_arrived).
    pub fn place(&self) -> Option<&Moment> {
        self.replay.place()
    }

    pub fn has_arrived(&self) -> bool {
        self.journey.is_none()
    }

    /// Whether the engine is passing through moments that are not worth showing.
    pub fn is_passing(&self) -> bool {
        self.place().is_none() || self.journey.as_ref().is_some_and(|journey| journey.began.elapsed() < BRIEF)
    }

    pub fn is_on_a_long_journey(&self) -> bool {
        !self.has_arrived() && !self.is_passing()
    }

    /// The share of a long journey that is done.
    pub fn progress(&self) -> Option<f32> {
        let (from, _) = self.journey.as_ref().filter(|_| !self.is_passing())?.plan?;
        let done = (self.place()?.generation() - from) as f64 + self.replay.partly_done;
        Some((done / (self.present.generation() - from).max(1) as f64) as f32)
    }

    /// The cells of its [place](Self::place), whenever there is one.
    pub fn cells(&mut self) -> Result<&mut dyn CellSource> {
        Ok(self.replay.simulation()?)
    }

    /// Cells that have just been read, with all else that a file would say of them.
    pub fn document_of(&mut self, cells: Cells) -> Result<Document> {
        Ok(self.replay.simulation()?.document_of(cells))
    }

    /// Which engine it has, and what that runs on.
    pub fn description(&self) -> &Description {
        &self.replay.description
    }

    /// The generations that the engine does at once.
    pub fn pass_length(&mut self) -> Result<u128> {
        Ok(self.replay.simulation()?.step_lengths(u128::MAX).pass)
    }

    /// The most bytes that a copy of cells may take.
    pub fn largest_copy(&self) -> u64 {
        2 * self.replay.snapshots.largest()
    }

    /// Makes a moment the present, as one thing to undo.
    pub fn go_to(&mut self, moment: Moment) {
        self.open = Open::Nothing;
        if moment != self.present {
            self.remember();
        }
        self.set_present(moment);
    }

    /// Makes changes, as one thing to undo or as part of the gesture in progress.
    pub fn change(&mut self, changes: impl IntoIterator<Item = Change>) {
        let changed = changes.into_iter().fold(self.present.clone(), |moment, change| moment.after(change));
        if self.open == Open::Gesture { self.set_present(changed) } else { self.go_to(changed) }
    }

    /// All that happens until [`close`](Self::close) is one thing to undo.
    pub fn begin_gesture(&mut self) {
        self.redo_before_gesture = std::mem::take(&mut self.redo);
        self.remember();
        self.open = Open::Gesture;
    }

    /// Ends a gesture or a run.
    pub fn close(&mut self) {
        self.open = Open::Nothing;
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(moment) = self.undo.pop() {
            self.redo.push(self.present.clone());
            self.close();
            self.set_present(moment);
        }
    }

    pub fn redo(&mut self) {
        if let Some(moment) = self.redo.pop() {
            self.undo.push(self.present.clone());
            self.close();
            self.set_present(moment);
        }
    }

    /// Takes back the gesture in progress, as if it had never been.
    pub fn abort_gesture(&mut self) {
        if self.open == Open::Gesture {
            self.undo();
            self.redo = std::mem::take(&mut self.redo_before_gesture);
        }
    }

    /// Whether quitting would lose an edit, now or among what can be undone.
    pub fn has_unsaved_edits(&self) -> bool {
        self.undo.iter().chain([&self.present]).rev().any(Moment::has_unsaved_edits)
    }

    /// Ends a journey at the generation that it has reached.
    pub fn stop_short(&mut self) {
        let has_set_out = self.journey.as_ref().is_some_and(|journey| journey.plan.is_some());
        if let Some(place) = self.place().filter(|_| has_set_out) {
            self.set_present(self.present.at(place.generation()));
        }
    }

    /// Lets go of a device that has failed, and says whether the cells were on it. Those will be replayed.
    pub fn release_gpu(&mut self) -> bool {
        let loses_the_cells = self.replay.release_gpu();
        self.set_present(self.present.clone());
        loses_the_cells
    }

    pub fn attach_gpu(&mut self, gpu: Gpu) {
        self.replay.gpu = Some(gpu);
    }

    /// Steps no more on a GPU, and says so, unless the user has named the engine.
    pub fn keep_to_the_cpu(&mut self) -> bool {
        *self.replay.engine_options.kind.get_or_insert(EngineKind::Cpu) == EngineKind::Cpu
    }

    /// Moves the engine towards the present. After a failure, the present is one that it can reach.
    pub fn catch_up(&mut self, budget: Duration) -> Result<Slice> {
        let outcome = self.travel(budget);
        // With a new device, the same journey will succeed.
        if outcome.as_ref().is_err_and(|error| !error.is_gpu_failure()) {
            self.retreat();
        }
        if self.place() == Some(&self.present) {
            (self.journey, self.reached) = (None, (self.present.clone(), self.undo.len()));
        }
        outcome
    }

    /// Runs on for up to so many generations, and returns how many, with the reason if they are fewer.
    /// The engine must have arrived.
    pub fn run(&mut self, generations: u128, budget: Duration, last_alone: bool) -> Result<(u128, Option<Pause>)> {
        let before = self.present.generation();
        let goal = self.present.at(before.saturating_add(generations));
        let outcome = self.replay.pursue(&goal, StepPlan { length: None, last_alone, waypoint: None }, budget);
        let now = self.place().map_or(before, Moment::generation);
        if now > before && self.open == Open::Nothing {
            self.remember();
            self.open = Open::Run;
        }
        self.set_present(self.present.at(now));
        if self.has_arrived() {
            self.reached = (self.present.clone(), self.undo.len());
        }
        match outcome? {
            Slice::Done(()) => Ok((now - before, None)),
            Slice::Paused(pause) => Ok((now - before, Some(pause))),
        }
    }

    /// Adds one more generation to the run in progress.
    pub fn extend_run(&mut self) {
        if self.open == Open::Run {
            self.set_present(self.present.at(self.present.generation().saturating_add(1)));
        }
    }

    fn remember(&mut self) {
        self.undo.push(self.present.clone());
        self.redo.clear();
    }

    fn set_present(&mut self, moment: Moment) {
        self.journey = (self.place() != Some(&moment)).then(|| Journey { began: Instant::now(), plan: None });
        self.present = moment;
    }

    fn travel(&mut self, budget: Duration) -> Result<Slice> {
        let Some(journey) = &mut self.journey else { return Ok(Slice::Done(())) };
        let (_, steps) = match journey.plan {
            Some(plan) => plan,
            None => {
                let went_back = self.replay.set_out_for(&self.present)?;
                let goal = self.present.generation();
                let from = self.replay.place().map_or(goal, Moment::generation);
                let steps = StepPlan {
                    length: Some(goal - from),
                    last_alone: self.wants_previous,
                    waypoint: goal.checked_sub(STEPS_BACK_IN_HAND).filter(|_| went_back),
                };
                *journey.plan.insert((from, steps))
            }
        };
        self.replay.pursue(&self.present, steps, budget)
    }

    /// Stays as far on as the engine got, or else returns to where it last arrived. No moment is lost.
    fn retreat(&mut self) {
        let (reached, undoable) = self.reached.clone();
        self.close();
        if let Some(onward) = self.place().filter(|place| **place != reached && reached.leads_to(place)) {
            return self.set_present(onward.clone());
        }
        if self.present == reached {
            // Even that cannot be reached again. Its beginning can.
            self.go_to(reached.unedited_start());
            self.reached = (self.present.clone(), self.undo.len());
            return;
        }
        (undoable..self.undo.len()).for_each(|_| self.undo());
        (self.undo.len()..undoable).for_each(|_| self.redo());
        self.set_present(reached);
    }
}
