//! The memory that holds one generation.

use std::io;

use memmap2::MmapMut;

use super::layout::{Layout, WIDEST};

/// Every tile's planes. The system provides its pages only when they are first written, so empty
/// space costs nothing.
pub(super) struct Store {
    bytes: MmapMut,
    tile_words: usize,
}

impl Store {
    pub fn new(layout: Layout) -> io::Result<Self> {
        // With room for a vector that starts in the last row.
        let bytes = MmapMut::map_anon(2 * (layout.tiles() * layout.tile_words() + WIDEST))?;
        Ok(Self { bytes, tile_words: layout.tile_words() })
    }

    /// Asks for large pages, which save most of a soup's page faults and would swell a glider's trail.
    pub fn expect_soup(&self) {
        // Only a hint, so a refusal does not matter.
        #[cfg(target_os = "linux")]
        let _ = self.bytes.advise(memmap2::Advice::HugePage);
    }

    pub fn words(&self) -> &[u16] {
        bytemuck::cast_slice(&self.bytes)
    }

    pub fn tile(&self, tile: usize) -> &[u16] {
        &self.words()[tile * self.tile_words..][..self.tile_words]
    }

    /// Lends out several tiles at once. Their numbers must ascend.
    pub fn tiles_mut(&mut self, tiles: impl Iterator<Item = usize>) -> Vec<(usize, &mut [u16])> {
        let mut all = bytemuck::cast_slice_mut(&mut self.bytes).chunks_exact_mut(self.tile_words);
        let mut next = 0;
        let lend = |tile: usize| {
            let skipped = tile - std::mem::replace(&mut next, tile + 1);
            (tile, all.nth(skipped).expect("the tile is on the torus"))
        };
        tiles.map(lend).collect()
    }
}
