//! One bit for each cell of a pattern, in whichever form suits its size.

use super::{Measurement, Pattern, Quadtree, Rect, Tile};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Layer {
    /// Spelled out.
    Tiles(Pattern),
    /// With repeated parts shared.
    Tree(Quadtree),
}

impl Default for Layer {
    fn default() -> Self {
        Self::Tiles(Pattern::default())
    }
}

impl Layer {
    pub fn measure(&self) -> Measurement {
        match self {
            Self::Tiles(pattern) => pattern.measure(),
            Self::Tree(tree) => tree.measure(),
        }
    }

    pub fn for_each_tile<E>(&self, mut visit: impl FnMut(&Tile) -> Result<(), E>) -> Result<(), E> {
        match self {
            Self::Tiles(pattern) => pattern.tiles().iter().try_for_each(visit),
            Self::Tree(tree) => tree.for_each_band(|band| band.iter().try_for_each(&mut visit)),
        }
    }

    pub fn to_tile(&self, rect: Rect) -> Tile {
        let mut whole = Tile::empty(rect);
        match self {
            Self::Tiles(pattern) => pattern.tiles().iter().for_each(|tile| whole.overlay(tile)),
            Self::Tree(tree) => tree.overlay_on(&mut whole),
        }
        whole
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Tiles(pattern) => pattern.tiles().iter().map(tile_bytes).sum(),
            Self::Tree(tree) => size_of_val(tree.nodes()) as u64,
        }
    }

    /// The layer as tiles, or `None` for a tree that would then take more than `most_bytes`.
    pub fn into_pattern(self, mut most_bytes: u64) -> Option<Pattern> {
        if let Self::Tiles(pattern) = self {
            return Some(pattern);
        }
        // A band of a tree is spelled out whole, so a very wide one must be refused before that.
        if self.measure().population / 8 > most_bytes.into() {
            return None;
        }
        let mut tiles = Vec::new();
        let outcome = self.for_each_tile(|tile| {
            most_bytes = most_bytes.checked_sub(tile_bytes(tile)).ok_or(())?;
            tiles.push(tile.clone());
            Ok::<_, ()>(())
        });
        outcome.ok().map(|()| Pattern::from_tiles(tiles))
    }
}

fn tile_bytes(tile: &Tile) -> u64 {
    (size_of::<Tile>() + size_of_val(tile.words())) as u64
}
