//! Taking a document off its torus.

use super::Document;
use crate::model::{Cut, Measurement, State, Universe};

impl Document {
    /// Makes the document a pattern for another universe. What lay over a seam of its own torus is made whole.
    pub fn move_to(&mut self, universe: Universe) -> Cut {
        let own = self.header.universe();
        if own == universe || !own.is_bounded() {
            return Cut::Clean;
        }
        // The space that a larger torus adds must be like the space round the pattern.
        if universe.is_bounded() && self.is_mostly_alive() {
            self.cells = self.cells.within(own.rect(), State::ALIVE);
        }
        (self.header.torus, self.frame) = (universe.torus(), None);
        let (cells, cut) = own.cut_open(std::mem::take(&mut self.cells), universe);
        self.cells = cells;
        cut
    }

    /// Whether it lists live cells, and a B0 rule has brought most of its universe to life.
    fn is_mostly_alive(&self) -> bool {
        let (whole, Measurement { population, bounds }) = (self.header.universe().rect(), self.cells.measure());
        self.header.rule.fills_empty_space()
            && self.cells.lists_live_cells()
            && bounds.is_some_and(|bounds| whole.contains(bounds))
            && State::of_majority(population, whole.area()) == State::ALIVE
    }

    /// Like [`move_to`](Self::move_to), but it logs a warning if the cut is not clean.
    pub(crate) fn moved_to(mut self, universe: Universe) -> Self {
        if let Some(warning) = self.move_to(universe).warning() {
            log::warn!("{warning}");
        }
        self
    }
}
