//! Cutting a torus open where that harms nothing.

use super::{Pattern, Point, Rect, Tile, Torus};

impl Pattern {
    /// The cells of a torus, laid out so that what lies over a seam is whole: each axis is cut at its
    /// widest empty band, and what comes before the cut goes round to the far side.
    #[must_use]
    pub fn unwrapped(self, torus: Torus) -> Self {
        let whole = torus.rect();
        let (mut columns, mut rows) = (Tile::empty(Rect { top: 0, bottom: 1, ..whole }), Vec::new());
        for tile in self.tiles() {
            for y in tile.rect().top..tile.rect().bottom {
                let words = tile.row(y).iter().zip((tile.rect().left..).step_by(64));
                words.for_each(|(&word, x)| columns.add(Point { x, y: 0 }, word));
                rows.extend(tile.row(y).iter().any(|&word| word != 0).then_some(y));
            }
        }
        rows.sort_unstable();
        let x = after_widest_gap(&columns.live_cells().map(|cell| cell.x).collect::<Vec<_>>(), torus.width());
        let y = after_widest_gap(&rows, torus.height());
        if x.is_none() && y.is_none() {
            return self;
        }
        let sheet = Rect::new(x.unwrap_or(whole.left), y.unwrap_or(whole.top), whole.width(), whole.height());
        self.wrapped_into(sheet)
    }
}

/// Where to cut an axis with these occupied lines, unless its seam is harmless or the best there is.
fn after_widest_gap(occupied: &[i64], length: u32) -> Option<i64> {
    /// Cells this far apart do not affect each other in the next generation, with room to spare.
    const APART: i64 = 8;
    let over_seam = occupied.first()? + i64::from(length) - occupied.last()?;
    let widest = occupied.windows(2).max_by_key(|pair| pair[1] - pair[0])?;
    (over_seam < APART.min(widest[1] - widest[0])).then_some(widest[1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_lies_over_a_seam_is_moved() {
        let torus = Torus::new(100, 30).unwrap();
        let unwrapped = |alive: fn(Point) -> bool| {
            Pattern::from_tiles(vec![Tile::from_cells(torus.rect(), alive)]).unwrapped(torus).measure()
        };
        let corners = unwrapped(|Point { x, y }| [-50, 49].contains(&x) && [-15, 14].contains(&y));
        assert_eq!((corners.population, corners.bounds), (4, Some(Rect::new(49, 14, 2, 2))));
        assert_eq!(unwrapped(|Point { x, y }| x.abs() == 40 && y == 0).bounds, Some(Rect::new(-40, 0, 81, 1)));
        assert_eq!(unwrapped(|_| true).bounds, Some(torus.rect()));
    }
}
