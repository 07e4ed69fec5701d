//! The squares into which a quadtree cuts the plane.

use super::{Point, Rect};

/// A square of 2^`level` cells a side. Its coordinates are wide, because a tree's empty border may
/// reach past those of any cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Square {
    pub left: i128,
    pub top: i128,
    pub level: u32,
}

impl Square {
    /// The top-left cell of a root's south-east quarter, as in Golly's macrocell files.
    pub const ORIGIN: Point = Point { x: 0, y: 1 };
    /// The highest level whose coordinates fit in an `i128`.
    pub const HIGHEST: u32 = 126;

    pub fn root(level: u32) -> Self {
        let half = 1 << (level - 1);
        Self { left: i128::from(Self::ORIGIN.x) - half, top: i128::from(Self::ORIGIN.y) - half, level }
    }

    /// The smallest root of at least this level that holds a rectangle.
    pub fn root_around(rect: Rect, least_level: u32) -> Self {
        let mut root = Self::root(least_level);
        while root.clip(rect) != Some(rect) && root.level <= i64::BITS {
            root = Self::root(root.level + 1);
        }
        root
    }

    /// North-west, north-east, south-west and south-east, the order of a node's children.
    pub fn quarters(self) -> [Self; 4] {
        let level = self.level - 1;
        [0, 1, 2, 3].map(|index| Self {
            left: self.left + ((index % 2) << level),
            top: self.top + ((index / 2) << level),
            level,
        })
    }

    /// The part of a rectangle that lies in the square.
    pub fn clip(self, rect: Rect) -> Option<Rect> {
        let near = |edge: i128| edge.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let side = 1 << self.level;
        rect.intersection(Rect {
            left: near(self.left),
            top: near(self.top),
            right: near(self.left + side),
            bottom: near(self.top + side),
        })
    }

    /// Its top-left cell, for a small square that is known to have cells on the plane.
    pub fn corner(self) -> Point {
        Point { x: self.left as i64, y: self.top as i64 }
    }

    /// The rectangle that lies these distances in from its west, north, east and south sides, if
    /// that is within the plane's reach.
    pub fn inset(self, [west, north, east, south]: [i128; 4]) -> Option<Rect> {
        let side = 1 << self.level;
        let near = |edge: i128| (edge.abs() <= Point::REACH.into()).then_some(edge as i64);
        Some(Rect {
            left: near(self.left + west)?,
            top: near(self.top + north)?,
            right: near(self.left + side - east)?,
            bottom: near(self.top + side - south)?,
        })
    }

    /// For the west, north, east and south sides, whether each quarter touches it.
    pub const TOUCHES: [[bool; 4]; 4] = [
        [true, false, true, false],
        [true, true, false, false],
        [false, true, false, true],
        [false, false, true, true],
    ];
}
