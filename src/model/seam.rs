//! Cutting a torus open where that harms nothing.

use super::{Pattern, Point, Rect, Tile, Torus, Universe};

/// Cells that are nearer than this over a seam are taken to belong together.
const NEAR: i64 = 8;
/// So are those up to this far apart, if there is several times as much room elsewhere.
const FAR: i64 = 64;
/// Cells this near have a neighbour in common.
const IN_REACH: i64 = 2;

/// How cells came off their torus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[must_use]
pub enum Cut {
    /// Along empty rows and columns, or with no need to cut.
    Clean,
    /// They went right round it, so some have lost their neighbours.
    ThroughCells,
}

impl Cut {
    /// What to tell the user, if anything.
    pub fn warning(self) -> Option<&'static str> {
        (self == Self::ThroughCells)
            .then_some("the pattern goes right round its torus, with no empty line to cut along, so its edges will evolve differently")
    }
}

impl Torus {
    /// Whether cells with these bounds may lie over a seam.
    pub(crate) fn may_split(self, bounds: Rect) -> bool {
        let margin = (u64::from(self.width()).saturating_sub(bounds.width()))
            .min(u64::from(self.height()).saturating_sub(bounds.height()));
        self.rect().contains(bounds) && margin < FAR as u64
    }
}

impl Pattern {
    /// The cells of a torus, laid out so that what lies over a seam is whole: each axis is cut at its
    /// widest empty band, and what comes before the cut goes round to the far side.
    #[must_use]
    pub fn unwrapped(self, torus: Torus) -> Self {
        self.cut_open(torus, Universe::Plane).0
    }

    /// Like [`unwrapped`](Self::unwrapped), but an axis that is as long in the new universe stays whole.
    pub(crate) fn cut_open(self, torus: Torus, into: Universe) -> (Self, Cut) {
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
        let columns: Vec<_> = columns.live_cells().map(|cell| cell.x).collect();
        let (x, across) = place_to_cut(&columns, torus.width(), into.rect().width());
        let (y, down) = place_to_cut(&rows, torus.height(), into.rect().height());
        if x.is_none() && y.is_none() {
            return (self, across.max(down));
        }
        let sheet = Rect::new(x.unwrap_or(whole.left), y.unwrap_or(whole.top), whole.width(), whole.height());
        (self.wrapped_into(sheet), across.max(down))
    }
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
    let cut = if over_seam.max(widest) > IN_REACH { Cut::Clean } else { Cut::ThroughCells };
    (seam_splits_something.then_some(after_widest), cut)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut_open(into: impl Into<Universe>, alive: fn(Point) -> bool) -> (Option<Rect>, Cut) {
        let torus = Torus::new(100, 30).unwrap();
        let (pattern, cut) =
            Pattern::from_tiles(vec![Tile::from_cells(torus.rect(), alive)]).cut_open(torus, into.into());
        (pattern.measure().bounds, cut)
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
