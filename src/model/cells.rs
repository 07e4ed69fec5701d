//! A whole pattern, in whichever form suits its size.

use std::borrow::Cow;

use super::{Measurement, Pattern, Quadtree, Rect, Tile, Torus};

/// About how many cells are spelled out at a time.
const BAND_CELLS: u64 = 1 << 23;

/// All the live cells of a file or a universe. Two are equal if they hold the same cells in the
/// same form, as an engine's snapshots do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
        match self {
            Self::Tiles(pattern) => pattern.tiles().iter().for_each(|tile| whole.overlay(tile)),
            Self::Tree(tree) => tree.overlay_on(&mut whole),
        }
        whole
    }

    /// Those cells of a rectangle that are not among these.
    #[must_use]
    pub fn inverted_in(&self, rect: Rect) -> Self {
        let bands = rect.bands(BAND_CELLS).map(|band| self.to_tile(band).inverted());
        Pattern::from_tiles(bands.filter(|band| !band.is_empty()).collect()).into()
    }

    /// How many lie in a rectangle. The time follows its area, as far as that meets their bounds.
    pub fn population_in(&self, rect: Rect) -> u128 {
        let occupied = self.measure().bounds.and_then(|bounds| bounds.intersection(rect));
        occupied
            .iter()
            .flat_map(|rect| rect.bands(BAND_CELLS))
            .map(|band| self.to_tile(band).measure().population)
            .sum()
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Tiles(pattern) => pattern.tiles().iter().map(tile_bytes).sum(),
            Self::Tree(tree) => size_of_val(tree.nodes()) as u64,
        }
    }

    /// The cells spelled out, unless they are a tree that would then take more than so many bytes.
    pub fn into_pattern(self, mut most_bytes: u64) -> Option<Pattern> {
        if let Self::Tiles(pattern) = self {
            return Some(pattern);
        }
        let mut tiles = Vec::new();
        // A band of a tree is spelled out whole, so a very wide one must be refused before that.
        (self.measure().population / 8 <= most_bytes.into()).then_some(())?;
        self.for_each_tile(|tile| {
            most_bytes = most_bytes.checked_sub(tile_bytes(tile)).ok_or(())?;
            tiles.push(tile.clone());
            Ok::<_, ()>(())
        })
        .ok()?;
        Some(Pattern::from_tiles(tiles))
    }

    /// The cells spelled out, unless they are far more than a torus could hold.
    pub(crate) fn spelled_out_on(self, torus: Torus) -> Option<Pattern> {
        self.into_pattern(torus.area().max(BAND_CELLS))
    }

    /// The cells as a tree.
    pub(crate) fn to_tree(&self) -> Cow<'_, Quadtree> {
        match self {
            Self::Tiles(pattern) => Cow::Owned(pattern.into()),
            Self::Tree(tree) => Cow::Borrowed(tree),
        }
    }
}

fn tile_bytes(tile: &Tile) -> u64 {
    (size_of::<Tile>() + size_of_val(tile.words())) as u64
}

impl From<Pattern> for Cells {
    fn from(pattern: Pattern) -> Self {
        Self::Tiles(pattern)
    }
}

impl From<Tile> for Cells {
    fn from(tile: Tile) -> Self {
        Self::Tiles(Pattern::from_tiles(vec![tile]))
    }
}
