//! A pattern that has been picked up.

use anyhow::{Context, Result, ensure};
use toruslife::{
    engine::{Change, Ink},
    format::Document,
    model::{Cells, Pattern, Point, Rect, State, Symmetry},
};

/// The most memory that the cells of a quadtree may take once expanded, to be held or turned.
const MOST_BYTES: u64 = 256 << 20;
const TOO_LARGE: &str = "that pattern is too large to paste or turn; open it as a file";

/// Cells about the origin.
#[derive(Clone)]
pub struct Held {
    live: Pattern,
    /// The cells to kill when it is put down. Under a B0 rule, a pattern may be dead cells on a live background.
    dead: Pattern,
}

pub(super) fn expanded(cells: Cells) -> Result<Pattern> {
    cells.into_pattern(MOST_BYTES).context(TOO_LARGE)
}

impl Held {
    pub fn of(live: Pattern) -> Self {
        Self { live, dead: Pattern::default() }.centred()
    }

    /// A document with a live background stands for all the cells of its frame.
    pub fn of_document(Document { cells, frame, .. }: Document) -> Result<Self> {
        let Some(frame) = frame.or(cells.measure().bounds).filter(|_| cells.background() == State::ALIVE) else {
            return Ok(Self::of(expanded(cells)?));
        };
        ensure!(frame.area() / 8 <= MOST_BYTES.into(), TOO_LARGE);
        Ok(Self { live: expanded(cells.within(frame, State::DEAD))?, dead: expanded(cells)? }.centred())
    }

    /// What to draw under the pointer.
    pub fn shown(&self) -> &Pattern {
        if self.live.measure().population > 0 { &self.live } else { &self.dead }
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.live.measure().bounds.into_iter().chain(self.dead.measure().bounds).reduce(Rect::union)
    }

    pub fn turned(&self, symmetry: Symmetry) -> Self {
        Self { live: symmetry.pattern(&self.live), dead: symmetry.pattern(&self.dead) }.centred()
    }

    /// The changes that put it down about a cell.
    pub fn stamps(self, at: Point) -> impl Iterator<Item = Change> {
        let Self { live, dead } = self.moved(at);
        let inked = [(dead, Ink::Dead), (live, Ink::Alive)].into_iter();
        inked.filter(|(cells, _)| cells.measure().population > 0).map(|(cells, ink)| Change::Stamp(cells.into(), ink))
    }

    fn centred(self) -> Self {
        let Some(bounds) = self.bounds() else { return self };
        self.moved(Rect::centred(bounds.width(), bounds.height()).relative_to(bounds).corner())
    }

    fn moved(self, Point { x, y }: Point) -> Self {
        Self { live: self.live.moved(x, y), dead: self.dead.moved(x, y) }
    }
}
