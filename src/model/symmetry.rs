//! Flipping and turning.

use super::{Pattern, Point, Rect, Tile};

/// One of the eight ways to lay a square back on itself, about the top-left corner of cell (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// Swaps x and y, before either flip.
    transpose: bool,
    flip_x: bool,
    flip_y: bool,
}

impl Symmetry {
    /// Swaps left and right.
    pub const FLIP_LEFT_RIGHT: Self = Self::numbered(1);
    /// Swaps top and bottom.
    pub const FLIP_TOP_BOTTOM: Self = Self::numbered(2);
    /// A quarter turn clockwise.
    pub const CLOCKWISE: Self = Self::numbered(5);
    /// A quarter turn anticlockwise.
    pub const ANTICLOCKWISE: Self = Self::numbered(6);

    const fn numbered(number: u8) -> Self {
        Self { flip_x: number & 1 != 0, flip_y: number & 2 != 0, transpose: number & 4 != 0 }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self::numbered)
    }

    /// Where a rectangle goes.
    pub fn rect(self, Rect { left, top, right, bottom }: Rect) -> Rect {
        let (x, y) = if self.transpose { ([top, bottom], [left, right]) } else { ([left, right], [top, bottom]) };
        let flipped = |[start, end]: [i64; 2], flip: bool| if flip { [-end, -start] } else { [start, end] };
        let ([left, right], [top, bottom]) = (flipped(x, self.flip_x), flipped(y, self.flip_y));
        Rect { left, top, right, bottom }
    }

    /// Where a pattern's cells go.
    pub fn pattern(self, pattern: &Pattern) -> Pattern {
        Pattern::from_tiles(pattern.tiles().iter().map(|tile| self.tile(tile)).collect())
    }

    pub(crate) fn tile(self, tile: &Tile) -> Tile {
        let turned = self.transpose.then(|| transposed(tile));
        let source = turned.as_ref().unwrap_or(tile);
        Tile::from_words(self.rect(tile.rect()), |Point { x, y }| {
            let y = if self.flip_y { -1 - y } else { y };
            if self.flip_x { source.word(Point { x: -64 - x, y }).reverse_bits() } else { source.word(Point { x, y }) }
        })
    }
}

fn transposed(tile: &Tile) -> Tile {
    let mut whole = Tile::empty(Symmetry::numbered(4).rect(tile.rect()));
    for Rect { left, top, .. } in tile.rect().pieces(64, 64) {
        let mut rows: [u64; 64] = std::array::from_fn(|row| tile.word(Point { x: left, y: top + row as i64 }));
        // Swap the square's two off-diagonal quarters, then those of each quarter, and so on.
        for size in [32, 16, 8, 4, 2, 1] {
            let low_halves = u64::MAX / ((1 << size) + 1);
            for row in (0..64).filter(|row| row & size == 0) {
                let swapped = (rows[row] >> size ^ rows[row + size]) & low_halves;
                rows[row] ^= swapped << size;
                rows[row + size] ^= swapped;
            }
        }
        (left..).zip(rows).for_each(|(y, cells)| whole.add(Point { x: top, y }, cells));
    }
    whole
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Density, Soup};

    #[test]
    fn every_cell_goes_where_its_own_square_does() {
        let rect = Rect::new(-71, 9, 150, 67);
        let tile = Soup { density: Density::DEFAULT, seed: 3, rect }.tile(rect);
        for symmetry in Symmetry::all() {
            let moved = symmetry.tile(&tile);
            assert_eq!(moved.measure().population, tile.measure().population);
            assert!(tile.live_cells().all(|cell| moved.get(symmetry.rect(cell.into()).corner())), "{symmetry:?}");
        }
        // With y pointing down, clockwise takes the east to the south.
        assert_eq!(Symmetry::CLOCKWISE.rect(Rect::new(5, 0, 1, 1)), Rect::new(-1, 5, 1, 1));
    }
}
