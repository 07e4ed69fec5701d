//! Points, rectangles and tori, in Golly's coordinates: y points down, and the origin is in the
//! middle.

use std::{fmt, str::FromStr};

/// The position of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// Grows to the right.
    pub x: i64,
    /// Grows downwards.
    pub y: i64,
}

/// The cells from `left` and `top` up to, but not including, `right` and `bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub left: i64,
    /// The first row.
    pub top: i64,
    /// The column after the last.
    pub right: i64,
    /// The row after the last.
    pub bottom: i64,
}

impl Point {
    /// How far from the origin a cell may be. It leaves room in an `i64` for a rectangle's far edge,
    /// and in a `u128` for any population.
    pub const REACH: i64 = 3 << 61;
}

impl Rect {
    /// The rectangle with this top-left cell and size.
    pub fn new(left: i64, top: i64, width: u64, height: u64) -> Self {
        Self { left, top, right: left + width as i64, bottom: top + height as i64 }
    }

    /// The rectangle of this size about the origin.
    pub fn centred(width: u64, height: u64) -> Self {
        Self::new(-((width / 2) as i64), -((height / 2) as i64), width, height)
    }

    /// The number of columns.
    pub fn width(self) -> u64 {
        self.right.abs_diff(self.left)
    }

    /// The number of rows.
    pub fn height(self) -> u64 {
        self.bottom.abs_diff(self.top)
    }

    /// The number of cells.
    pub fn area(self) -> u128 {
        u128::from(self.width()) * u128::from(self.height())
    }

    /// The top-left cell.
    pub fn corner(self) -> Point {
        Point { x: self.left, y: self.top }
    }

    /// The same rectangle, moved right by `dx` and down by `dy`.
    #[must_use]
    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { left: self.left + dx, top: self.top + dy, right: self.right + dx, bottom: self.bottom + dy }
    }

    /// The same rectangle, in coordinates that start at the top-left cell of `frame`.
    #[must_use]
    pub fn relative_to(self, frame: Self) -> Self {
        self.moved(-frame.left, -frame.top)
    }

    /// The same rectangle, with so many more cells on every side.
    #[must_use]
    pub fn grown(self, by: i64) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    /// Whether all of another rectangle lies in this one.
    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self && other.left <= other.right && other.top <= other.bottom
    }

    /// The cells that lie in both, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (shared.left < shared.right && shared.top < shared.bottom).then_some(shared)
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// Cuts the rectangle into pieces of at most this size, in reading order.
    pub fn pieces(self, width: u64, height: u64) -> impl Iterator<Item = Self> {
        (self.top..self.bottom).step_by(height as usize).flat_map(move |top| {
            (self.left..self.right)
                .step_by(width as usize)
                .filter_map(move |left| Self::new(left, top, width, height).intersection(self))
        })
    }

    /// Cuts the rectangle into bands of whole rows, each of about `cells` cells.
    pub fn bands(self, cells: u64) -> impl Iterator<Item = Self> {
        let width = self.width().max(1);
        self.pieces(width, (cells / width.next_multiple_of(64)).max(1))
    }

    /// Every cell, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| Point { x, y }))
    }
}

impl From<Point> for Rect {
    fn from(Point { x, y }: Point) -> Self {
        Self::new(x, y, 1, 1)
    }
}

/// The size of a grid whose opposite edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Torus {
    width: u32,
    height: u32,
}

/// Why a size is not that of a [`Torus`].
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum TorusError {
    /// The text is not a size.
    #[error("a size is N or WxH in whole cells, such as 1024 or 1920x1080")]
    Syntax,
    /// A side is 0, or longer than [`Torus::MAX_SIDE`].
    #[error("each side must be from 1 to {} cells", Torus::MAX_SIDE)]
    OutOfRange,
}

impl Torus {
    /// The longest side, which leaves room for a shader's 32-bit arithmetic.
    pub const MAX_SIDE: u32 = 1 << 30;

    /// The torus that is used when nothing names another.
    pub const DEFAULT: Self = Self { width: 16384, height: 16384 };

    /// A torus of this many columns and rows.
    pub fn new(width: u64, height: u64) -> Result<Self, TorusError> {
        let side = |cells: u64| match u32::try_from(cells) {
            Ok(cells @ 1..=Self::MAX_SIDE) => Ok(cells),
            _ => Err(TorusError::OutOfRange),
        };
        Ok(Self { width: side(width)?, height: side(height)? })
    }

    /// The number of columns.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u32 {
        self.height
    }

    /// The number of cells.
    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The coordinates of its cells.
    pub fn rect(self) -> Rect {
        Rect::centred(self.width.into(), self.height.into())
    }

    /// Whether a rectangle of this size fits without overlapping itself.
    pub fn holds(self, rect: Rect) -> bool {
        rect.width() <= self.width.into() && rect.height() <= self.height.into()
    }
}

impl FromStr for Torus {
    type Err = TorusError;

    /// Reads `N` or `WxH`.
    fn from_str(text: &str) -> Result<Self, TorusError> {
        let side = |text: &str| {
            text.trim().parse().map_err(|error: std::num::ParseIntError| match error.kind() {
                std::num::IntErrorKind::PosOverflow => TorusError::OutOfRange,
                _ => TorusError::Syntax,
            })
        };
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        Self::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Torus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_or_refused() {
        assert_eq!("7".parse(), Torus::new(7, 7));
        assert_eq!("100X80".parse(), Torus::new(100, 80));
        for text in ["0", "5x0", "1073741825", "99999999999999999999999"] {
            assert_eq!(text.parse::<Torus>(), Err(TorusError::OutOfRange), "{text}");
        }
        for text in ["", "x", "-4", "3x4x5", "1.5"] {
            assert_eq!(text.parse::<Torus>(), Err(TorusError::Syntax), "{text}");
        }
    }

    #[test]
    fn a_torus_has_gollys_corner() {
        assert_eq!(Torus::new(5, 4).unwrap().rect(), Rect::new(-2, -2, 5, 4));
    }
}
