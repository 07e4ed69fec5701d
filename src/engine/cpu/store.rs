//! The memory that holds one generation.

use std::io;

use super::layout::{Layout, WIDEST};
use crate::engine::pages::Pages;

/// Every tile's planes. The system provides its pages only when they are first written, so empty
/// space costs nothing.
pub(super) struct Store {
    words: Pages<u16>,
    tile_words: usize,
}

impl Store {
    pub fn new(layout: Layout) -> io::Result<Self> {
        // With room for a vector that starts in the last row.
        let words = Pages::zeroed(layout.tiles() * layout.tile_words() + WIDEST)?;
        Ok(Self { words, tile_words: layout.tile_words() })
    }

    /// Empties the store, unless it is so large that fresh pages would be cheaper. Returns whether it did.
    pub fn wipe_if_small(&mut self) -> bool {
        const SMALL: usize = 1 << 21;
        let is_small = self.words.len() <= SMALL;
        if is_small {
            self.words.fill(0);
        }
        is_small
    }

    pub fn expect_dense_use(&self) {
        self.words.expect_dense_use();
    }

    pub fn words(&self) -> &[u16] {
        &self.words
    }

    pub fn tile(&self, tile: usize) -> &[u16] {
        &self.words()[tile * self.tile_words..][..self.tile_words]
    }

    /// Borrows several tiles at once. Their numbers must ascend.
    pub fn tiles_mut(&mut self, tiles: impl Iterator<Item = usize>) -> Vec<(usize, &mut [u16])> {
        let mut all = self.words.chunks_exact_mut(self.tile_words);
        let mut next = 0;
        let lend = |tile: usize| {
            let skipped = tile - std::mem::replace(&mut next, tile + 1);
            (tile, all.nth(skipped).expect("the tile is on the torus"))
        };
        tiles.map(lend).collect()
    }
}
