//! Flipping and rotating a selection about its middle.

use anyhow::Result;
use toruslife::{
    engine::EngineError,
    model::{Cells, Pattern, Rect, Symmetry, Tile, Universe},
};

use super::held::expanded;

/// The cells of a selection, turned and in their new place.
pub struct Turn {
    pub pattern: Pattern,
    pub from: Rect,
    pub to: Rect,
    /// How many cells of the new place are the selection's own, before the turn.
    pub own_cells_there: u128,
}

impl Turn {
    pub fn of(cells: Cells, from: Rect, symmetry: Symmetry) -> Result<Self> {
        // About the origin, so that no coordinate overflows on the way.
        let home = Rect::centred(from.width(), from.height());
        let (turned, by) = (symmetry.rect(home), from.relative_to(home).corner());
        let dx = centred_start(from.left, from.width(), turned.width())? - turned.left;
        let dy = centred_start(from.top, from.height(), turned.height())? - turned.top;

        let (pattern, to) = (expanded(cells)?, turned.moved(dx, dy));
        let part = |tile: &Tile| Some(tile.cropped(tile.rect().intersection(to)?).measure().population);
        let own_cells_there = pattern.tiles().iter().filter_map(part).sum();
        let pattern = symmetry.pattern(&pattern.moved(-by.x, -by.y)).moved(dx, dy);
        Ok(Self { pattern, from, to, own_cells_there })
    }
}

/// Where a side starts when its length changes about its middle. Halves are rounded towards 0, so
/// that turning back undoes the turn.
fn centred_start(old_start: i64, old_length: u64, new_length: u64) -> Result<i64, EngineError> {
    let start = i128::from(old_start) + (i128::from(old_length) - i128::from(new_length)) / 2;
    let reach = i128::from(Universe::REACH);
    if start >= -reach && start + i128::from(new_length) <= reach {
        Ok(start as i64)
    } else {
        Err(EngineError::OutOfReach)
    }
}
