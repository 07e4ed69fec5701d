//! The memory that holds one generation.

use super::layout::{Layout, WIDEST};

/// Every tile's planes. The system provides its pages only when they are first written, so empty
/// space costs nothing.
pub(super) struct Store {
    words: Vec<u16>,
    /// Where the first cache line starts.
    start: usize,
    tile_words: usize,
}

impl Store {
    pub fn new(layout: Layout) -> Self {
        // With room to align the start, and for a vector that starts in the last row.
        let words = vec![0; layout.tiles() * layout.tile_words() + 2 * WIDEST];
        let start = words.as_ptr().align_offset(2 * WIDEST);
        Self { words, start, tile_words: layout.tile_words() }
    }

    pub fn words(&self) -> &[u16] {
        &self.words[self.start..]
    }

    pub fn tile(&self, tile: usize) -> &[u16] {
        &self.words()[tile * self.tile_words..][..self.tile_words]
    }

    /// Lends out several tiles at once. Their numbers must ascend.
    pub fn tiles_mut(&mut self, tiles: impl Iterator<Item = usize>) -> Vec<(usize, &mut [u16])> {
        let mut all = self.words[self.start..].chunks_exact_mut(self.tile_words);
        let mut next = 0;
        let lend = |tile: usize| {
            let skipped = tile - std::mem::replace(&mut next, tile + 1);
            (tile, all.nth(skipped).expect("the tile is on the torus"))
        };
        tiles.map(lend).collect()
    }
}
