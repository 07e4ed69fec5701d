//! Carrying out a [`Change`] by a few simple edits, so that no engine does its own wrapping.

use super::{CellSource, Change, EngineError, Ink, Result};
use crate::model::{Cells, Density, Rect, Rule, Soup, State, Tile};

/// The edits that every change comes down to. An engine may have quicker ways to do the last three.
pub(super) trait Editable: CellSource {
    fn set_rule(&mut self, rule: Rule) -> Result<()>;

    fn clear(&mut self) -> Result<()>;

    fn sow(&mut self, soup: &Soup) -> Result<()>;

    fn write(&mut self, tile: &Tile) -> Result<()>;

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

    /// Puts live cells into an empty universe.
    fn place(&mut self, cells: &Cells) -> Result<()> {
        self.universe().for_each_tile(cells, |tile| self.write(tile))
    }
}

pub(super) fn apply(engine: &mut impl Editable, change: &Change) -> Result<()> {
    match change {
        Change::Replace(cells) | Change::Stamp(cells, _) if !cells.has_two_states() => Err(EngineError::TooManyStates),
        Change::Rule(rule) => engine.set_rule(*rule),
        Change::Replace(cells) => replace(engine, cells),
        Change::Sow(soup) => engine.sow(soup),
        Change::Write(tile) => engine.write(tile),
        Change::Erase(rect) => engine.erase(*rect),
        Change::Stamp(cells, ink) => engine.universe().for_each_tile(cells, |tile| engine.paint(tile, *ink)),
    }
}

fn replace(engine: &mut impl Editable, cells: &Cells) -> Result<()> {
    let universe = engine.universe();
    if cells.background() == State::DEAD {
        engine.clear()?;
        return engine.place(cells);
    }
    if !universe.is_bounded() {
        return Err(EngineError::LiveBackground);
    }
    engine.clear()?;
    engine.sow(&Soup { density: Density::FULL, seed: 0, rect: universe.rect() })?;
    universe.for_each_tile(cells, |dead| engine.write(&dead.inverted()))
}
