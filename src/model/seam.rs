//! Cutting a torus open where that harms nothing.

use super::{Cells, Pattern, Point, Rect, Tile, Torus};

/// Cells that are nearer than this over a seam are taken to belong together.
const NEAR: i64 = 8;
/// Cells up to this far apart over a seam belong together too, if a gap elsewhere is several times as wide.
const FAR: i64 = 64;
/// Cells this near have a neighbour in common.
const INTERACTION_RANGE: i64 = 2;

/// How cells came off their torus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[must_use]
pub enum Cut {
    /// Along empty rows and columns, or with no need to cut.
    Clean,
    /// The cells went right round the torus, so some have lost their neighbours.
    ThroughCells,
}

impl Cut {
    /// What to tell the user, if anything.
    pub fn warning(self) -> Option<&'static str> {
        (self == Self::ThroughCells)
            .then_some("the pattern goes right round its torus, with no empty line to cut along, so its edges will evolve differently")
    }
}

/// Whether cells with these bounds may lie over a seam.
pub(super) fn may_split(torus: Torus, bounds: Rect) -> bool {
    let margin = (u64::from(torus.width()).saturating_sub(bounds.width()))
        .min(u64::from(torus.height()).saturating_sub(bounds.height()));
    torus.rect().contains(bounds) && margin < FAR as u64
}

/// Cuts each axis at its widest empty band, and takes what comes before the cut round to the far
/// side. An axis that is as long in the rectangle `into` stays whole.
pub(super) fn cut_open(cells: Cells, torus: Torus, into: Rect) -> (Cells, Cut) {
    let whole = torus.rect();
    if !cells.measure().bounds.is_some_and(|bounds| may_split(torus, bounds)) {
        return (cells, Cut::Clean);
    }
    let Some(pattern) = cells.spelled_out_for(whole) else { return (cells, Cut::Clean) };
    let [columns, rows] = occupied_lines(&pattern, whole);
    let (x, across) = place_to_cut(&columns, torus.width(), into.width());
    let (y, down) = place_to_cut(&rows, torus.height(), into.height());
    let opened = Rect::new(x.unwrap_or(whole.left), y.unwrap_or(whole.top), whole.width(), whole.height());
    let moved = if opened == whole { None } else { cells.wrapped_into(opened) };
    (moved.unwrap_or(cells), across.max(down))
}

/// The columns and the rows that have live cells, each in order.
fn occupied_lines(pattern: &Pattern, whole: Rect) -> [Vec<i64>; 2] {
    let (mut columns, mut rows) = (Tile::empty(Rect { top: 0, bottom: 1, ..whole }), Vec::new());
    for tile in pattern.tiles() {
        for y in tile.rect().top..tile.rect().bottom {
            let words = tile.row(y).iter().zip((tile.rect().left..).step_by(64));
            words.for_each(|(&word, x)| columns.add(Point { x, y: 0 }, word));
            if tile.row(y).iter().any(|&word| word != 0) {
                rows.push(y);
            }
        }
    }
    rows.sort_unstable();
    [columns.live_cells().map(|cell| cell.x).collect(), rows]
}

/// The first line after the cut, on an axis with these occupied lines, unless its seam will do.
fn place_to_cut(occupied: &[i64], length: u32, new_length: u64) -> (Option<i64>, Cut) {
    let Some((first, last)) = occupied.first().zip(occupied.last()).filter(|_| new_length != u64::from(length)) else {
        return (None, Cut::Clean);
    };
    let over_seam = first + i64::from(length) - last;
    let gaps = occupied.windows(2).map(|pair| (pair[1] - pair[0], pair[1]));
    let (widest, after_widest) = gaps.max().unwrap_or((0, *first));
    let seam_splits_something = over_seam < widest.min((widest / 4).clamp(NEAR, FAR));
    let cut = if over_seam.max(widest) > INTERACTION_RANGE { Cut::Clean } else { Cut::ThroughCells };
    (seam_splits_something.then_some(after_widest), cut)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Universe;

    fn cut_open(into: impl Into<Universe>, alive: fn(Point) -> bool) -> (Option<Rect>, Cut) {
        let torus = Torus::new(100, 30).unwrap();
        let (cells, cut) = Universe::from(torus).cut_open(Tile::from_cells(torus.rect(), alive).into(), into.into());
        (cells.measure().bounds, cut)
    }

    #[test]
    fn only_what_lies_over_a_seam_is_moved() {
        let bounds = |alive| cut_open(Universe::Plane, alive).0.unwrap();
        assert_eq!(bounds(|Point { x, y }| [-50, 49].contains(&x) && [-15, 14].contains(&y)), Rect::new(49, 14, 2, 2));
        assert_eq!(bounds(|Point { x, y }| x.abs() == 45 && y == 0), Rect::new(45, 0, 11, 1));
        assert_eq!(bounds(|Point { x, y }| x.abs() == 40 && y == 0), Rect::new(-40, 0, 81, 1));
    }

    #[test]
    fn a_ring_is_cut_through_only_if_its_axis_changes() {
        let ring = Some(Rect::new(-50, 0, 100, 1));
        assert_eq!(cut_open(Universe::Plane, |cell| cell.y == 0), (ring, Cut::ThroughCells));
        assert_eq!(cut_open(Torus::new(100, 80).unwrap(), |cell| cell.y == 0), (ring, Cut::Clean));
    }
}
