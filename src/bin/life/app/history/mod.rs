//! Time: the present moment, undo and redo, and an engine that follows them.
//!
//! An action changes the present at once, which is cheap because a `Moment` holds no cells. The engine
//! then seeks to it in slices of time: from where it is, from a snapshot or from the beginning.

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
use super::slices::{SliceOutcome, YieldReason};

/// Going back, a snapshot is left this many generations before the goal, for the next steps back.
const SNAPSHOT_BEFORE_GOAL: u128 = 48;
/// A seek that takes longer shows its progress, and the moments on the way.
const LONG_SEEK: Duration = Duration::from_millis(300);

/// The engine's work of catching up with the present.
struct Seek {
    began: Instant,
    /// `None` until the starting point has been chosen.
    plan: Option<SeekPlan>,
}

#[derive(Clone, Copy)]
struct SeekPlan {
    from_generation: u128,
    steps: StepPlan,
}

/// The last present that the engine reached, to fall back to if a seek fails.
#[derive(Clone)]
struct Reached {
    moment: Moment,
    /// The length of the undo stack at that time.
    undo_len: usize,
}

/// What is still being added to the latest undo entry.
#[derive(Clone, Copy, PartialEq)]
enum UndoGroup {
    Closed,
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
    undo_group: UndoGroup,
    replay: Replay,
    seek: Option<Seek>,
    reached: Reached,
    /// Whether the engine should know the generation before the present one.
    pub wants_previous: bool,
}

impl History {
    pub fn new(beginning: Beginning, engine: EngineOptions, gpu: Option<Gpu>, snapshot_bytes: u64) -> Result<Self> {
        let present = Moment::first(beginning);
        Ok(Self {
            replay: Replay::new(&present, engine, gpu, snapshot_bytes)?,
            reached: Reached { moment: present.clone(), undo_len: 0 },
            present,
            undo: Vec::new(),
            redo: Vec::new(),
            redo_before_gesture: Vec::new(),
            undo_group: UndoGroup::Closed,
            seek: None,
            wants_previous: false,
        })
    }

    pub fn present(&self) -> &Moment {
        &self.present
    }

    /// The moment that the engine holds, which is the present once it has [caught up](Self::is_caught_up).
    pub fn engine_moment(&self) -> Option<&Moment> {
        self.replay.engine_moment()
    }

    pub fn is_caught_up(&self) -> bool {
        self.seek.is_none()
    }

    /// Whether the engine holds no moment, or only one on the way of a seek that may still end quickly.
    pub fn has_nothing_to_show(&self) -> bool {
        self.engine_moment().is_none() || self.seek.as_ref().is_some_and(|seek| seek.began.elapsed() < LONG_SEEK)
    }

    pub fn is_in_long_seek(&self) -> bool {
        !self.is_caught_up() && !self.has_nothing_to_show()
    }

    /// The share of a long seek that is done.
    pub fn progress(&self) -> Option<f32> {
        if self.has_nothing_to_show() {
            return None;
        }
        let from = self.seek.as_ref()?.plan?.from_generation;
        let done = (self.engine_moment()?.generation() - from) as f64 + self.replay.partly_done;
        Some((done / (self.present.generation() - from).max(1) as f64) as f32)
    }

    /// The cells of [`engine_moment`](Self::engine_moment), whenever there is one.
    pub fn cells(&mut self) -> Result<&mut dyn CellSource> {
        Ok(self.replay.simulation()?)
    }

    /// Cells that have just been read, with all else that a file would say of them.
    pub fn document_of(&mut self, cells: Cells) -> Result<Document> {
        Ok(self.replay.simulation()?.document_of(cells))
    }

    /// Which engine is in use, and what it runs on.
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
        self.undo_group = UndoGroup::Closed;
        if moment != self.present {
            self.push_undo();
        }
        self.set_present(moment);
    }

    /// Makes changes, as one thing to undo or as part of the gesture in progress.
    pub fn change(&mut self, changes: impl IntoIterator<Item = Change>) {
        let changed = changes.into_iter().fold(self.present.clone(), |moment, change| moment.after(change));
        if self.undo_group == UndoGroup::Gesture { self.set_present(changed) } else { self.go_to(changed) }
    }

    /// All that happens until [`close_undo_group`](Self::close_undo_group) is one thing to undo.
    pub fn begin_gesture(&mut self) {
        self.redo_before_gesture = std::mem::take(&mut self.redo);
        self.push_undo();
        self.undo_group = UndoGroup::Gesture;
    }

    /// Ends a gesture or a run.
    pub fn close_undo_group(&mut self) {
        self.undo_group = UndoGroup::Closed;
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
            self.close_undo_group();
            self.set_present(moment);
        }
    }

    pub fn redo(&mut self) {
        if let Some(moment) = self.redo.pop() {
            self.undo.push(self.present.clone());
            self.close_undo_group();
            self.set_present(moment);
        }
    }

    /// Takes back the gesture in progress, as if it had never been.
    pub fn abort_gesture(&mut self) {
        if self.undo_group == UndoGroup::Gesture {
            self.undo();
            self.redo = std::mem::take(&mut self.redo_before_gesture);
        }
    }

    /// Whether quitting would lose an edit, now or among what can be undone.
    pub fn has_unsaved_edits(&self) -> bool {
        self.undo.iter().chain([&self.present]).rev().any(Moment::has_unsaved_edits)
    }

    /// Ends a seek at the generation that it has reached.
    pub fn stop_seek(&mut self) {
        let has_started = self.seek.as_ref().is_some_and(|seek| seek.plan.is_some());
        if let Some(current) = self.engine_moment().filter(|_| has_started) {
            self.set_present(self.present.at(current.generation()));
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

    /// Chooses the CPU engine from now on, unless the user has named another. Returns whether the CPU is chosen.
    pub fn keep_to_the_cpu(&mut self) -> bool {
        *self.replay.engine_options.kind.get_or_insert(EngineKind::Cpu) == EngineKind::Cpu
    }

    /// Moves the engine towards the present. After a failure, the present is one that it can reach.
    pub fn catch_up(&mut self, budget: Duration) -> Result<SliceOutcome> {
        let outcome = self.continue_seek(budget);
        // With a new device, the same seek will succeed.
        if outcome.as_ref().is_err_and(|error| !error.is_gpu_failure()) {
            self.fall_back();
        }
        if self.engine_moment() == Some(&self.present) {
            self.seek = None;
            self.mark_reached();
        }
        outcome
    }

    /// Runs on for up to so many generations, and returns how many, with the reason if they are fewer.
    /// The engine must have caught up.
    pub fn run(
        &mut self,
        generations: u128,
        budget: Duration,
        last_alone: bool,
    ) -> Result<(u128, Option<YieldReason>)> {
        let before = self.present.generation();
        let goal = self.present.at(before.saturating_add(generations));
        let outcome =
            self.replay.advance_towards(&goal, StepPlan { length: None, last_alone, snapshot_at: None }, budget);
        let now = self.engine_moment().map_or(before, Moment::generation);
        if now > before && self.undo_group == UndoGroup::Closed {
            self.push_undo();
            self.undo_group = UndoGroup::Run;
        }
        self.set_present(self.present.at(now));
        if self.is_caught_up() {
            self.mark_reached();
        }
        match outcome? {
            SliceOutcome::Done(()) => Ok((now - before, None)),
            SliceOutcome::Yielded(reason) => Ok((now - before, Some(reason))),
        }
    }

    /// Adds one more generation to the run in progress.
    pub fn extend_run(&mut self) {
        if self.undo_group == UndoGroup::Run {
            self.set_present(self.present.at(self.present.generation().saturating_add(1)));
        }
    }

    fn mark_reached(&mut self) {
        self.reached = Reached { moment: self.present.clone(), undo_len: self.undo.len() };
    }

    fn push_undo(&mut self) {
        self.undo.push(self.present.clone());
        self.redo.clear();
    }

    fn set_present(&mut self, moment: Moment) {
        self.seek = (self.engine_moment() != Some(&moment)).then(|| Seek { began: Instant::now(), plan: None });
        self.present = moment;
    }

    fn continue_seek(&mut self, budget: Duration) -> Result<SliceOutcome> {
        let Some(seek) = &mut self.seek else { return Ok(SliceOutcome::Done(())) };
        let steps = match seek.plan {
            Some(plan) => plan.steps,
            None => {
                let went_back = self.replay.restore_start_for(&self.present)?;
                let goal = self.present.generation();
                let from = self.replay.engine_moment().map_or(goal, Moment::generation);
                let steps = StepPlan {
                    length: Some(goal - from),
                    last_alone: self.wants_previous,
                    snapshot_at: goal.checked_sub(SNAPSHOT_BEFORE_GOAL).filter(|_| went_back),
                };
                seek.plan = Some(SeekPlan { from_generation: from, steps });
                steps
            }
        };
        self.replay.advance_towards(&self.present, steps, budget)
    }

    /// After a failed seek, makes the present what the engine holds, if it got further, or else the last
    /// present that it reached. Undo and redo lose no moment.
    fn fall_back(&mut self) {
        let Reached { moment: reached, undo_len } = self.reached.clone();
        self.close_undo_group();
        if let Some(onward) = self.engine_moment().filter(|current| **current != reached && reached.leads_to(current)) {
            return self.set_present(onward.clone());
        }
        if self.present == reached {
            // Even the last moment reached cannot be replayed, so go back to its unedited start.
            self.go_to(reached.unedited_start());
            self.mark_reached();
            return;
        }
        (undo_len..self.undo.len()).for_each(|_| self.undo());
        (self.undo.len()..undo_len).for_each(|_| self.redo());
        self.set_present(reached);
    }
}
