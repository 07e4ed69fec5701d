//! An engine with its generation and the start that it can return to.

use std::{
    io::{self, Write},
    time::Duration,
};

use crate::{
    engine::{Engine, EngineError, Until},
    format::{Document, Header, rle},
    model::{Density, Measurement, Rect, Rule, Soup, Tile, Torus},
};

/// The recipe for a simulation's first cells. It is far smaller than a copy of a large grid.
#[derive(Clone, Debug)]
pub enum Start {
    /// Random cells.
    Soup(Soup),
    /// A pattern from a file or the catalogue.
    Document(Document),
}

impl Start {
    /// The generation at which it stands.
    pub fn generation(&self) -> u128 {
        match self {
            Self::Soup(_) => 0,
            Self::Document(document) => document.header.generation,
        }
    }

    /// The rectangle that it lists cells in, if it lists any.
    pub fn extent(&self) -> Option<Rect> {
        match self {
            Self::Soup(soup) => Some(soup.rect),
            Self::Document(document) => document.pattern.measure().bounds,
        }
    }

    /// Fails if it would overlap itself on this torus.
    pub fn check_fit(&self, torus: Torus) -> Result<(), SimulationError> {
        match self.extent() {
            Some(extent) if !torus.holds(extent) => Err(SimulationError::DoesNotFit { extent, torus }),
            _ => Ok(()),
        }
    }
}

/// Why a simulation could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum SimulationError {
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// Writing failed.
    #[error("writing failed")]
    Io(#[from] io::Error),
    /// The start is larger than the torus.
    #[error("the pattern is {}x{} cells and does not fit on a {torus} torus; choose a larger size", .extent.width(), .extent.height())]
    DoesNotFit {
        /// The start's cells.
        extent: Rect,
        /// The engine's size.
        torus: Torus,
    },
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
}

/// How long a step may keep its caller waiting, when the caller has nothing else to do.
const PATIENCE: Duration = Duration::from_millis(50);
/// About how many cells are in memory at a time while saving.
const BAND_CELLS: u64 = 1 << 23;

impl Simulation {
    /// Puts a start on an empty engine.
    pub fn new(mut engine: Box<dyn Engine>, rule: Rule, start: Start) -> Result<Self, SimulationError> {
        start.check_fit(engine.torus())?;
        engine.set_rule(rule);
        let mut simulation = Self { engine, rule, generation: start.generation(), start };
        simulation.place_start()?;
        Ok(simulation)
    }

    /// Replaces the cells and the generation. A start that does not fit changes nothing.
    pub fn load(&mut self, start: Start) -> Result<(), SimulationError> {
        start.check_fit(self.torus())?;
        self.start = start;
        self.reset()
    }

    /// Returns to the start.
    pub fn reset(&mut self) -> Result<(), SimulationError> {
        self.generation = self.start.generation();
        self.engine.clear()?;
        Ok(self.place_start()?)
    }

    fn place_start(&mut self) -> Result<(), EngineError> {
        let whole = self.torus().rect();
        let Document { header, pattern } = match &self.start {
            Start::Soup(soup) => return self.engine.sow(soup),
            Start::Document(document) => document,
        };
        if header.lists_dead_cells() {
            self.engine.sow(&Soup { density: Density::FULL, seed: 0, rect: whole })?;
        }
        let Some(bounds) = pattern.measure().bounds else { return Ok(()) };
        // Only the bounding box is sure not to overlap itself when it wraps.
        for (tile, rect) in pattern.tiles().iter().filter_map(|tile| Some((tile, tile.rect().intersection(bounds)?))) {
            for (piece, moved) in whole.wrap(rect) {
                let cells = tile.cropped(piece.moved(-moved.x, -moved.y)).moved(moved.x, moved.y);
                self.engine.write(&as_listed(header, cells))?;
            }
        }
        Ok(())
    }

    /// The engine, for reading, measuring and viewing its cells.
    pub fn engine(&mut self) -> &mut dyn Engine {
        &mut *self.engine
    }

    /// The size of the universe.
    pub fn torus(&self) -> Torus {
        self.engine.torus()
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

    /// Like [`run`](Self::run), but tells `go_on` the generation several times a second, and stops
    /// early if that returns false.
    pub fn run_while(&mut self, generations: u128, mut go_on: impl FnMut(u128) -> bool) -> Result<(), SimulationError> {
        let end = self.generation_after(generations)?;
        while self.generation < end && go_on(self.generation) {
            self.engine.wait(Until::Ready)?;
            self.advance(end - self.generation, PATIENCE)?;
        }
        Ok(self.engine.wait(Until::Finished)?)
    }

    /// Counts and bounds the live cells, and waits for the answer.
    pub fn measure(&mut self) -> Result<Measurement, SimulationError> {
        Ok(self.engine.measure()?.wait()?)
    }

    /// Writes RLE that resumes this run when it is loaded.
    pub fn save(&mut self, out: impl Write) -> Result<(), SimulationError> {
        let header = Header { rule: self.rule, torus: Some(self.torus()), generation: self.generation };
        let listed = if header.lists_dead_cells() { Some(self.torus().rect()) } else { self.measure()?.bounds };
        let rect = listed.unwrap_or(Rect::new(0, 0, 0, 0));
        let mut writer = rle::Writer::new(out, &header, rect)?;
        for band in rect.bands(BAND_CELLS) {
            writer.write(&as_listed(&header, self.engine.read(band)?))?;
        }
        Ok(writer.finish()?)
    }
}

/// Converts between the true cells and those that a file lists, either way.
fn as_listed(header: &Header, cells: Tile) -> Tile {
    if header.lists_dead_cells() { cells.inverted() } else { cells }
}
