//! The things that step cells. Each is held to [`ReferenceEngine`], cell for cell.

mod auto;
mod choice;
mod circuit;
mod cpu;
mod error;
pub mod gpu;
mod hashlife;
mod kind;
mod pages;
mod pending;
mod polynomial;
mod reference;
mod small;
pub(crate) mod timing;

use std::{
    hash::{BuildHasher, Hash},
    time::Duration,
};

pub use choice::Workload;
pub use cpu::CpuEngine;
pub use error::EngineError;
#[doc(inline)]
pub use gpu::{DeviceView, Gpu, GpuEngine};
pub use hashlife::HashLifeEngine;
pub use kind::EngineKind;
pub use pending::Pending;
pub use reference::ReferenceEngine;
pub(crate) use small::SmallStepper;

use crate::{
    memory,
    model::{Cells, Density, Measurement, Pattern, Rect, Rule, Soup, Tile, Torus, Universe, Viewport},
};

/// What an engine's calls return.
pub type Result<T, E = EngineError> = std::result::Result<T, E>;

/// A universe of cells under a rule. A new one is empty.
///
/// Calls take effect in the order in which they are made, though a device may still be working
/// when they return. Only [`read`](Self::read), [`snapshot`](Self::snapshot),
/// [`prepare`](Self::prepare) and [`wait`](Self::wait)
/// wait for it.
pub trait Engine {
    /// Which engine this is.
    fn kind(&self) -> EngineKind;

    /// The device or processor that it runs on.
    fn hardware(&self) -> String;

    /// Where its cells live.
    fn universe(&self) -> Universe;

    /// Changes the rule for the generations to come.
    fn set_rule(&mut self, rule: Rule) -> Result<()>;

    /// Kills every cell.
    fn clear(&mut self) -> Result<()>;

    /// Replaces the cells that a soup covers.
    fn sow(&mut self, soup: &Soup) -> Result<()>;

    /// Replaces the cells that a tile covers.
    fn write(&mut self, tile: &Tile) -> Result<()>;

    /// Kills the cells of a rectangle.
    fn erase(&mut self, rect: Rect) -> Result<()> {
        self.sow(&Soup { density: Density::EMPTY, seed: 0, rect })
    }

    /// Sets the cells that are alive in a tile, and leaves the others as they are.
    fn paint(&mut self, tile: &Tile, ink: Ink) -> Result<()> {
        let old = self.read(tile.rect())?;
        self.write(&Tile::from_words(tile.rect(), |point| match ink {
            Ink::Alive => old.word(point) | tile.word(point),
            Ink::Dead => old.word(point) & !tile.word(point),
        }))
    }

    /// Starts to copy out the cells of a rectangle.
    fn fetch(&mut self, rect: Rect) -> Result<Pending<Tile>>;

    /// Copies out the cells of a rectangle.
    fn read(&mut self, rect: Rect) -> Result<Tile> {
        /// A device holds a second copy of what is being fetched.
        const MOST_AT_ONCE: u64 = 1 << 28;
        if rect.area() <= MOST_AT_ONCE.into() {
            return self.fetch(rect)?.wait();
        }
        self.universe().torus().map(|torus| on_grid(torus, rect)).transpose()?;
        let bytes = u64::try_from(rect.area() / 8).unwrap_or(u64::MAX);
        memory::ensure(bytes).map_err(EngineError::TooMuchToRead)?;
        let mut whole = Tile::empty(rect);
        for band in rect.bands(MOST_AT_ONCE) {
            whole.overlay(&self.fetch(band)?.wait()?);
        }
        Ok(whole)
    }

    /// Puts a whole pattern into an empty universe. It must be no larger than a torus, and wraps
    /// where it lies over the edge.
    fn place(&mut self, cells: &Cells) -> Result<()> {
        for_each_piece(self.universe(), cells, |tile| self.write(tile))
    }

    /// Like [`paint`](Self::paint) for a whole pattern, which wraps as in [`place`](Self::place).
    fn stamp(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        for_each_piece(self.universe(), cells, |tile| self.paint(tile, ink))
    }

    /// Copies out the live cells of a rectangle, in memory that follows them and not its size.
    fn snapshot(&mut self, rect: Rect) -> Result<Cells> {
        let bounds = self.measure()?.wait()?.bounds.and_then(|bounds| bounds.intersection(rect));
        bounds.map_or(Ok(Cells::default()), |bounds| gather(bounds, |piece| self.read(piece)))
    }

    /// Does as many of `generations` as fit in about `budget`, and returns how many that was.
    ///
    /// That is 0 while a device has enough to do already or a shader is being compiled, and in the
    /// middle of a step that takes longer. Asking for the same number again carries that step on.
    fn advance(&mut self, generations: u128, budget: Duration) -> Result<u128>;

    /// Finishes earlier work, and compiles what a run of so many generations will need, so that
    /// neither is timed with the run.
    fn prepare(&mut self, _generations: u128) -> Result<()> {
        Ok(())
    }

    /// The most generations to ask for next, in a run of so many. It may change from call to call.
    fn stride(&self, generations: u128) -> u128 {
        generations
    }

    /// Roughly what share is done of a step that [`advance`](Self::advance) left unfinished.
    fn progress(&self) -> f64 {
        0.0
    }

    /// Counts and bounds the live cells.
    fn measure(&mut self) -> Result<Pending<Measurement>>;

    /// A hash of the cells, to compare with this engine's at other generations.
    fn digest(&mut self) -> Result<Pending<u64>> {
        Ok(Pending::known(hash(self.snapshot(self.universe().rect())?)))
    }

    /// Counts the live cells in each block of a viewport.
    fn view(&mut self, viewport: Viewport) -> Result<View>;

    /// Like [`view`](Self::view) for the generation before, which is known only if the last step was
    /// of a single generation.
    fn view_before(&mut self, viewport: Viewport) -> Result<Option<View>>;

    /// Blocks until the device has got this far.
    fn wait(&mut self, _until: Until) -> Result<()> {
        Ok(())
    }
}

/// What [`Engine::paint`] makes of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// Draws.
    Alive,
    /// Erases.
    Dead,
}

/// How far [`Engine::wait`] waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// Until [`Engine::advance`] would take more work.
    Ready,
    /// Until all work is done.
    Finished,
}

/// The population of each block of a [`Viewport`], in reading order.
#[derive(Debug)]
pub enum View {
    /// In the machine's memory.
    Host(Vec<u32>),
    /// On the device, for a shader to draw.
    Device(DeviceView),
}

impl View {
    /// The populations, fetched from the device if that is where they are.
    pub fn into_populations(self) -> Result<Pending<Vec<u32>>> {
        match self {
            Self::Host(populations) => Ok(Pending::known(populations)),
            Self::Device(view) => view.fetch(),
        }
    }
}

/// How long a step may keep its caller waiting, when the caller has nothing else to do.
pub(crate) const PATIENCE: Duration = Duration::from_millis(50);

/// Does all of `generations`, and waits until the device has.
pub(crate) fn run(engine: &mut dyn Engine, mut generations: u128) -> Result<()> {
    while generations > 0 {
        engine.wait(Until::Ready)?;
        generations -= engine.advance(generations, PATIENCE)?;
    }
    engine.wait(Until::Finished)
}

fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Checks that a rectangle lies on the torus, and counts it from the torus's top-left cell.
fn on_grid(torus: Torus, rect: Rect) -> Result<Rect> {
    torus.rect().contains(rect).then(|| rect.relative_to(torus.rect())).ok_or(EngineError::Outside { rect, torus })
}

/// The cells that `read` gives for each piece of a rectangle, in memory that follows the live ones.
pub(crate) fn gather(rect: Rect, mut read: impl FnMut(Rect) -> Result<Tile>) -> Result<Cells> {
    let (mut tiles, mut budget) = (Vec::new(), memory::Budget::default());
    for piece in rect.pieces(1 << 14, 1 << 8) {
        let tile = read(piece)?;
        if !tile.is_empty() {
            budget.spend(size_of_val(tile.words()) as u64).map_err(EngineError::TooMuchToRead)?;
            tiles.push(tile);
        }
    }
    Ok(Pattern::from_tiles(tiles).into())
}

/// Calls `visit` with tiles that hold a pattern's cells, where they fall in a universe.
pub(crate) fn for_each_piece(
    universe: Universe,
    cells: &Cells,
    mut visit: impl FnMut(&Tile) -> Result<()>,
) -> Result<()> {
    let Some(bounds) = cells.measure().bounds else { return Ok(()) };
    cells.for_each_tile(|tile| {
        // Only the bounding box is sure not to overlap itself when it wraps.
        let Some(rect) = tile.rect().intersection(bounds) else { return Ok(()) };
        if rect == tile.rect() && universe.rect().contains(rect) {
            return visit(tile);
        }
        let Universe::Torus(torus) = universe else { return visit(&tile.cropped(rect)) };
        let mut pieces = torus.rect().wrap(rect);
        pieces.try_for_each(|(piece, by)| visit(&tile.cropped(piece.moved(-by.x, -by.y)).moved(by.x, by.y)))
    })
}
