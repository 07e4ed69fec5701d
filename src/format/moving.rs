//! Taking a document off its torus.

use super::Document;
use crate::model::{Cut, Measurement, Universe};

impl Document {
    /// Makes it a pattern for another universe. What lay over a seam of its own torus is made whole.
    pub fn move_to(&mut self, universe: Universe) -> Cut {
        let Some(torus) = self.header.torus.filter(|&torus| universe != torus.into()) else { return Cut::Clean };
        (self.header.torus, self.frame) = (universe.torus(), None);

        // Under a B0 rule, the space that a larger torus adds must be like the space round the pattern.
        let Measurement { population, bounds } = self.cells.measure();
        let has_live_background = self.header.rule.fills_empty_space() && population > torus.rect().area() / 2;
        let is_on_its_torus = bounds.is_some_and(|bounds| torus.rect().contains(bounds));
        if has_live_background && is_on_its_torus && !self.lists_dead_cells && universe != Universe::Plane {
            (self.cells, self.lists_dead_cells) = (self.cells.inverted_in(torus.rect()), true);
        }

        let may_be_split = self.cells.measure().bounds.is_some_and(|bounds| torus.may_split(bounds));
        let Some(pattern) = may_be_split.then(|| self.cells.clone().spelled_out_on(torus)).flatten() else {
            return Cut::Clean;
        };
        let (whole, cut) = pattern.cut_open(torus, universe);
        self.cells = whole.into();
        cut
    }

    /// Like [`move_to`](Self::move_to), but it logs a warning if the cut is not clean.
    pub(crate) fn moved_to(mut self, universe: Universe) -> Self {
        if let Some(warning) = self.move_to(universe).warning() {
            log::warn!("{warning}");
        }
        self
    }
}
