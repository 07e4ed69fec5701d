//! A whole pattern: a background, and the cells that differ from it.

use std::borrow::Cow;

use super::{Measurement, Pattern, Point, Quadtree, Rect, State, Tile, layer::Layer};
use crate::memory::OutOfMemory;

/// About how many cells are spelled out at a time.
const BAND_CELLS: u64 = 1 << 23;

/// The state of every cell of a file or a universe. It *lists* those that differ from its
/// background, which as a rule are the live ones.
///
/// Clones are cheap. Two are equal if they hold the same cells in the same form, as an engine's
/// snapshots do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    background: State,
    listed: Layer,
    /// The bits of the listed cells' states, from the lowest. Two states need none.
    bit_planes: Vec<Layer>,
}

impl Cells {
    /// Cells in any states, each named once, on a background.
    pub fn from_states(background: State, cells: &[(Point, State)]) -> Result<Self, OutOfMemory> {
        let listed = || cells.iter().filter(|&&(_, state)| state != background);
        let layer = |wanted: &dyn Fn(State) -> bool| {
            let points = listed().filter(|&&(_, state)| wanted(state)).map(|&(point, _)| point);
            Pattern::from_points(points).map(Layer::Tiles)
        };
        let highest = listed().map(|(_, state)| state.0).fold(background.0, u8::max);
        let bits = if highest > State::ALIVE.0 { highest.ilog2() + 1 } else { 0 };
        let bit_planes = (0..bits).map(|bit| layer(&|state| state.0 >> bit & 1 == 1)).collect::<Result<_, _>>()?;
        Ok(Self { background, listed: layer(&|_| true)?, bit_planes })
    }

    /// A pattern's cells dead, and all others alive.
    pub fn all_but(dead: impl Into<Self>) -> Self {
        Self { background: State::ALIVE, listed: dead.into().listed, bit_planes: Vec::new() }
    }

    /// The state of the cells that are not listed.
    pub fn background(&self) -> State {
        self.background
    }

    /// Whether every cell is dead or alive.
    pub fn has_two_states(&self) -> bool {
        self.bit_planes.is_empty()
    }

    /// Whether the listed cells are simply the live ones, with all others dead.
    pub(crate) fn lists_live_cells(&self) -> bool {
        self.has_two_states() && self.background == State::DEAD
    }

    /// The state of one cell.
    pub fn state_at(&self, point: Point) -> State {
        let is_set = |layer: &Layer| layer.to_tile(point.into()).get(point);
        if !is_set(&self.listed) {
            self.background
        } else if self.has_two_states() {
            State(self.background.0 ^ 1)
        } else {
            State(self.bit_planes.iter().rfold(0, |state, plane| state << 1 | u8::from(is_set(plane))))
        }
    }

    /// The number of listed cells, and their bounding box.
    pub fn measure(&self) -> Measurement {
        self.listed.measure()
    }

    /// How many listed cells lie in a rectangle. The time follows its area, as far as that meets their bounds.
    pub fn population_in(&self, rect: Rect) -> u128 {
        let Some(occupied) = self.measure().bounds.and_then(|bounds| bounds.intersection(rect)) else { return 0 };
        occupied.bands(BAND_CELLS).map(|band| self.to_tile(band).measure().population).sum()
    }

    /// About how much memory the cells take.
    pub fn bytes(&self) -> u64 {
        self.listed.bytes() + self.bit_planes.iter().map(Layer::bytes).sum::<u64>()
    }

    /// Calls `visit` with tiles that do not overlap and that hold every listed cell.
    pub fn for_each_tile<E>(&self, visit: impl FnMut(&Tile) -> Result<(), E>) -> Result<(), E> {
        self.listed.for_each_tile(visit)
    }

    /// The listed cells of one rectangle.
    pub fn to_tile(&self, rect: Rect) -> Tile {
        self.listed.to_tile(rect)
    }

    /// The listed cells spelled out, unless they are a tree that would then take more than so many bytes.
    pub fn into_pattern(self, most_bytes: u64) -> Option<Pattern> {
        self.listed.into_pattern(most_bytes)
    }

    /// The same cells within a rectangle, and a background beyond it. There must be two states.
    #[must_use]
    pub fn within(&self, rect: Rect, background: State) -> Self {
        assert!(self.has_two_states(), "only two states can change places");
        let listed_in =
            |band| if background == self.background { self.to_tile(band) } else { self.to_tile(band).inverted() };
        let bands = rect.bands(BAND_CELLS).map(listed_in).filter(|band| !band.is_empty());
        Self { background, ..Pattern::from_tiles(bands.collect()).into() }
    }

    /// The listed cells spelled out, unless they are far more than a grid could hold.
    pub(super) fn spelled_out_for(&self, grid: Rect) -> Option<Pattern> {
        spelled_out_for(&self.listed, grid)
    }

    /// The same cells on a grid whose edges wrap, unless they are too many for it.
    pub(crate) fn wrapped_into(&self, grid: Rect) -> Option<Self> {
        let wrapped = |layer: &Layer| Some(Layer::Tiles(spelled_out_for(layer, grid)?.wrapped_into(grid)));
        let bit_planes = self.bit_planes.iter().map(wrapped).collect::<Option<_>>()?;
        Some(Self { background: self.background, listed: wrapped(&self.listed)?, bit_planes })
    }

    /// The listed cells, if they are held as a tree.
    pub(crate) fn as_tree(&self) -> Option<&Quadtree> {
        match &self.listed {
            Layer::Tiles(_) => None,
            Layer::Tree(tree) => Some(tree),
        }
    }

    /// The listed cells as a tree.
    pub(crate) fn to_tree(&self) -> Cow<'_, Quadtree> {
        match &self.listed {
            Layer::Tiles(pattern) => Cow::Owned(pattern.into()),
            Layer::Tree(tree) => Cow::Borrowed(tree),
        }
    }
}

fn spelled_out_for(layer: &Layer, grid: Rect) -> Option<Pattern> {
    layer.clone().into_pattern(u64::try_from(grid.area()).unwrap_or(u64::MAX).max(BAND_CELLS))
}

impl From<Pattern> for Cells {
    fn from(pattern: Pattern) -> Self {
        Self { listed: Layer::Tiles(pattern), ..Self::default() }
    }
}

impl From<Quadtree> for Cells {
    fn from(tree: Quadtree) -> Self {
        Self { listed: Layer::Tree(tree), ..Self::default() }
    }
}

impl From<Tile> for Cells {
    fn from(tile: Tile) -> Self {
        Pattern::from_tiles(vec![tile]).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Torus, Universe};

    fn on_the_axis(x: i64) -> Point {
        Point { x, y: 0 }
    }

    #[test]
    fn states_and_the_background_survive_leaving_a_torus() {
        for (background, states) in [(0, [1, 1, 0]), (1, [0, 0, 1]), (0, [5, 255, 0]), (3, [0, 1, 3])] {
            let named = [0, 1, 2].map(|index| (on_the_axis([9, -10, 0][index]), State(states[index])));
            let cells = Cells::from_states(State(background), &named).unwrap();
            assert_eq!(cells.has_two_states(), background < 2 && states[0] < 2);

            let whole = Universe::from(Torus::new(20, 20).unwrap()).made_whole(cells);
            assert_eq!([9, 10, 0].map(|x| whole.state_at(on_the_axis(x)).0), states);
            assert_eq!(whole.measure(), Measurement { population: 2, bounds: Some(Rect::new(9, 0, 2, 1)) });
        }
    }

    #[test]
    fn a_new_background_changes_no_cell_inside_its_rectangle() {
        let cells = Cells::from(Pattern::from_points([0, 7].map(on_the_axis)).unwrap());
        let changed = cells.within(Rect::new(0, 0, 3, 1), State::ALIVE);
        assert_eq!([-1, 0, 1, 2, 3].map(|x| changed.state_at(on_the_axis(x)).0), [1, 1, 0, 0, 1]);
    }
}
