//! A set of live cells of any extent, in memory that follows the cells and not their bounding box.

use std::{ops::Range, sync::Arc};

use super::{Measurement, Point, Rect, Tile, wrapping::wrap};
use crate::memory::{self, OutOfMemory};

/// Live cells, held in tiles that do not overlap. Clones share the tiles.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    tiles: Arc<Vec<Tile>>,
    measurement: Measurement,
}

impl Pattern {
    /// The cells of tiles that do not overlap.
    pub fn from_tiles(tiles: Vec<Tile>) -> Self {
        Self { measurement: tiles.iter().map(Tile::measure).sum(), tiles: Arc::new(tiles) }
    }

    /// The tiles, which hold every live cell and may reach past the bounding box.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The live cells, tile by tile.
    pub fn live_cells(&self) -> impl Iterator<Item = Point> {
        self.tiles.iter().flat_map(Tile::live_cells)
    }

    /// The population and bounding box.
    pub fn measure(&self) -> Measurement {
        self.measurement
    }

    /// The same cells, with their bounding box about the origin.
    #[must_use]
    pub fn centred(self) -> Self {
        let Some(bounds) = self.measurement.bounds else { return self };
        let by = Rect::centred(bounds.width(), bounds.height()).relative_to(bounds);
        self.moved(by.left, by.top)
    }

    /// The same cells on a grid whose edges wrap, and which is no smaller than they are.
    #[must_use]
    pub(super) fn wrapped_into(&self, grid: Rect) -> Self {
        let pieces = self.tiles.iter().flat_map(|tile| {
            let occupied = self.measurement.bounds.and_then(|bounds| bounds.intersection(tile.rect()));
            occupied.into_iter().flat_map(|rect| wrap(rect, grid)).map(|piece| piece.cut_from(tile))
        });
        Self::from_tiles(pieces.collect())
    }

    /// The same cells, moved right by `dx` and down by `dy`.
    #[must_use]
    pub fn moved(self, dx: i64, dy: i64) -> Self {
        let bounds = self.measurement.bounds.map(|bounds| bounds.moved(dx, dy));
        Self {
            tiles: Arc::new(Arc::unwrap_or_clone(self.tiles).into_iter().map(|tile| tile.moved(dx, dy)).collect()),
            measurement: Measurement { bounds, ..self.measurement },
        }
    }
}

/// Builds a [`Pattern`] from words of cells that arrive in reading order.
///
/// Rows are gathered into bands, and each band is cut into tiles where it has wide gaps.
#[derive(Default)]
pub(crate) struct PatternBuilder {
    tiles: Vec<Tile>,
    spans: Vec<Span>,
    words: Vec<u64>,
    budget: memory::Budget,
}

/// Consecutive words of one row of the band.
struct Span {
    y: i64,
    /// In words from x = 0.
    columns: Range<i64>,
    /// The index of its first word in the band's words.
    start: usize,
}

impl Span {
    fn length(&self) -> usize {
        (self.columns.end - self.columns.start) as usize
    }
}

impl PatternBuilder {
    const SMALL_TILE_WORDS: u64 = 256;
    const BAND_ROWS: u64 = 64;
    /// A gap of up to this many words costs less to keep than a new tile does.
    const GAP_WORDS: i64 = 4;

    /// Sets the 64 cells of row `y` from x = 64 × `column`, which must come after all earlier ones.
    #[inline]
    pub fn push(&mut self, y: i64, column: i64, cells: u64) -> Result<(), OutOfMemory> {
        if cells == 0 {
            return Ok(());
        }
        if self.spans.first().is_some_and(|span| y.abs_diff(span.y) >= Self::BAND_ROWS) {
            self.close_band()?;
        }
        match self.spans.last_mut() {
            Some(span) if span.y == y && span.columns.end == column => span.columns.end += 1,
            _ => {
                self.budget.spend(size_of::<Span>() as u64)?;
                self.spans.push(Span { y, columns: column..column + 1, start: self.words.len() });
            }
        }
        self.words.push(cells);
        self.budget.spend(8)
    }

    fn close_band(&mut self) -> Result<(), OutOfMemory> {
        self.spans.sort_unstable_by_key(|span| span.columns.start);
        let rect_of = |span: &Span| Rect {
            left: 64 * span.columns.start,
            top: span.y,
            right: 64 * span.columns.end,
            bottom: span.y + 1,
        };
        let mut rest = &self.spans[..];
        while let Some(first) = rest.first() {
            let mut rect = rect_of(first);
            let mut taken = 0;
            while let Some(next) = rest.get(taken).map(rect_of)
                && next.left <= rect.right + 64 * Self::GAP_WORDS
            {
                rect = rect.union(next);
                taken += 1;
            }
            let (cluster, after) = rest.split_at(taken);
            rest = after;
            // One long row among short ones would make a tile that is nearly all empty.
            let words: u64 = cluster.iter().map(|span| span.length() as u64).sum();
            let is_sparse = rect.width() / 64 * rect.height() > (8 * words).max(Self::SMALL_TILE_WORDS);
            for spans in cluster.chunks(if is_sparse { 1 } else { taken }) {
                let rect = if is_sparse { rect_of(&spans[0]) } else { rect };
                self.budget.spend(size_of::<Tile>() as u64 + rect.width() / 8 * rect.height())?;
                let mut tile = Tile::empty(rect);
                for span in spans {
                    let offset = (span.columns.start - rect.left / 64) as usize;
                    tile.row_mut(span.y)[offset..][..span.length()]
                        .copy_from_slice(&self.words[span.start..][..span.length()]);
                }
                self.tiles.push(tile);
            }
        }
        self.spans.clear();
        self.words.clear();
        Ok(())
    }

    /// The pattern of all the words.
    pub fn finish(mut self) -> Result<Pattern, OutOfMemory> {
        self.close_band()?;
        Ok(Pattern::from_tiles(self.tiles))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_follows_the_cells_not_the_box() {
        let mut builder = PatternBuilder::default();
        builder.push(0, 0, 0b111).unwrap();
        builder.push(0, 300_000, 1).unwrap();
        builder.push(17_000_000, -1, 0b10).unwrap();
        let pattern = builder.finish().unwrap();

        let bounds = Rect { left: -63, top: 0, right: 19_200_001, bottom: 17_000_001 };
        assert_eq!(pattern.measure(), Measurement { population: 5, bounds: Some(bounds) });
        let stored: u64 = pattern.tiles().iter().map(|tile| tile.rect().width() * tile.rect().height()).sum();
        assert_eq!(stored, 3 * 64);
    }
}
