//! One generation of a pattern so small that setting an engine up would take longer.

use super::{
    circuit::{AnyRule, Circuit, Sum},
    polynomial::Polynomial,
};
use crate::model::{Point, Rule, Tile};

/// Steps tiles on the plane, under a rule without B0.
pub(crate) struct SmallStepper(AnyRule);

impl SmallStepper {
    pub fn new(rule: Rule) -> Self {
        Self(AnyRule::new(Polynomial::of(rule)))
    }

    /// The next generation, trimmed to its bounding box, or `None` if it is empty.
    pub fn next(&self, tile: &Tile) -> Option<Tile> {
        let rect = tile.rect().grown(1);
        let mut next = Tile::empty(rect);
        for x in (rect.left..rect.right).step_by(64) {
            let line = |y| {
                let [west, middle, east] = [x - 1, x, x + 1].map(|x| tile.word(Point { x, y }));
                (Sum::of(west, middle, east), middle)
            };
            let (mut above, mut here) = (line(rect.top - 1), line(rect.top));
            for y in rect.top..rect.bottom {
                let below = line(y + 1);
                next.add(Point { x, y }, self.0.next(above.0, here.0, below.0, here.1));
                (above, here) = (here, below);
            }
        }
        next.trimmed()
    }
}
