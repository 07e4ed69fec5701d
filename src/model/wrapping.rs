//! Wrapping a rectangle onto a grid whose opposite edges are joined.

use super::{Point, Rect, Tile};

/// A part of a rectangle, where it falls in a universe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The cells of the universe that it covers.
    pub rect: Rect,
    /// The translation from the unwrapped rectangle to `rect`.
    pub shift: Point,
}

impl Piece {
    /// Its cells, taken from a tile of the unwrapped rectangle and moved into place.
    pub fn cut_from(self, tile: &Tile) -> Tile {
        let Point { x, y } = self.shift;
        tile.cropped(self.rect.moved(-x, -y)).moved(x, y)
    }

    /// Moves cells that were read from the universe back to where they are in the unwrapped rectangle.
    pub fn moved_back(self, tile: Tile) -> Tile {
        tile.moved(-self.shift.x, -self.shift.y)
    }
}

/// Where `rect`, which is no larger than `grid`, falls on it: in up to four pieces.
pub(super) fn wrap(rect: Rect, grid: Rect) -> impl Iterator<Item = Piece> {
    let (width, height) = (grid.width() as i64, grid.height() as i64);
    let dx = -(rect.left - grid.left).div_euclid(width) * width;
    let dy = -(rect.top - grid.top).div_euclid(height) * height;
    [(dx, dy), (dx - width, dy), (dx, dy - height), (dx - width, dy - height)]
        .into_iter()
        .filter_map(move |(x, y)| Some(Piece { rect: rect.moved(x, y).intersection(grid)?, shift: Point { x, y } }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_over_a_corner_wraps_into_four() {
        let piece = |rect, x, y| Piece { rect, shift: Point { x, y } };
        assert_eq!(
            wrap(Rect::new(-1, 28, 3, 3), Rect::new(0, 0, 10, 10)).collect::<Vec<_>>(),
            [
                piece(Rect::new(9, 8, 1, 2), 10, -20),
                piece(Rect::new(0, 8, 2, 2), 0, -20),
                piece(Rect::new(9, 0, 1, 1), 10, -30),
                piece(Rect::new(0, 0, 2, 1), 0, -30),
            ]
        );
    }
}
