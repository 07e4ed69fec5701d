//! Where cells live, and what lies past an edge.

use std::fmt;

use super::{Cells, Cut, Piece, Point, Rect, Square, Tile, Torus, Viewport, seam, wrapping::wrap};

/// A torus or the plane. All wrapping of coordinates goes through this type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Universe {
    /// A grid whose opposite edges are joined.
    Torus(Torus),
    /// The unbounded plane.
    Plane,
}

impl Universe {
    /// How far from the origin a cell of the plane may be.
    pub const REACH: i64 = Point::REACH;

    /// The torus, if it is one.
    pub fn torus(self) -> Option<Torus> {
        match self {
            Self::Torus(torus) => Some(torus),
            Self::Plane => None,
        }
    }

    /// Whether it has a size.
    pub fn is_bounded(self) -> bool {
        self != Self::Plane
    }

    /// The coordinates that its cells may have.
    pub fn rect(self) -> Rect {
        let plane = Rect { left: -Self::REACH, top: -Self::REACH, right: Self::REACH, bottom: Self::REACH };
        self.torus().map_or(plane, Torus::rect)
    }

    /// The cell that a [`Viewport`]'s blocks are counted from.
    pub fn anchor(self) -> Point {
        self.torus().map_or(Square::ORIGIN, |torus| torus.rect().corner())
    }

    /// Whether a rectangle of this size fits without overlapping itself.
    pub fn holds(self, rect: Rect) -> bool {
        self.torus().is_none_or(|torus| torus.holds(rect))
    }

    /// The cell that a point falls on once it is wrapped.
    pub fn cell_at(self, point: Point) -> Point {
        self.pieces(point.into()).next().map_or(point, |piece| piece.rect.corner())
    }

    /// The pieces in which a rectangle falls. It must be one that the universe [holds](Self::holds).
    pub fn pieces(self, rect: Rect) -> impl Iterator<Item = Piece> {
        let whole = (!self.is_bounded()).then_some(Piece { rect, shift: Point::default() });
        self.torus().into_iter().flat_map(move |torus| wrap(rect, torus.rect())).chain(whole)
    }

    /// Calls `visit` with tiles that hold the cells that a pattern lists, where they fall.
    pub fn for_each_tile<E>(self, cells: &Cells, mut visit: impl FnMut(&Tile) -> Result<(), E>) -> Result<(), E> {
        let Some(bounds) = cells.measure().bounds else { return Ok(()) };
        cells.for_each_tile(|tile| {
            // Only the bounding box is sure not to overlap itself when it wraps.
            let Some(rect) = tile.rect().intersection(bounds) else { return Ok(()) };
            if rect == tile.rect() && self.rect().contains(rect) {
                return visit(tile);
            }
            self.pieces(rect).try_for_each(|piece| visit(&piece.cut_from(tile)))
        })
    }

    /// The copies of a rectangle that meet a view, in which a torus is repeated without end.
    pub fn copies(self, rect: Rect, view: Rect) -> impl Iterator<Item = Rect> {
        let shifts = |[start, end]: [i64; 2], [view_start, view_end]: [i64; 2], side: Option<u32>| {
            let side = side.map_or(0, i64::from);
            let multiples = if side > 0 {
                (view_start - end).div_euclid(side) + 1..(view_end - start - 1).div_euclid(side) + 1
            } else {
                0..i64::from(start < view_end && view_start < end)
            };
            multiples.map(move |multiple| multiple * side)
        };
        let across = shifts([rect.left, rect.right], [view.left, view.right], self.torus().map(Torus::width));
        let down = shifts([rect.top, rect.bottom], [view.top, view.bottom], self.torus().map(Torus::height));
        down.flat_map(move |dy| across.clone().map(move |dx| rect.moved(dx, dy)))
    }

    /// The rectangle from one cell towards another, as far as it goes without overlapping itself.
    pub fn span(self, from: Point, to: Point) -> Rect {
        let within = |from: i64, to: i64, side: u32| to.clamp(from - i64::from(side) + 1, from + i64::from(side) - 1);
        let end = self.torus().map_or(to, |torus| Point {
            x: within(from.x, to.x, torus.width()),
            y: within(from.y, to.y, torus.height()),
        });
        Rect::from(from).union(end.into())
    }

    /// Whether cells with these bounds may lie over a seam.
    pub(crate) fn may_split(self, bounds: Rect) -> bool {
        self.torus().is_some_and(|torus| seam::may_split(torus, bounds))
    }

    /// Lays cells of this universe out for another, so that what lay over a seam is whole. An axis that
    /// has the same length in both stays as it is.
    pub fn cut_open(self, cells: Cells, into: Self) -> (Cells, Cut) {
        match self {
            Self::Torus(torus) => seam::cut_open(cells, torus, into.rect()),
            Self::Plane => (cells, Cut::Clean),
        }
    }

    /// Lays cells of this universe out so that what lies over a seam is in one piece.
    pub fn made_whole(self, cells: Cells) -> Cells {
        self.cut_open(cells, Self::Plane).0
    }

    /// Brings a place on each axis, counted from the [anchor](Self::anchor), back inside.
    pub(crate) fn nearest_inside(self, offsets: [i128; 2]) -> [i128; 2] {
        let ([x, y], reach) = (offsets, i128::from(Self::REACH));
        match self {
            Self::Torus(torus) => [x.rem_euclid(torus.width().into()), y.rem_euclid(torus.height().into())],
            Self::Plane => [x.clamp(-reach, reach), y.clamp(-reach, reach)],
        }
    }

    /// A viewport of up to so many blocks across and down, from the block that holds the cell `corner`,
    /// which is counted from the [anchor](Self::anchor).
    pub(crate) fn viewport(self, scale: u32, corner: [i128; 2], [across, down]: [u64; 2]) -> Viewport {
        let first_block = |corner: [i128; 2]| corner.map(|cell| (cell >> scale) as i64);
        let ([left, top], [across, down]) = match self {
            Self::Plane => (first_block(corner), [across, down]),
            Self::Torus(torus) => {
                let all = Viewport::whole(torus, scale).blocks;
                (first_block(self.nearest_inside(corner)), [across.min(all.width()), down.min(all.height())])
            }
        };
        Viewport { scale, blocks: Rect::new(left, top, across, down) }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_torus_wraps_and_the_plane_does_not() {
        let (torus, outside) = (Universe::from(Torus::new(10, 6).unwrap()), Point { x: 25, y: -4 });
        assert_eq!([torus.cell_at(outside), Universe::Plane.cell_at(outside)], [Point { x: -5, y: 2 }, outside]);

        let (rect, view) = (Rect::new(4, 0, 2, 1), Rect::new(-5, 0, 20, 1));
        assert_eq!([torus, Universe::Plane].map(|universe| universe.pieces(rect).count()), [2, 1]);
        assert_eq!(torus.copies(rect, view).map(|copy| copy.left).collect::<Vec<_>>(), [-6, 4, 14]);
        assert_eq!(Universe::Plane.copies(rect, view).collect::<Vec<_>>(), [rect]);

        assert_eq!(torus.span(Point::default(), outside), Rect::new(0, -4, 10, 5));
        assert_eq!(Universe::Plane.span(Point::default(), outside), Rect::new(0, -4, 26, 5));
    }
}
