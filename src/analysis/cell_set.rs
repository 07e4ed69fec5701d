//! Sets of live cells, from which a flood fill removes a cluster at a time.

use foldhash::HashMap;

use crate::model::{Point, Rect, Tile, Torus};

pub(super) trait CellSet: Clone {
    /// The word that holds a cell, and the cell's bit in it.
    fn word(&mut self, point: Point) -> Option<(&mut u64, u32)>;

    fn set(&mut self, point: Point);

    fn get(&mut self, point: Point) -> bool {
        self.word(point).is_some_and(|(word, bit)| *word >> bit & 1 == 1)
    }

    /// Kills a cell, and says whether it was alive.
    fn take(&mut self, point: Point) -> bool {
        self.word(point).is_some_and(|(word, bit)| std::mem::replace(word, *word & !(1 << bit)) >> bit & 1 == 1)
    }

    /// Kills the 5×5 cells from a corner, and returns them as they were, a byte for each row.
    fn take_square(&mut self, corner: Point) -> u64;
}

fn take_square_slowly(set: &mut impl CellSet, Point { x, y }: Point) -> u64 {
    Rect::new(0, 0, 5, 5)
        .points()
        .map(|by| u64::from(set.take(Point { x: x + by.x, y: y + by.y })) << (8 * by.y + by.x))
        .sum()
}

/// Kills five cells of a word, and returns them as they were.
#[inline]
fn take_five(word: &mut u64, bit: u32) -> u64 {
    std::mem::replace(word, *word & !(31 << bit)) >> bit & 31
}

/// A whole torus, whose coordinates wrap.
#[derive(Clone)]
pub(super) struct TorusCellSet(Tile);

impl TorusCellSet {
    pub fn new(torus: Torus, cells: Tile) -> Self {
        debug_assert_eq!(cells.rect(), torus.rect());
        Self(cells)
    }
}

#[inline]
fn wrapped(along: i64, length: u64) -> u64 {
    if (along as u64) < length { along as u64 } else { along.rem_euclid(length as i64) as u64 }
}

impl CellSet for TorusCellSet {
    #[inline]
    fn word(&mut self, Point { x, y }: Point) -> Option<(&mut u64, u32)> {
        let rect = self.0.rect();
        let (x, y) = (wrapped(x - rect.left, rect.width()), wrapped(y - rect.top, rect.height()));
        Some((&mut self.0.words_mut()[(y * rect.width().div_ceil(64) + x / 64) as usize], x as u32 % 64))
    }

    fn set(&mut self, point: Point) {
        if let Some((word, bit)) = self.word(point) {
            *word |= 1 << bit;
        }
    }

    #[inline]
    fn take_square(&mut self, corner: Point) -> u64 {
        let rect = self.0.rect();
        let (x, y, stride) = ((corner.x - rect.left) as u64, (corner.y - rect.top) as u64, rect.width().div_ceil(64));
        if x >= rect.width().saturating_sub(4) || y >= rect.height().saturating_sub(4) || x % 64 >= 60 {
            return take_square_slowly(self, corner);
        }
        let words = self.0.words_mut();
        (0..5)
            .map(|row| take_five(&mut words[((y + row) * stride + x / 64) as usize], x as u32 % 64) << (8 * row))
            .sum()
    }
}

/// Words of the plane, keyed by row and by column of words.
#[derive(Clone, Default)]
pub(super) struct PlaneCellSet(HashMap<(i64, i64), u64>);

impl FromIterator<Point> for PlaneCellSet {
    fn from_iter<I: IntoIterator<Item = Point>>(cells: I) -> Self {
        let mut set = Self::default();
        cells.into_iter().for_each(|cell| set.set(cell));
        set
    }
}

impl CellSet for PlaneCellSet {
    fn word(&mut self, Point { x, y }: Point) -> Option<(&mut u64, u32)> {
        self.0.get_mut(&(y, x >> 6)).map(|word| (word, x as u32 & 63))
    }

    fn set(&mut self, Point { x, y }: Point) {
        *self.0.entry((y, x >> 6)).or_default() |= 1 << (x & 63);
    }

    fn take_square(&mut self, corner @ Point { x, y }: Point) -> u64 {
        if x & 63 >= 60 {
            return take_square_slowly(self, corner);
        }
        (0..5)
            .map(|row| self.word(Point { x, y: y + row }).map_or(0, |(word, bit)| take_five(word, bit)) << (8 * row))
            .sum()
    }
}
