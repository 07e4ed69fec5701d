//! The unbounded plane, by Gosper's HashLife.
//!
//! The plane is a quadtree in which equal squares are one node. Nothing outside a square of side
//! 2^L can reach its middle half in 2^(L − 2) generations, so that middle's *future* depends on the
//! square alone, and is remembered with it. It is found from smaller futures: nine overlapping
//! squares of half the size go half the way, and four squares made of their futures go the rest.
//! Whatever has happened before, at any place or time, then costs one look-up.

mod collect;
mod forest;
mod leaf;
mod step;
mod strides;
mod survey;
mod tree;

use std::time::Duration;

use web_time::Instant;

use self::{
    collect::Roots,
    forest::{EMPTY, Forest, Id},
    step::{Pause, Stepper},
    strides::Strides,
    tree::{Keep, Tree},
};
use super::{
    Advance, CellSource, Change, Description, Engine, EngineError, EngineKind, Hardware, Pending, Result, StepLengths,
    View, check_rule,
    editing::{self, Editable},
};
use crate::{
    memory,
    model::{Cells, Measurement, Rect, Rule, Soup, Tile, Universe, Viewport},
};

/// How many nodes are worked on between checks of the clock.
const NODES_PER_CLOCK_CHECK: usize = 2048;
/// The generations that a square of four leaves is stepped by at once.
const LEAF_PASS: u128 = 8;
/// About how many cells of a soup are in memory at a time.
const SOUP_PIECE: u64 = 2048;

/// The plane, as a quadtree that remembers the futures of its squares.
pub struct HashLifeEngine {
    forest: Forest,
    max_memory: u64,
    in_use: InUse,
    strides: Strides,
}

/// The squares that are in use. The collector keeps all but `previous`.
struct InUse {
    tree: Tree,
    /// The generation before, if the last step was a single generation.
    previous: Option<Tree>,
    stepper: Stepper,
    /// The level of the future that the step in progress will give.
    future_level: u32,
}

impl Roots for InUse {
    fn for_each(&mut self, visit: &mut dyn FnMut(&mut Id)) {
        visit(&mut self.tree.root);
        self.stepper.for_each(visit);
    }
}

fn check_reach(rect: Rect) -> Result<()> {
    if Universe::Plane.rect().contains(rect) { Ok(()) } else { Err(EngineError::OutOfReach) }
}

impl HashLifeEngine {
    /// An empty plane that keeps within `max_memory` bytes, or else half of what the machine has.
    pub fn new(rule: Rule, max_memory: Option<u64>) -> Result<Self> {
        check_rule(rule, Universe::Plane)?;
        let total = memory::total();
        let wanted = max_memory.map_or(total / 2, |bytes| bytes.min(total));
        // A batch system may limit the address space, so the default cap is halved until it fits.
        let mut caps = (0..if max_memory.is_some() { 1 } else { 8 }).map(|halvings| wanted >> halvings);
        let granted = caps.find_map(|cap| Some((Forest::new(cap).ok()?, cap)));
        let (forest, max_memory) = granted.ok_or(EngineError::MemoryRefused(wanted))?;
        let in_use = InUse { tree: Tree::EMPTY, previous: None, stepper: Stepper::new(rule, &forest), future_level: 0 };
        Ok(Self { forest, max_memory, in_use, strides: Strides::default() })
    }

    /// Collects garbage, and fails if that leaves too little room to be worth going on.
    fn collect(&mut self, needed: usize) -> Result<()> {
        if self.forest.overflowed() {
            self.in_use.stepper.abandon(&mut self.forest);
        }
        self.in_use.previous = None;
        collect::collect(&mut self.forest, &mut self.in_use)
            .map_err(|_| EngineError::MemoryRefused(self.max_memory))?;
        if self.forest.free() < needed.max(self.forest.capacity() / 16) {
            self.in_use.stepper.abandon(&mut self.forest);
            return Err(EngineError::MemoryCap(self.max_memory));
        }
        Ok(())
    }

    /// Makes a tree from the present one. If the forest fills up, it collects and tries once more.
    fn build(&mut self, build: impl Fn(&mut Forest, Tree) -> Tree) -> Result<Tree> {
        self.in_use.stepper.abandon(&mut self.forest);
        for _ in 0..2 {
            let tree = build(&mut self.forest, self.in_use.tree);
            if !self.forest.overflowed() {
                return Ok(tree);
            }
            self.collect(0)?;
        }
        Err(EngineError::MemoryCap(self.max_memory))
    }

    fn begin_step(&mut self, generations: u128) -> Result<()> {
        // The cells start in the middle quarter, so at a cell a generation they end in the middle half.
        let level = (self.in_use.tree.level + 2).max((generations - 1).checked_ilog2().map_or(0, |log| log + 1) + 3);
        let tree = self.build(|forest, tree| tree.raised_to(forest, level))?;
        self.in_use.stepper.begin(&mut self.forest, tree.root, level, generations);
        self.in_use.future_level = level - 1;
        self.strides.begin_step(generations);
        Ok(())
    }

    fn end_step(&mut self, future: Id, generations: u128) -> Result<()> {
        let tree = Tree { root: future, level: self.in_use.future_level }.trimmed(&mut self.forest);
        // Below this level, a root lies within reach as a whole.
        if tree.level >= i64::BITS && survey::bounds(&self.forest, tree).is_none() {
            return Err(EngineError::OutOfReach);
        }
        if self.forest.overflowed() {
            return Err(EngineError::MemoryRefused(self.max_memory));
        }
        let before = std::mem::replace(&mut self.in_use.tree, tree);
        self.in_use.previous = (generations == 1).then_some(before);
        Ok(())
    }
}

impl Engine for HashLifeEngine {
    fn description(&self) -> Description {
        Description { kind: EngineKind::HashLife, hardware: Hardware::ONE_THREAD }
    }

    fn apply(&mut self, change: &Change) -> Result<()> {
        editing::apply(self, change)
    }

    fn advance(&mut self, generations: u128, budget: Duration) -> Result<Advance> {
        if generations == 0 || self.in_use.tree.root == EMPTY {
            if generations > 0 {
                self.in_use.previous = None;
            }
            return Ok(Advance::Done(generations));
        }
        let start = Instant::now();
        if self.in_use.stepper.in_progress() != Some(generations) {
            self.begin_step(generations)?;
        }
        loop {
            match self.in_use.stepper.work(&mut self.forest, NODES_PER_CLOCK_CHECK) {
                Pause::Done(future) => {
                    self.strides.end_step(start.elapsed());
                    return self.end_step(future, generations).map(|()| Advance::Done(generations));
                }
                Pause::Full(_) if self.forest.overflowed() => {
                    self.collect(0)?;
                    return Err(EngineError::MemoryRefused(self.max_memory));
                }
                Pause::Full(needed) => self.collect(needed)?,
                Pause::Yielded => {}
            }
            if start.elapsed() >= budget {
                self.strides.add_time(start.elapsed());
                return Ok(Advance::Working { share: self.in_use.stepper.progress() });
            }
        }
    }

    fn step_lengths(&self, run: u128) -> StepLengths {
        let longest = if self.in_use.tree.root == EMPTY { run } else { self.strides.next(run) };
        StepLengths { pass: LEAF_PASS, longest }
    }
}

impl Editable for HashLifeEngine {
    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        check_rule(rule, Universe::Plane)?;
        self.in_use.stepper.set_rule(&mut self.forest, rule);
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        (self.in_use.tree, self.in_use.previous) = (self.build(|_, _| Tree::EMPTY)?, None);
        self.strides = Strides::default();
        Ok(())
    }

    fn sow(&mut self, soup: &Soup) -> Result<()> {
        check_reach(soup.rect)?;
        soup.rect.pieces(SOUP_PIECE, SOUP_PIECE).try_for_each(|piece| self.write(&soup.tile(piece)))
    }

    fn write(&mut self, tile: &Tile) -> Result<()> {
        check_reach(tile.rect())?;
        self.in_use.tree = self.build(|forest, tree| tree.with_tile(forest, tile))?;
        Ok(())
    }

    fn erase(&mut self, rect: Rect) -> Result<()> {
        self.in_use.tree = self.build(|forest, tree| tree.masked(forest, rect, Keep::Outside))?;
        Ok(())
    }

    fn place(&mut self, cells: &Cells) -> Result<()> {
        match cells.as_tree() {
            Some(source) if source.nodes().last().is_some_and(|root| root.level() >= Tree::LOWEST) => {
                self.in_use.tree = self.build(|forest, _| Tree::import(forest, source))?;
                Ok(())
            }
            _ => Universe::Plane.for_each_tile(cells, |tile| self.write(tile)),
        }
    }
}

impl CellSource for HashLifeEngine {
    fn universe(&self) -> Universe {
        Universe::Plane
    }

    fn fetch(&mut self, rect: Rect) -> Result<Pending<Tile>> {
        check_reach(rect)?;
        Ok(Pending::known(survey::read(&mut self.forest, self.in_use.tree, rect)))
    }

    fn snapshot(&mut self, rect: Rect) -> Result<Cells> {
        let tree = if rect == Universe::Plane.rect() {
            self.in_use.tree
        } else {
            self.build(|forest, tree| tree.masked(forest, rect, Keep::Inside))?
        };
        tree.export(&self.forest).map(Cells::from).ok_or(EngineError::OutOfReach)
    }

    fn measure(&mut self) -> Result<Pending<Measurement>> {
        let tree = self.in_use.tree;
        let population = survey::population(&mut self.forest, tree);
        let bounds = if population > 0 { survey::bounds(&self.forest, tree) } else { None };
        Ok(Pending::known(Measurement { population, bounds }))
    }

    fn view(&mut self, viewport: Viewport) -> Result<View> {
        Ok(View::Host(survey::view(&mut self.forest, self.in_use.tree, viewport)))
    }

    fn view_before(&mut self, viewport: Viewport) -> Result<Option<View>> {
        Ok(self.in_use.previous.map(|tree| View::Host(survey::view(&mut self.forest, tree, viewport))))
    }
}
