//! A whole pattern, in whichever form suits its size.

use std::borrow::Cow;

use super::{Measurement, Pattern, Quadtree, Rect, Tile};

/// All the live cells of a file or a universe.
#[derive(Clone, Debug)]
pub enum Cells {
    /// Spelled out.
    Tiles(Pattern),
    /// With repeated parts shared.
    Tree(Quadtree),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Tiles(Pattern::default())
    }
}

impl Cells {
    /// The population and bounding box.
    pub fn measure(&self) -> Measurement {
        match self {
            Self::Tiles(pattern) => pattern.measure(),
            Self::Tree(tree) => tree.measure(),
        }
    }

    /// Calls `visit` with tiles that do not overlap and that hold every live cell.
    pub fn for_each_tile<E>(&self, mut visit: impl FnMut(&Tile) -> Result<(), E>) -> Result<(), E> {
        match self {
            Self::Tiles(pattern) => pattern.tiles().iter().try_for_each(visit),
            Self::Tree(tree) => tree.for_each_band(|band| band.iter().try_for_each(&mut visit)),
        }
    }

    /// The cells of one rectangle.
    pub fn to_tile(&self, rect: Rect) -> Tile {
        let mut whole = Tile::empty(rect);
        let Ok(()) = self.for_each_tile(|tile| {
            whole.overlay(tile);
            Ok::<_, std::convert::Infallible>(())
        });
        whole
    }

    /// The cells as a tree.
    pub fn to_tree(&self) -> Cow<'_, Quadtree> {
        match self {
            Self::Tiles(pattern) => Cow::Owned(pattern.into()),
            Self::Tree(tree) => Cow::Borrowed(tree),
        }
    }
}

impl From<Tile> for Cells {
    fn from(tile: Tile) -> Self {
        Self::Tiles(Pattern::from_tiles(vec![tile]))
    }
}
