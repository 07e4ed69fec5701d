//! Reading, drawing and editing a simulation's cells.

use super::Simulation;
use crate::{
    engine::{CellSource, Change, Ink, Pending, Result, View},
    model::{Cells, Measurement, Rect, Soup, Tile, Universe, Viewport},
};

/// Cells that can be read and changed, but not stepped.
pub trait CellEditor: CellSource {
    /// Makes a change, as [`Simulation::apply`] does.
    fn apply(&mut self, change: &Change) -> Result<()>;
}

/// Each of these applies one [`Change`].
impl dyn CellEditor {
    /// Kills every cell.
    pub fn clear(&mut self) -> Result<()> {
        self.apply(&Change::clear())
    }

    /// Replaces every cell.
    pub fn place(&mut self, cells: &Cells) -> Result<()> {
        self.apply(&Change::Replace(cells.clone()))
    }

    /// Replaces the cells that a soup covers.
    pub fn sow(&mut self, soup: &Soup) -> Result<()> {
        self.apply(&Change::Sow(*soup))
    }

    /// Replaces the cells that a tile covers.
    pub fn write(&mut self, tile: &Tile) -> Result<()> {
        self.apply(&Change::Write(tile.clone()))
    }

    /// Kills the cells of a rectangle.
    pub fn erase(&mut self, rect: Rect) -> Result<()> {
        self.apply(&Change::Erase(rect))
    }

    /// Sets the cells that a pattern lists, and leaves the others as they are.
    pub fn stamp(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        self.apply(&Change::Stamp(cells.clone(), ink))
    }

    /// Like `stamp`, for the live cells of a tile.
    pub fn paint(&mut self, tile: &Tile, ink: Ink) -> Result<()> {
        self.apply(&Change::Stamp(tile.clone().into(), ink))
    }
}

impl Simulation {
    /// The engine's cells, to read, draw and edit.
    pub fn engine(&mut self) -> &mut (dyn CellEditor + 'static) {
        self
    }
}

impl CellEditor for Simulation {
    fn apply(&mut self, change: &Change) -> Result<()> {
        Self::apply(self, change)
    }
}

impl CellSource for Simulation {
    fn universe(&self) -> Universe {
        Self::universe(self)
    }

    fn fetch(&mut self, rect: Rect) -> Result<Pending<Tile>> {
        self.source().fetch(rect)
    }

    fn snapshot(&mut self, rect: Rect) -> Result<Cells> {
        self.source().snapshot(rect)
    }

    fn measure(&mut self) -> Result<Pending<Measurement>> {
        self.source().measure()
    }

    fn digest(&mut self) -> Result<Pending<u64>> {
        self.source().digest()
    }

    fn view(&mut self, viewport: Viewport) -> Result<View> {
        self.source().view(viewport)
    }

    fn view_before(&mut self, viewport: Viewport) -> Result<Option<View>> {
        self.source().view_before(viewport)
    }
}
