//! What is known of a small group of cells that repeats alone.

use std::cell::OnceCell;

use super::{
    orbit::Orbit,
    parts::{Part, Splitter},
};
use crate::model::{Point, Rect};

/// A cluster that repeats. Its first phase has its corner at the origin.
pub(super) struct Behaviour {
    pub orbit: Orbit,
    /// The bounding box of its [envelope](Orbit::envelope).
    pub extent: Rect,
    /// The cells of its envelope that are dead in the first phase.
    pub later_cells: Vec<Point>,
    parts: OnceCell<Vec<Part>>,
}

impl Behaviour {
    pub fn new(orbit: Orbit) -> Self {
        let envelope = orbit.envelope();
        let later_cells = envelope.live_cells().filter(|&cell| !orbit.phases[0].get(cell)).collect();
        Self { orbit, extent: envelope.rect(), later_cells, parts: OnceCell::new() }
    }

    /// The objects that it is made of.
    pub fn parts(&self, splitter: &mut Splitter) -> &[Part] {
        self.parts.get_or_init(|| splitter.split(&self.orbit))
    }
}
