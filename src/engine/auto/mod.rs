//! A torus on the GPU or the CPU, whichever is faster, that survives a failure of the GPU.
//!
//! Which is faster changes as a soup turns to ash, so now and then the other engine is timed on a
//! copy of the cells. While they are on the GPU, a journal holds what the CPU would need to reach
//! them again. Every answer is waited for, since only then is it known that the GPU gave one.

mod journal;
#[cfg(test)]
mod tests;
mod trial_schedule;

use std::time::Duration;

use self::{
    journal::{Entry, Journal},
    trial_schedule::TrialSchedule,
};
use super::{
    Advance, CellSource, Change, Description, Engine, EngineError, EngineKind, Hardware, Pending, Result, StepLengths,
    Until, View,
    gpu::host_digest,
    timing::{Clock, Trial},
};
use crate::model::{Cells, Measurement, Rect, Rule, Tile, Torus, Universe, Viewport};

/// The other engine takes over if it is this many times as fast.
const WORTH_SWITCHING: f64 = 1.1;
/// Beyond two bits a cell, a journal may take this many bytes before a copy of the cells replaces it.
const JOURNAL_ALLOWANCE: u64 = 1 << 20;

/// Makes an empty engine of either kind.
pub(super) type Maker = Box<dyn Fn(EngineKind, Rule) -> Result<Box<dyn Engine>> + Send>;

pub(super) struct AutoEngine {
    torus: Torus,
    rule: Rule,
    /// Absent only if the GPU has failed and the CPU could not take over.
    engine: Option<Box<dyn Engine>>,
    make: Maker,
    clock: Clock,
    trials: TrialSchedule,
    /// Kept while the cells are on the GPU, and there is memory for it.
    journal: Option<Journal>,
    gpu_has_failed: bool,
    /// The engine that gave the first digest. The two engines hash differently, so there are
    /// no more trials after that.
    digests_by: Option<EngineKind>,
}

pub(super) fn other(kind: EngineKind) -> EngineKind {
    if kind == EngineKind::Gpu { EngineKind::Cpu } else { EngineKind::Gpu }
}

pub(super) fn report_failure(error: &EngineError) {
    log::warn!("{error}; carrying on with the CPU");
}

impl AutoEngine {
    /// Starts on an empty engine.
    pub fn new(engine: Box<dyn Engine>, torus: Torus, rule: Rule, make: Maker, clock: Clock) -> Self {
        let journal = (engine.description().kind == EngineKind::Gpu).then(|| Journal::new(rule));
        let (engine, trials) = (Some(engine), TrialSchedule::new());
        Self { torus, rule, engine, make, clock, trials, journal, gpu_has_failed: false, digests_by: None }
    }

    fn kind(&self) -> EngineKind {
        self.description().kind
    }

    fn engine(&mut self) -> Result<&mut dyn Engine> {
        match &mut self.engine {
            Some(engine) => Ok(&mut **engine),
            None => Err(EngineError::Device("its cells are lost".into())),
        }
    }

    /// Does something with the engine, and once more with the CPU's if the GPU fails.
    fn attempt<T>(&mut self, act: impl Fn(&mut dyn Engine) -> Result<T>) -> Result<T> {
        match act(self.engine()?) {
            Err(error) if error.is_gpu_failure() => {
                self.fall_back(error)?;
                act(self.engine()?)
            }
            outcome => outcome,
        }
    }

    /// Like [`attempt`](Self::attempt), for calls whose time counts towards the engine's rate.
    fn attempt_timed<T>(&mut self, act: impl Fn(&mut dyn Engine) -> Result<T>) -> Result<T> {
        let start = (self.clock)();
        let outcome = self.attempt(act);
        self.trials.add_time((self.clock)() - start);
        outcome
    }

    fn fall_back(&mut self, error: EngineError) -> Result<()> {
        let Some(journal) = self.journal.take() else { return Err(error) };
        // The GPU's cells are freed first, since they may be in the machine's own memory.
        (self.engine, self.gpu_has_failed) = (None, true);
        let Ok(mut cpu) = (self.make)(EngineKind::Cpu, self.rule) else { return Err(error) };
        report_failure(&error);
        journal.replay(&mut *cpu)?;
        self.engine = Some(cpu);
        Ok(())
    }

    /// Records what has just been done. A journal that grows too large restarts from a copy of the cells.
    fn add_to_journal(&mut self, entry: impl FnOnce() -> Entry) -> Result<()> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        journal.add(entry());
        if journal.bytes() > self.torus.area() / 4 + JOURNAL_ALLOWANCE && self.copy_cells()?.is_none() {
            self.journal = None;
        }
        Ok(())
    }

    /// All the cells, unless there is no memory for them. The journal restarts from the copy.
    fn copy_cells(&mut self) -> Result<Option<Cells>> {
        let cells = match self.snapshot(self.torus.rect()) {
            Err(EngineError::TooMuchToRead(_)) => return Ok(None),
            outcome => outcome?,
        };
        self.restart_journal(&cells);
        Ok(Some(cells))
    }

    fn restart_journal(&mut self, cells: &Cells) {
        self.journal = (self.kind() == EngineKind::Gpu).then(|| Journal::from_cells(self.rule, cells.clone()));
    }

    /// Tries the other engine if that is due, and moves to it if it is faster.
    fn try_other_engine_if_due(&mut self) -> Result<()> {
        let may_switch = !self.gpu_has_failed && self.digests_by.is_none();
        if !may_switch || !self.trials.may_be_due() {
            return Ok(());
        }
        let (start, kind) = ((self.clock)(), self.kind());
        let bounds = self.measure()?.wait()?.bounds;
        let Some(trial) = self.trials.trial_for(bounds) else { return Ok(()) };
        if let Ok(mut candidate) = (self.make)(other(kind), self.rule)
            && let Some(cells) = self.copy_cells()?
            && !self.gpu_has_failed
        {
            match self.is_faster(&mut *candidate, &cells, trial) {
                Ok(true) => {
                    self.engine = Some(candidate);
                    self.restart_journal(&cells);
                }
                Ok(false) => {}
                Err(error) if error.is_gpu_failure() => {
                    report_failure(&error);
                    self.gpu_has_failed = true;
                }
                Err(error) => log::info!("the other engine could not be tried: {error}"),
            }
        }
        self.trials.record_trial((self.clock)() - start, self.kind() != kind);
        Ok(())
    }

    /// Times an empty engine on these cells. If it is the faster, it is left holding them.
    fn is_faster(&self, candidate: &mut dyn Engine, cells: &Cells, trial: Trial) -> Result<bool> {
        let load = Change::Replace(cells.clone());
        candidate.apply(&load)?;
        let ratio = trial.rate_of(candidate, &self.clock)? / self.trials.rate();
        log::info!("the {} engine runs at {ratio:.2} times the {} engine", candidate.description().kind, self.kind());
        if ratio < WORTH_SWITCHING {
            return Ok(false);
        }
        candidate.apply(&load)?;
        Ok(true)
    }
}

impl Engine for AutoEngine {
    fn description(&self) -> Description {
        let lost = || Description { kind: EngineKind::Gpu, hardware: Hardware::Device(String::new()) };
        self.engine.as_ref().map_or_else(lost, |engine| engine.description())
    }

    fn apply(&mut self, change: &Change) -> Result<()> {
        // After a failure here, the CPU need not redo the work whose cells are being replaced.
        if matches!(change, Change::Replace(cells) if cells.has_two_states()) {
            self.restart_journal(&Cells::default());
        }
        self.attempt(|engine| engine.apply(change))?;
        if let Change::Rule(rule) = *change {
            self.rule = rule;
        }
        self.add_to_journal(|| Entry::Change(change.clone()))
    }

    fn advance(&mut self, generations: u128, budget: Duration) -> Result<Advance> {
        let advance = self.attempt_timed(|engine| engine.advance(generations, budget))?;
        self.trials.add_generations(generations, advance.generations());
        self.add_to_journal(|| Entry::Advance(advance.generations()))?;
        Ok(advance)
    }

    fn step_lengths(&self, run: u128) -> StepLengths {
        self.engine.as_ref().map_or(StepLengths::in_passes_of(1), |engine| engine.step_lengths(run))
    }

    fn wait(&mut self, until: Until) -> Result<()> {
        let wait = |engine: &mut dyn Engine| engine.wait(until);
        match until {
            // A trial takes a while, so it comes only when the caller can wait and means to go on.
            Until::Ready => self.attempt_timed(wait).and_then(|()| self.try_other_engine_if_due()),
            Until::Finished => self.attempt_timed(wait),
            Until::Prepared(_) => self.attempt(wait),
        }
    }
}

impl CellSource for AutoEngine {
    fn universe(&self) -> Universe {
        self.torus.into()
    }

    fn fetch(&mut self, rect: Rect) -> Result<Pending<Tile>> {
        self.attempt(|engine| engine.fetch(rect)?.wait()).map(Pending::known)
    }

    fn measure(&mut self) -> Result<Pending<Measurement>> {
        self.attempt(|engine| engine.measure()?.wait()).map(Pending::known)
    }

    fn digest(&mut self) -> Result<Pending<u64>> {
        let kind = self.kind();
        let digests_by = *self.digests_by.get_or_insert(kind);
        let digest = |engine: &mut dyn Engine| {
            if engine.description().kind == digests_by { engine.digest()?.wait() } else { host_digest(engine) }
        };
        self.attempt(digest).map(Pending::known)
    }

    fn view(&mut self, viewport: Viewport) -> Result<View> {
        self.attempt(|engine| on_host(engine.view(viewport)?))
    }

    fn view_before(&mut self, viewport: Viewport) -> Result<Option<View>> {
        self.attempt(|engine| engine.view_before(viewport)?.map(on_host).transpose())
    }
}

fn on_host(view: View) -> Result<View> {
    view.into_populations()?.wait().map(View::Host)
}
