//! An engine with its generation and the start that it can return to.

use std::{
    io::{self, Write},
    time::Duration,
};

use crate::{
    engine::{self, Engine, EngineError, Until},
    format::{Document, Format, Header, macrocell, rle},
    model::{Cells, Density, Measurement, Pattern, Rect, Rule, Soup, Tile, Torus, Universe},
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
            Self::Document(document) => document.cells.measure().bounds,
        }
    }

    /// Fails if it would overlap itself in this universe, or fill it without end.
    pub fn check_fit(&self, universe: Universe) -> Result<(), SimulationError> {
        match (universe, self.extent(), self) {
            (Universe::Torus(torus), Some(extent), _) if !torus.holds(extent) => {
                Err(SimulationError::DoesNotFit { extent, torus })
            }
            (Universe::Plane, _, Self::Document(Document { header, .. })) if header.lists_dead_cells() => {
                Err(EngineError::FillsThePlane(header.rule).into())
            }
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
    #[error("the pattern is {}x{} cells and does not fit on a {torus}  torus", .extent.width(), .extent.height())]
    DoesNotFit {
        /// The start's cells.
        extent: Rect,
        /// The engine's size.
        torus: Torus,
    },
    /// The pattern would take too much room in the format that was asked for.
    #[error("a pattern of {} cells in {}x{} is too large for RLE; save it as macrocell (.mc)", .population, .extent.width(), .extent.height())]
    TooLargeForRle {
        /// Its live cells.
        population: u128,
        /// Its bounding box.
        extent: Rect,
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

/// A tree with more live cells than this would explode into gigabytes of text.
const MOST_SPELLED_OUT: u128 = 1_000_000_000;

impl Simulation {
    /// Puts a start on an empty engine.
    pub fn new(mut engine: Box<dyn Engine>, rule: Rule, start: Start) -> Result<Self, SimulationError> {
        start.check_fit(engine.universe())?;
        engine.set_rule(rule)?;
        let mut simulation = Self { engine, rule, generation: start.generation(), start };
        simulation.place_start()?;
        Ok(simulation)
    }

    /// Replaces the cells and the generation. A start that does not fit changes nothing.
    pub fn load(&mut self, start: Start) -> Result<(), SimulationError> {
        start.check_fit(self.universe())?;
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
        match &self.start {
            Start::Soup(soup) => self.engine.sow(soup),
            Start::Document(Document { header, cells }) if header.lists_dead_cells() => {
                self.engine.sow(&Soup { density: Density::FULL, seed: 0, rect: self.universe().rect() })?;
                engine::place_tiles(&mut *self.engine, cells, |tile| tile.inverted())
            }
            Start::Document(Document { cells, .. }) => self.engine.place(cells),
        }
    }

    /// Carries the cells, rule and generation over to an empty engine, which may have another
    /// universe. They become the start. If that fails, nothing has changed.
    pub fn move_to(&mut self, engine: Box<dyn Engine>) -> Result<(), SimulationError> {
        *self = Self::new(engine, self.rule, Start::Document(self.snapshot()?))?;
        Ok(())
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
        let (mut left, stride) = (generations, self.engine.stride(generations));
        while left > 0 && go_on((generations - left) as f64 + self.engine.progress() * stride.min(left) as f64) {
            self.engine.wait(Until::Ready)?;
            left -= self.advance(stride.min(left), PATIENCE)?;
        }
        Ok(self.engine.wait(Until::Finished)?)
    }

    /// Counts and bounds the live cells, and waits for the answer.
    pub fn measure(&mut self) -> Result<Measurement, SimulationError> {
        Ok(self.engine.measure()?.wait()?)
    }

    fn header(&self) -> Header {
        Header { rule: self.rule, torus: self.universe().torus(), generation: self.generation }
    }

    /// The present state, as a file would hold it.
    pub fn snapshot(&mut self) -> Result<Document, SimulationError> {
        let header = self.header();
        let cells = if header.lists_dead_cells() {
            let dead_cells = self.universe().rect().bands(BAND_CELLS).map(|band| self.listed(band));
            Cells::Tiles(Pattern::from_tiles(dead_cells.collect::<Result<_, _>>()?))
        } else {
            self.engine.snapshot()?
        };
        Ok(Document { header, cells })
    }

    /// The cells of a rectangle, as a file lists them.
    fn listed(&mut self, rect: Rect) -> Result<Tile, EngineError> {
        let cells = self.engine.read(rect)?;
        Ok(if self.header().lists_dead_cells() { cells.inverted() } else { cells })
    }

    /// Writes a file that resumes this run when it is loaded.
    pub fn save(&mut self, out: impl Write, format: Format) -> Result<(), SimulationError> {
        match format {
            Format::Rle => self.save_rle(out),
            Format::Macrocell => Ok(macrocell::write(out, &self.header(), &self.snapshot()?.cells.to_tree())?),
        }
    }

    fn save_rle(&mut self, out: impl Write) -> Result<(), SimulationError> {
        let (header, Measurement { population, bounds }) = (self.header(), self.measure()?);
        let extent =
            if header.lists_dead_cells() { self.universe().rect() } else { bounds.unwrap_or(Rect::new(0, 0, 0, 0)) };
        let too_wide = extent.width().max(extent.height()) > Universe::REACH as u64;
        if header.torus.is_none() && (population > MOST_SPELLED_OUT || too_wide) {
            return Err(SimulationError::TooLargeForRle { population, extent });
        }
        let mut writer = rle::Writer::new(out, &header, extent)?;
        if header.torus.is_some() {
            for band in extent.bands(BAND_CELLS) {
                writer.write(&[self.listed(band)?])?;
            }
        } else {
            // On the plane, the box may be far too large to read row by row.
            self.engine.snapshot()?.to_tree().for_each_band(|band| writer.write(band))?;
        }
        Ok(writer.finish()?)
    }
}
