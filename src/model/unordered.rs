//! Building a pattern from cells that come in any order.

use super::{Pattern, PatternBuilder, Point};
use crate::memory::{Budget, OutOfMemory};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Word {
    y: i64,
    column: i64,
    cells: u64,
}

#[derive(Default)]
pub(crate) struct UnorderedPatternBuilder {
    words: Vec<Word>,
    budget: Budget,
}

impl UnorderedPatternBuilder {
    /// Brings to life the set bits of `cells`, laid from a point rightwards.
    pub fn add(&mut self, Point { x, y }: Point, cells: u64) -> Result<(), OutOfMemory> {
        let spread = u128::from(cells) << (x & 63);
        for (column, cells) in [(x >> 6, spread as u64), ((x >> 6) + 1, (spread >> 64) as u64)] {
            match self.words.last_mut() {
                _ if cells == 0 => {}
                Some(last) if (last.y, last.column) == (y, column) => last.cells |= cells,
                _ => {
                    self.budget.spend(2 * size_of::<Word>() as u64)?;
                    self.words.push(Word { y, column, cells });
                }
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Pattern, OutOfMemory> {
        self.words.sort_unstable();
        let mut builder = PatternBuilder::default();
        for same in self.words.chunk_by(|a, b| (a.y, a.column) == (b.y, b.column)) {
            builder.push(same[0].y, same[0].column, same.iter().fold(0, |cells, word| cells | word.cells))?;
        }
        builder.finish()
    }
}

impl Pattern {
    /// These cells, which may come in any order.
    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Result<Self, OutOfMemory> {
        let mut cells = UnorderedPatternBuilder::default();
        points.into_iter().try_for_each(|point| cells.add(point, 1))?;
        cells.finish()
    }
}
