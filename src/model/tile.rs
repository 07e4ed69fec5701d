//! The form in which cells travel between files and engines.

use std::{fmt, iter::Sum};

use super::{Point, Rect};

/// How many cells are alive, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Measurement {
    /// The number of live cells.
    pub population: u128,
    /// The smallest rectangle that holds them, if there are any.
    pub bounds: Option<Rect>,
}

impl Sum for Measurement {
    /// Measures disjoint parts as a whole.
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |whole, part| Self {
            population: whole.population + part.population,
            bounds: whole.bounds.into_iter().chain(part.bounds).reduce(Rect::union),
        })
    }
}

/// A rectangle of cells, a bit each.
///
/// Each row is a whole number of 64-bit words, with its leftmost cell in the lowest bit. Bits past
/// the right edge are 0.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tile {
    rect: Rect,
    words: Vec<u64>,
}

impl Tile {
    /// A tile of dead cells.
    pub fn empty(rect: Rect) -> Self {
        Self { rect, words: vec![0; (rect.width().div_ceil(64) * rect.height()) as usize] }
    }

    /// A tile in which `word` gives the 64 cells from each point rightwards.
    pub fn from_words(rect: Rect, mut word: impl FnMut(Point) -> u64) -> Self {
        let mut tile = Self::empty(rect);
        for y in rect.top..rect.bottom {
            for (cells, x) in tile.row_mut(y).iter_mut().zip((rect.left..).step_by(64)) {
                *cells = word(Point { x, y }) & low_bits(rect.right - x);
            }
        }
        tile
    }

    /// A tile in which `alive` decides each cell.
    pub fn from_cells(rect: Rect, mut alive: impl FnMut(Point) -> bool) -> Self {
        Self::from_words(rect, |Point { x, y }| {
            (0..64.min(rect.right - x)).map(|bit| u64::from(alive(Point { x: x + bit, y })) << bit).sum()
        })
    }

    /// Where the tile lies.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// The words of row `y`, which must be one of the tile's.
    pub fn row(&self, y: i64) -> &[u64] {
        &self.words[self.row_range(y)]
    }

    pub(crate) fn row_mut(&mut self, y: i64) -> &mut [u64] {
        let range = self.row_range(y);
        &mut self.words[range]
    }

    /// The words of all rows, one row after another.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    fn row_range(&self, y: i64) -> std::ops::Range<usize> {
        let stride = self.rect.width().div_ceil(64) as usize;
        let start = (y - self.rect.top) as usize * stride;
        start..start + stride
    }

    /// The 64 cells from a point rightwards. Cells outside the tile are dead.
    #[inline]
    pub fn word(&self, Point { x, y }: Point) -> u64 {
        if !(self.rect.top..self.rect.bottom).contains(&y) {
            return 0;
        }
        let row = self.row(y);
        let at = |index: i64| row.get(index as usize).map_or(0, |&word| u128::from(word));
        let offset = x - self.rect.left;
        ((at((offset >> 6) + 1) << 64 | at(offset >> 6)) >> (offset & 63)) as u64
    }

    /// Whether a cell is alive. Cells outside the tile are dead.
    pub fn get(&self, point: Point) -> bool {
        self.word(point) & 1 == 1
    }

    /// The cells of another rectangle.
    #[must_use]
    pub fn cropped(&self, rect: Rect) -> Self {
        let mut part = Self::empty(rect);
        part.overlay(self);
        part
    }

    /// The live cells' bounding box alone, unless there are none.
    pub(crate) fn trimmed(&self) -> Option<Self> {
        self.measure().bounds.map(|bounds| self.cropped(bounds))
    }

    /// The same cells, moved right by `dx` and down by `dy`.
    #[must_use]
    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { rect: self.rect.moved(dx, dy), words: self.words }
    }

    /// The tile with live and dead cells swapped.
    #[must_use]
    pub fn inverted(&self) -> Self {
        Self::from_words(self.rect, |point| !self.word(point))
    }

    /// Brings to life the set bits of `cells`, laid from a point rightwards. Bits outside the tile are ignored.
    pub(crate) fn add(&mut self, Point { x, y }: Point, cells: u64) {
        if cells == 0 || !(self.rect.top..self.rect.bottom).contains(&y) {
            return;
        }
        let (offset, cells) = (x - self.rect.left, cells & low_bits(self.rect.right - x));
        let spread = u128::from(cells) << (offset & 63);
        for (index, part) in [(offset >> 6, spread as u64), ((offset >> 6) + 1, (spread >> 64) as u64)] {
            if let Some(word) = self.row_mut(y).get_mut(index as usize) {
                *word |= part;
            }
        }
    }

    /// Adds those live cells of `other` that lie in this tile.
    pub fn overlay(&mut self, other: &Self) {
        let Some(shared) = self.rect.intersection(other.rect) else { return };
        let offset = self.rect.left - other.rect.left;
        let (first, shift) = (offset >> 6, offset as u32 & 63);
        let last_cells = low_bits((self.rect.width() as i64 - 1) % 64 + 1);
        let columns =
            (shared.left - self.rect.left) as usize / 64..((shared.right - self.rect.left) as usize).div_ceil(64);
        let (ours, theirs) = (self.row_range(shared.top), other.row_range(shared.top));
        let rows = self.words[ours.start..].chunks_exact_mut(ours.len());
        for (row, source) in rows.zip(other.words[theirs.start..].chunks_exact(theirs.len())) {
            // Each word takes its low cells from one of the other's, and the rest from the next.
            let at = |column: usize| source.get((first + column as i64) as usize).map_or(0, |&word| u128::from(word));
            for (word, column) in row[columns.clone()].iter_mut().zip(columns.start..) {
                *word |= ((at(column + 1) << 64 | at(column)) >> shift) as u64;
            }
            row[row.len() - 1] &= last_cells;
        }
    }

    /// The live cells, in reading order.
    pub fn live_cells(&self) -> impl Iterator<Item = Point> {
        let bits = |word: u64| {
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1))).take_while(|&rest| rest != 0)
        };
        (self.rect.top..self.rect.bottom).flat_map(move |y| {
            let words = self.row(y).iter().zip((self.rect.left..).step_by(64));
            words.flat_map(move |(&word, x)| {
                bits(word).map(move |rest| Point { x: x + i64::from(rest.trailing_zeros()), y })
            })
        })
    }

    /// Whether all its cells are dead.
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Counts and bounds the live cells.
    pub fn measure(&self) -> Measurement {
        let measure_row = |y| {
            let row = self.row(y);
            let first = row.iter().position(|&word| word != 0)?;
            let last = row.iter().rposition(|&word| word != 0)?;
            let left = self.rect.left + 64 * first as i64 + i64::from(row[first].trailing_zeros());
            let right = self.rect.left + 64 * (last as i64 + 1) - i64::from(row[last].leading_zeros());
            Some(Measurement {
                population: row.iter().map(|word| u64::from(word.count_ones())).sum::<u64>().into(),
                bounds: Some(Rect { left, top: y, right, bottom: y + 1 }),
            })
        };
        (self.rect.top..self.rect.bottom).filter_map(measure_row).sum()
    }
}

/// A word with its lowest `count` bits set, for any count.
#[inline]
pub(crate) fn low_bits(count: i64) -> u64 {
    !u64::MAX.unbounded_shl(count.clamp(0, 64) as u32)
}

impl fmt::Debug for Tile {
    /// Draws the tile, `O` for alive and `.` for dead.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:?}", self.rect)?;
        for y in self.rect.top..self.rect.bottom {
            let cell = |x| if self.get(Point { x, y }) { 'O' } else { '.' };
            writeln!(f, "{}", (self.rect.left..self.rect.right).map(cell).collect::<String>())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diagonal(rect: Rect) -> Tile {
        Tile::from_cells(rect, |point| point.x == point.y)
    }

    #[test]
    fn cropping_and_overlaying_keep_cells_in_place() {
        let whole = diagonal(Rect::new(-70, -70, 200, 200));
        let rect = Rect::new(-3, -9, 65, 90);
        assert_eq!(whole.cropped(rect), diagonal(rect));

        let mut part = Tile::empty(rect);
        part.overlay(&whole);
        assert_eq!(part, diagonal(rect));
    }

    #[test]
    fn measuring_ignores_the_padding() {
        let tile = diagonal(Rect::new(-100, 5, 170, 100));
        assert_eq!(tile.measure(), Measurement { population: 65, bounds: Some(Rect::new(5, 5, 65, 65)) });
        assert_eq!(tile.inverted().measure().population, 170 * 100 - 65);
    }
}
