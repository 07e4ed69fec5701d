//! Separating ash into clusters that each repeat alone, and that cannot affect each other.
//!
//! Cells up to two apart can affect each other, so they are in one cluster. Each cluster is run alone,
//! once for each shape, and claims the cells that it will come to cover; one that does not repeat
//! claims a margin round it, where the rest of it may be. Clusters whose claims come near are merged
//! and run again.

use std::rc::Rc;

use foldhash::HashMap;

use super::{cell_set::CellSet, cluster::Behaviour, orbit::Orbit};
use crate::{
    engine::SmallStepper,
    model::{Point, Rect, Rule, Tile, Universe},
};

/// The longest side of a cluster.
const LARGEST: u64 = 400;
/// The margin that a cluster claims doubles up to this.
const WIDEST_CLAIM: i64 = 16;
const MOST_SHAPES_KEPT: usize = 200_000;

pub(super) struct Cluster {
    /// The top-left cell of its bounding box. On a torus, it may lie past the edge.
    pub corner: Point,
    pub behaviour: Rc<Behaviour>,
}

/// A cluster that may yet be merged, with one of its live cells to find it by.
struct Candidate {
    seed: Point,
    rect: Rect,
    behaviour: Option<Rc<Behaviour>>,
    /// The margin that it last claimed because it did not repeat.
    margin: i64,
}

pub(super) struct Separator {
    universe: Universe,
    stepper: SmallStepper,
    longest_period: usize,
    /// How each shape behaves, keyed by its width and then its words.
    known: HashMap<Box<[u64]>, Option<Rc<Behaviour>>>,
    claimed: Vec<Point>,
    shape: Vec<u64>,
}

impl Separator {
    pub fn new(universe: Universe, rule: Rule, longest_period: usize) -> Self {
        let stepper = SmallStepper::new(rule);
        Self { universe, stepper, longest_period, known: HashMap::default(), claimed: Vec::new(), shape: Vec::new() }
    }

    /// The clusters of `cells`, whose live cells are `live`, or `None` if they are not ash.
    pub fn separate(&mut self, mut cells: impl CellSet, live: impl Iterator<Item = Point>) -> Option<Vec<Cluster>> {
        if self.known.len() > MOST_SHAPES_KEPT {
            self.known.clear();
        }
        let (mut claims, mut found) = (cells.clone(), Vec::<Candidate>::new());
        let mut fresh = self.gather_all(&mut claims.clone(), &mut cells, live.map(|cell| (cell, 0)))?;
        loop {
            let mut growing = Vec::new();
            for cluster in fresh {
                let margin = if cluster.behaviour.is_some() { cluster.margin } else { (2 * cluster.margin).max(2) };
                if margin > WIDEST_CLAIM {
                    return None;
                }
                if claim(&mut claims, &cluster, margin) {
                    growing.push((cluster.seed, margin))
                } else {
                    found.push(cluster)
                }
            }
            if growing.is_empty() {
                let finish =
                    |found: Candidate| Some(Cluster { corner: found.rect.corner(), behaviour: found.behaviour? });
                return found.into_iter().map(finish).collect();
            }
            // Merged claims keep the widest of their margins, so that the search ends.
            growing.sort_by_key(|&(_, margin)| -margin);
            let mut unvisited = claims.clone();
            fresh = self.gather_all(&mut unvisited, &mut cells, growing.into_iter())?;
            found.retain(|cluster| unvisited.get(cluster.seed));
        }
    }

    /// The clusters that `seeds` are in. Each seed comes with the margin last claimed round it.
    fn gather_all(
        &mut self,
        unvisited: &mut impl CellSet,
        cells: &mut impl CellSet,
        mut seeds: impl Iterator<Item = (Point, i64)>,
    ) -> Option<Vec<Candidate>> {
        let mut found = Vec::new();
        seeds.try_for_each(|(seed, margin)| {
            if unvisited.take(seed) {
                found.push(self.gather(unvisited, cells, seed, margin)?);
            }
            Some(())
        })?;
        Some(found)
    }

    /// Flood-fills the claim round `seed`, taking it out of `unvisited`, and looks up how its live cells behave.
    fn gather(
        &mut self,
        unvisited: &mut impl CellSet,
        cells: &mut impl CellSet,
        seed: Point,
        margin: i64,
    ) -> Option<Candidate> {
        self.claimed.clear();
        self.claimed.push(seed);
        let (mut extent, mut visited) = (Rect::from(seed), 0);
        while let Some(&Point { x, y }) = self.claimed.get(visited) {
            visited += 1;
            extent = extent.union(Rect::new(x, y, 1, 1));
            if extent.width().max(extent.height()) > LARGEST {
                return None;
            }
            let mut near = unvisited.take_square(Point { x: x - 2, y: y - 2 });
            while near != 0 {
                let bit = i64::from(near.trailing_zeros());
                self.claimed.push(Point { x: x - 2 + bit % 8, y: y - 2 + bit / 8 });
                near &= near - 1;
            }
        }
        // A cluster must not wrap round a torus and touch itself.
        if !self.universe.holds(extent.grown(1)) {
            return None;
        }

        self.claimed.retain(|&cell| cells.get(cell));
        let rect = self.claimed.iter().fold(Rect::from(seed), |rect, &cell| rect.union(cell.into()));
        let stride = rect.width().div_ceil(64) as usize;
        self.shape.clear();
        self.shape.resize(1 + stride * rect.height() as usize, 0);
        self.shape[0] = rect.width();
        for cell in &self.claimed {
            let (x, y) = ((cell.x - rect.left) as usize, (cell.y - rect.top) as usize);
            self.shape[1 + y * stride + x / 64] |= 1 << (x % 64);
        }
        let behaviour = self.known.get(&self.shape[..]).cloned().unwrap_or_else(|| self.run_new_shape(rect));
        Some(Candidate { seed, rect, behaviour, margin })
    }

    /// Runs `self.shape` alone, and remembers how it behaves.
    fn run_new_shape(&mut self, rect: Rect) -> Option<Rc<Behaviour>> {
        let mut tile = Tile::empty(rect.relative_to(rect));
        tile.words_mut().copy_from_slice(&self.shape[1..]);
        let behaviour = Orbit::of(&self.stepper, tile, self.longest_period).map(|orbit| Rc::new(Behaviour::new(orbit)));
        self.known.insert(self.shape[..].into(), behaviour.clone());
        behaviour
    }
}

/// Makes a cluster's claim, and says whether it must be gathered again.
fn claim(claims: &mut impl CellSet, Candidate { rect, behaviour, .. }: &Candidate, margin: i64) -> bool {
    let Some(behaviour) = behaviour else {
        rect.grown(margin).points().for_each(|cell| claims.set(cell));
        return true;
    };
    let mut has_grown = false;
    for cell in behaviour.later_cells.iter().map(|cell| Point { x: rect.left + cell.x, y: rect.top + cell.y }) {
        has_grown |= !claims.get(cell);
        claims.set(cell);
    }
    has_grown
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        analysis::{cell_set::TorusCellSet, name_of, parts::Splitter},
        catalog,
        engine::{self, CellSource, Change, Engine, Ink, ReferenceEngine},
        model::Torus,
    };

    /// The names of the objects, if these patterns are ash so many generations after they are put on a torus.
    fn objects(parts: &[(&str, i64, i64)], generations: u128) -> Option<Vec<&'static str>> {
        let torus = Torus::new(130, 70).unwrap();
        let mut engine = ReferenceEngine::new(torus, Rule::LIFE).unwrap();
        for &(name, dx, dy) in parts {
            let pattern = catalog::find(name).unwrap().document().cells.into_pattern(0).unwrap();
            engine.apply(&Change::Stamp(pattern.moved(dx, dy).into(), Ink::Alive)).unwrap();
        }
        engine::run(&mut engine, generations).unwrap();
        let cells = engine.read(torus.rect()).unwrap();
        let clusters = Separator::new(torus.into(), Rule::LIFE, 100)
            .separate(TorusCellSet::new(torus, cells.clone()), cells.live_cells())?;
        let mut splitter = Splitter::new(Rule::LIFE);
        let parts = clusters.iter().flat_map(|cluster| cluster.behaviour.parts(&mut splitter));
        let mut names: Vec<_> = parts.map(|part| name_of(&part.apgcode, Rule::LIFE).unwrap_or("?")).collect();
        names.sort_unstable();
        Some(names)
    }

    #[test]
    fn an_object_is_one_in_every_phase_and_over_the_corner() {
        for name in [
            "pulsar",
            "pentadecathlon",
            "beacon",
            "toad",
            "queen-bee",
            "twin-bees",
            "tumbler",
            "hwss",
            "glider",
            "eater",
        ] {
            for generations in 0..16 {
                assert_eq!(objects(&[(name, 65, 35)], generations), Some(vec![name]), "{name} after {generations}");
            }
        }
    }

    #[test]
    fn neighbours_that_do_not_need_each_other_are_apart() {
        assert_eq!(objects(&[("block", 63, 0), ("block", 66, 0)], 0).unwrap(), ["block"; 2]);
        assert_eq!(
            objects(&[("blinker", 0, 0), ("blinker", 0, 6), ("block", 5, 0)], 1).unwrap(),
            ["blinker", "blinker", "block"]
        );
        assert_eq!(
            objects(&[("pentadecathlon", 0, 0), ("beehive", 0, 12), ("boat", 14, 0)], 7).unwrap(),
            ["beehive", "boat", "pentadecathlon"]
        );
    }

    #[test]
    fn what_is_still_changing_is_no_ash() {
        assert_eq!(objects(&[("block", 0, 0), ("r-pentomino", 30, 0)], 0), None);
        // These two are clear of each other only until they turn.
        assert_eq!(objects(&[("blinker", 0, 0), ("blinker", 0, 3)], 0), None);
    }
}
