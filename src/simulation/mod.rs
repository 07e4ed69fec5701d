//! An engine with its generation and the start that it can return to.

mod foreground;
mod save;
mod start;

use std::{io, time::Duration};

pub use start::Start;

use crate::{
    engine::{Engine, EngineError, Gpu, PATIENCE, Until, Workload},
    format::{Document, Header, Unsuitable},
    model::{Measurement, Rect, Rule, Torus, Universe},
};

/// Why a simulation could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SimulationError {
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// Writing failed.
    #[error("writing failed")]
    Io(#[from] io::Error),
    /// The start is larger than the torus.
    #[error("the pattern is {}x{} cells and does not fit on a {torus} torus", .extent.width(), .extent.height())]
    DoesNotFit {
        /// The start's cells.
        extent: Rect,
        /// The engine's size.
        torus: Torus,
    },
    /// The format that was asked for will not do.
    #[error(transparent)]
    Unsuitable(#[from] Unsuitable),
    /// A census was asked for under a B0 rule.
    #[error("{0} brings empty space to life, so its soups leave no separate objects to count")]
    NoAsh(Rule),
    /// The caller asked for an analysis to stop.
    #[error("interrupted")]
    Stopped,
    /// The generation cannot be counted.
    #[error("the generation would pass 2^128 - 1, the last that can be counted")]
    EndOfTime,
}

/// A run of a rule from a start.
pub struct Simulation {
    engine: Box<dyn Engine>,
    rule: Rule,
    start: Start,
    generation: u128,
    between_steps: Vec<Observer>,
}

type Observer = Box<dyn FnMut(&mut Simulation)>;

impl Simulation {
    /// Runs a pattern as its file asks: under its rule, and on its torus or else on the plane.
    pub fn of(document: Document) -> Result<Self, SimulationError> {
        let Header { rule, torus, .. } = document.header;
        Self::on(torus.map_or(Universe::Plane, Universe::Torus), rule, document)
    }

    /// Runs a pattern or a soup on the fastest engine for a universe.
    ///
    /// ```
    /// use toruslife::{Density, Rule, Simulation, Soup, Torus};
    ///
    /// let torus = Torus::new(131, 67)?;
    /// let soup = Soup { density: Density::new(0.4)?, seed: 7, rect: torus.rect() };
    /// let mut life = Simulation::on(torus, "HighLife".parse::<Rule>()?, soup)?;
    /// life.run(100)?;
    /// assert_eq!(life.measure()?.population, 890);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on(universe: impl Into<Universe>, rule: Rule, start: impl Into<Start>) -> Result<Self, SimulationError> {
        Self::new(Workload::new(universe, rule).engine(None, Gpu::open)?, rule, start)
    }

    /// Puts a start on an empty engine of the caller's choice.
    pub fn new(mut engine: Box<dyn Engine>, rule: Rule, start: impl Into<Start>) -> Result<Self, SimulationError> {
        let start = start.into().moved_to(engine.universe());
        start.check_fit(engine.universe())?;
        engine.set_rule(rule)?;
        start.place_on(&mut *engine)?;
        Ok(Self { engine, rule, generation: start.generation(), start, between_steps: Vec::new() })
    }

    /// Replaces the cells and the generation. A start that does not fit changes nothing.
    pub fn load(&mut self, start: Start) -> Result<(), SimulationError> {
        let start = start.moved_to(self.universe());
        start.check_fit(self.universe())?;
        // The plane's memory cap may turn out to be too small for it, and a tree is cheap to keep.
        let kept =
            (self.universe() == Universe::Plane).then(|| self.engine.snapshot(Universe::Plane.rect())).transpose()?;
        let before = (std::mem::replace(&mut self.start, start), self.generation);
        let outcome = self.reset();
        if let (Err(_), Some(cells)) = (&outcome, kept) {
            (self.start, self.generation) = before;
            self.engine.clear()?;
            self.engine.place(&cells)?;
        }
        outcome
    }

    /// Changes the rule for the generations to come, and for a return to the start.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), SimulationError> {
        self.engine.set_rule(rule)?;
        self.rule = rule;
        Ok(())
    }

    /// Returns to the start.
    pub fn reset(&mut self) -> Result<(), SimulationError> {
        self.generation = self.start.generation();
        self.engine.clear()?;
        Ok(self.start.place_on(&mut *self.engine)?)
    }

    /// Returns to one of its own [snapshots](Self::snapshot). The start stays as it is.
    pub fn restore(&mut self, snapshot: &Document) -> Result<(), SimulationError> {
        self.generation = snapshot.header.generation;
        self.engine.clear()?;
        Ok(start::place(snapshot, &mut *self.engine)?)
    }

    /// The engine, for reading, measuring and viewing its cells.
    pub fn engine(&mut self) -> &mut dyn Engine {
        &mut *self.engine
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
    pub fn generation_after(&self, generations: u128) -> Result<u128, SimulationError> {
        self.generation.checked_add(generations).ok_or(SimulationError::EndOfTime)
    }

    /// Does as many of `generations` as fit in about `budget`, without waiting for a device, and
    /// returns how many that was.
    pub fn advance(&mut self, generations: u128, budget: Duration) -> Result<u128, SimulationError> {
        self.generation_after(generations)?;
        let done = self.engine.advance(generations, budget)?;
        self.generation += done;
        Ok(done)
    }

    /// Does all of `generations`, and waits until the device has.
    pub fn run(&mut self, generations: u128) -> Result<(), SimulationError> {
        self.run_while(generations, |_| true)
    }

    /// Like [`run`](Self::run), but tells `go_on` several times a second about how many of the
    /// generations are done, and stops early if that returns false.
    pub fn run_while(&mut self, generations: u128, mut go_on: impl FnMut(f64) -> bool) -> Result<(), SimulationError> {
        self.generation_after(generations)?;
        let mut left = generations;
        while left > 0 {
            let stride = self.engine.stride(generations).min(left);
            if !go_on((generations - left) as f64 + self.engine.progress() * stride as f64) {
                break;
            }
            self.engine.wait(Until::Ready)?;
            left -= self.advance(stride, PATIENCE)?;
            let mut observers = std::mem::take(&mut self.between_steps);
            observers.iter_mut().for_each(|observe| observe(self));
            self.between_steps = observers;
        }
        Ok(self.engine.wait(Until::Finished)?)
    }

    /// Has `observe` called several times a second during every later [`run`](Self::run), those of an
    /// analysis too. It may measure and save, as for a checkpoint, and must change nothing.
    pub fn between_steps(&mut self, observe: impl FnMut(&mut Self) + 'static) {
        self.between_steps.push(Box::new(observe));
    }

    /// Counts and bounds the live cells, and waits for the answer.
    pub fn measure(&mut self) -> Result<Measurement, SimulationError> {
        Ok(self.engine.measure()?.wait()?)
    }
}
