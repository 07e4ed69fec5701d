//! All that can be done to a run, apart from stepping it.

use crate::model::{Cells, Rect, Rule, Soup, Tile};

/// A change of rule, or of cells.
///
/// A rectangle, a soup or a tile must lie in the universe. A whole pattern must only be no larger
/// than that, and wraps where it lies over an edge.
#[derive(Clone, Debug)]
pub enum Change {
    /// Sets the rule for the generations to come.
    Rule(Rule),
    /// Replaces every cell.
    Replace(Cells),
    /// Replaces the cells that a soup covers.
    Sow(Soup),
    /// Replaces the cells that a tile covers.
    Write(Tile),
    /// Kills the cells of a rectangle.
    Erase(Rect),
    /// Sets the cells that a pattern lists, and leaves the others as they are.
    Stamp(Cells, Ink),
}

/// What [`Change::Stamp`] makes of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// Draws.
    Alive,
    /// Erases.
    Dead,
}

impl Change {
    /// Kills every cell.
    pub fn clear() -> Self {
        Self::Replace(Cells::default())
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> u64 {
        let cells = match self {
            Self::Replace(cells) | Self::Stamp(cells, _) => cells.bytes(),
            Self::Write(tile) => size_of_val(tile.words()) as u64,
            Self::Rule(_) | Self::Sow(_) | Self::Erase(_) => 0,
        };
        size_of::<Self>() as u64 + cells
    }
}
