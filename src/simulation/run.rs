//! Stepping and changing a run. Only this file reaches the engine to do either.

use std::time::Duration;

use super::{Result, SimulationError, Start};
use crate::{
    engine::{Advance, CellSource, Change, Description, Engine, LONGEST_WAIT, StepLengths, Until},
    format::Document,
    model::{Measurement, Rule, Universe},
};

/// A run of a rule from a start.
pub struct Simulation {
    engine: Box<dyn Engine>,
    rule: Rule,
    start: Start,
    generation: u128,
    observers: Vec<Observer>,
}

type Observer = Box<dyn FnMut(&mut Simulation) + Send>;

impl Simulation {
    /// Puts a start on an empty engine of the caller's choice.
    pub fn new(mut engine: Box<dyn Engine>, rule: Rule, start: impl Into<Start>) -> Result<Self> {
        let start = start.into().moved_to(engine.universe());
        start.check_fit(engine.universe())?;
        engine.apply(&Change::Rule(rule))?;
        engine.apply(&start.as_change())?;
        Ok(Self { engine, rule, generation: start.generation(), start, observers: Vec::new() })
    }

    /// Changes the cells, or the rule for the generations to come and for a return to the start.
    ///
    /// ```
    /// use toruslife::{Rect, Simulation, engine::Change};
    ///
    /// let mut life = Simulation::of(toruslife::load("block")?)?;
    /// life.apply(&Change::Erase(Rect::new(0, 0, 1, 1)))?;
    /// assert_eq!(life.measure()?.population, 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn apply(&mut self, change: &Change) -> crate::engine::Result<()> {
        self.engine.apply(change)?;
        if let Change::Rule(rule) = *change {
            self.rule = rule;
        }
        Ok(())
    }

    /// Changes the rule, as [`apply`](Self::apply) does, unless it is the same.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule != self.rule {
            self.apply(&Change::Rule(rule))?;
        }
        Ok(())
    }

    /// Replaces the cells and the generation. A start that does not fit changes nothing.
    pub fn load(&mut self, start: Start) -> Result<()> {
        let universe = self.universe();
        let start = start.moved_to(universe);
        start.check_fit(universe)?;
        // On the plane, the start may exceed the memory cap. The old cells are a tree, cheap to keep for that case.
        let old_cells = if universe.is_bounded() { None } else { Some(self.engine.snapshot(universe.rect())?) };
        let before = (std::mem::replace(&mut self.start, start), self.generation);
        let outcome = self.reset();
        if let (Err(_), Some(cells)) = (&outcome, old_cells) {
            (self.start, self.generation) = before;
            self.apply(&Change::Replace(cells))?;
        }
        outcome
    }

    /// Returns to the start.
    pub fn reset(&mut self) -> Result<()> {
        self.generation = self.start.generation();
        let change = self.start.as_change();
        if !matches!(change, Change::Replace(_)) {
            self.apply(&Change::clear())?;
        }
        Ok(self.apply(&change)?)
    }

    /// Returns to the cells, rule and generation of a [snapshot](Self::snapshot). The start stays as it is.
    pub fn restore(&mut self, snapshot: &Document) -> Result<()> {
        self.set_rule(snapshot.header.rule)?;
        self.generation = snapshot.header.generation;
        Ok(self.apply(&Change::Replace(snapshot.cells.clone()))?)
    }

    /// Where the cells live.
    pub fn universe(&self) -> Universe {
        self.engine.universe()
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Where it started.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// The generation that the engine has been brought to.
    pub fn generation(&self) -> u128 {
        self.generation
    }

    /// The generation that is this many from now.
    pub fn generation_after(&self, generations: u128) -> Result<u128> {
        self.generation.checked_add(generations).ok_or(SimulationError::EndOfTime)
    }

    /// Which engine it has now, and what that runs on.
    pub fn description(&self) -> Description {
        self.engine.description()
    }

    /// The numbers of generations that suit its engine, in a run of so many.
    pub fn step_lengths(&self, run: u128) -> StepLengths {
        self.engine.step_lengths(run)
    }

    /// Does as many of `generations` as fit in about `budget`, without waiting for a device, and
    /// says what came of that.
    pub fn step(&mut self, generations: u128, budget: Duration) -> Result<Advance> {
        self.generation_after(generations)?;
        let advance = self.engine.advance(generations, budget)?;
        self.generation += advance.generations();
        Ok(advance)
    }

    /// Like [`step`](Self::step), but returns only how many generations were done.
    pub fn advance(&mut self, generations: u128, budget: Duration) -> Result<u128> {
        self.step(generations, budget).map(Advance::generations)
    }

    /// Blocks until the device has got this far.
    pub fn wait(&mut self, until: Until) -> Result<()> {
        Ok(self.engine.wait(until)?)
    }

    /// Does all of `generations`, and waits until the device has.
    pub fn run(&mut self, generations: u128) -> Result<()> {
        self.run_while(generations, |_| true)
    }

    /// Like [`run`](Self::run), but tells `go_on` several times a second about how many of the
    /// generations are done, and stops early if that returns false.
    pub fn run_while(&mut self, generations: u128, mut go_on: impl FnMut(f64) -> bool) -> Result<()> {
        self.generation_after(generations)?;
        let (mut left, mut partly_done) = (generations, 0.0);
        while left > 0 && go_on((generations - left) as f64 + partly_done) {
            let wanted = self.step_lengths(generations).longest.min(left);
            self.wait(Until::Ready)?;
            let advance = self.step(wanted, LONGEST_WAIT)?;
            left -= advance.generations();
            partly_done = advance.share_of_next_step() * wanted as f64;
            let mut observers = std::mem::take(&mut self.observers);
            observers.iter_mut().for_each(|observe| observe(self));
            self.observers = observers;
        }
        self.wait(Until::Finished)
    }

    /// Has `observe` called several times a second during every later [`run`](Self::run), those of an
    /// analysis too. It may measure and save, as for a checkpoint, and must change nothing.
    pub fn between_steps(&mut self, observe: impl FnMut(&mut Self) + Send + 'static) {
        self.observers.push(Box::new(observe));
    }

    /// Counts and bounds the live cells, and waits for the answer.
    pub fn measure(&mut self) -> Result<Measurement> {
        Ok(self.engine.measure()?.wait()?)
    }

    /// Ends the run, and gives up its engine with the cells as they are.
    pub fn into_engine(self) -> Box<dyn Engine> {
        self.engine
    }

    pub(super) fn source(&mut self) -> &mut dyn CellSource {
        &mut *self.engine
    }
}
