//! Where cells live: a torus, or the plane.

use std::fmt;

use super::{Point, Rect, Torus};

/// The shape of space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Universe {
    /// A grid whose opposite edges are joined.
    Torus(Torus),
    /// The unbounded plane.
    Plane,
}

impl Universe {
    /// How far from the origin a cell of the plane may be. It leaves room in an `i64` for a
    /// rectangle's far edge, and in a `u128` for any population.
    pub const REACH: i64 = 3 << 61;

    /// The torus, if it is one.
    pub fn torus(self) -> Option<Torus> {
        match self {
            Self::Torus(torus) => Some(torus),
            Self::Plane => None,
        }
    }

    /// The coordinates that its cells may have.
    pub fn rect(self) -> Rect {
        let plane = Rect { left: -Self::REACH, top: -Self::REACH, right: Self::REACH, bottom: Self::REACH };
        self.torus().map_or(plane, Torus::rect)
    }

    /// The cell that a [`Viewport`](super::Viewport)'s blocks are counted from.
    pub fn anchor(self) -> Point {
        self.torus().map_or(super::Square::ORIGIN, |torus| torus.rect().corner())
    }
}

impl From<Torus> for Universe {
    fn from(torus: Torus) -> Self {
        Self::Torus(torus)
    }
}

impl fmt::Display for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Torus(torus) => torus.fmt(f),
            Self::Plane => f.write_str("plane"),
        }
    }
}
