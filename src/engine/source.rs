//! Looking at cells without changing them.

use super::{DeviceView, EngineError, Pending, Result, hashing::hash, on_grid};
use crate::{
    memory,
    model::{Cells, Measurement, Pattern, Rect, Tile, Universe, Viewport},
};

/// A device holds a second copy of what is being fetched, so a larger rectangle is read in bands.
const MOST_CELLS_FETCHED: u64 = 1 << 28;

/// Cells that can be read, counted and drawn. Only [`read`](Self::read) and
/// [`snapshot`](Self::snapshot) wait for a device.
pub trait CellSource {
    /// Where the cells live.
    fn universe(&self) -> Universe;

    /// Starts to copy out the cells of a rectangle.
    fn fetch(&mut self, rect: Rect) -> Result<Pending<Tile>>;

    /// Copies out the cells of a rectangle.
    fn read(&mut self, rect: Rect) -> Result<Tile> {
        if rect.area() <= MOST_CELLS_FETCHED.into() {
            return self.fetch(rect)?.wait();
        }
        // The likelier mistake is named first.
        if let Some(torus) = self.universe().torus() {
            on_grid(torus, rect)?;
        }
        memory::ensure(u64::try_from(rect.area() / 8).unwrap_or(u64::MAX)).map_err(EngineError::TooMuchToRead)?;
        let mut whole = Tile::empty(rect);
        for band in rect.bands(MOST_CELLS_FETCHED) {
            whole.overlay(&self.fetch(band)?.wait()?);
        }
        Ok(whole)
    }

    /// Copies out the live cells of a rectangle, in memory that follows them and not its size.
    fn snapshot(&mut self, rect: Rect) -> Result<Cells> {
        let bounds = self.measure()?.wait()?.bounds.and_then(|bounds| bounds.intersection(rect));
        bounds.map_or(Ok(Cells::default()), |bounds| gather(bounds, |piece| self.read(piece)))
    }

    /// Counts and bounds the live cells.
    fn measure(&mut self) -> Result<Pending<Measurement>>;

    /// A hash of the cells, to compare with this source's at other generations.
    fn digest(&mut self) -> Result<Pending<u64>> {
        let cells = self.snapshot(self.universe().rect())?;
        Ok(Pending::known(hash(cells)))
    }

    /// Counts the live cells in each block of a viewport.
    fn view(&mut self, viewport: Viewport) -> Result<View>;

    /// Like [`view`](Self::view) for the generation before, which is known only if the last step was
    /// of a single generation.
    fn view_before(&mut self, viewport: Viewport) -> Result<Option<View>>;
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
