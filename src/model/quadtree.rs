//! Patterns too large for tiles: a square cut into quarters, with equal parts stored once.

use std::{collections::hash_map::Entry, sync::Arc};

use foldhash::HashMap;

use super::{Measurement, Pattern, Point, Rect, Square, Tile};

/// A node of a [`Quadtree`]. Nodes are numbered from 1, and 0 stands for empty space of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Quad {
    /// 8×8 cells, at level 3: a byte a row from the top, with the leftmost cell in the lowest bit.
    Leaf(u64),
    /// A square of 2^`level` cells a side.
    Branch {
        /// One more than its children's level.
        level: u32,
        /// North-west, north-east, south-west and south-east. Each comes before this node.
        children: [u32; 4],
    },
}

impl Quad {
    /// The level of a leaf.
    pub const LEAF_LEVEL: u32 = 3;

    /// The square has 2 to this power cells a side.
    pub fn level(self) -> u32 {
        match self {
            Self::Leaf(_) => Self::LEAF_LEVEL,
            Self::Branch { level, .. } => level,
        }
    }
}

/// An immutable pattern with shared nodes. The last node is the root, and its south-east quarter
/// starts at (0, 1).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Quadtree {
    nodes: Arc<Vec<Quad>>,
    measurement: Measurement,
}

/// The level of the squares that a tree is cut into when it becomes tiles.
const TILE_LEVEL: u32 = 6;

impl Quadtree {
    /// The nodes, children before their parents. None is empty.
    pub(crate) fn nodes(&self) -> &[Quad] {
        &self.nodes
    }

    /// The population and bounding box.
    pub fn measure(&self) -> Measurement {
        self.measurement
    }

    /// Calls `visit` with each band of rows that has live cells, from the top. A band is its tiles
    /// from left to right, with wide gaps left out.
    pub(crate) fn for_each_band<E>(&self, mut visit: impl FnMut(&[Tile]) -> Result<(), E>) -> Result<(), E> {
        let Some(root) = self.nodes.last() else { return Ok(()) };
        let mut strips = vec![vec![(Square::root(root.level()), self.nodes.len() as u32)]];
        while let Some(strip) = strips.pop() {
            if strip[0].0.level <= TILE_LEVEL {
                let adjoin = |(a, _): &(Square, u32), (b, _): &(Square, u32)| b.left - a.left <= 4 << TILE_LEVEL;
                visit(&strip.chunk_by(adjoin).map(|run| self.tile(run)).collect::<Vec<_>>())?;
                continue;
            }
            // The southern half first, so that it comes off the stack second.
            for half in [2, 0] {
                let quarters = strip.iter().flat_map(|&(square, node)| self.quarters(square, node).skip(half).take(2));
                let occupied: Vec<_> = quarters.filter(|&(_, node)| node != 0).collect();
                if !occupied.is_empty() {
                    strips.push(occupied);
                }
            }
        }
        Ok(())
    }

    /// Adds those of its live cells that lie in a tile.
    pub(super) fn overlay_on(&self, tile: &mut Tile) {
        if let Some(root) = self.nodes.last() {
            self.paint(Square::root(root.level()), self.nodes.len() as u32, tile);
        }
    }

    fn quarters(&self, square: Square, node: u32) -> impl Iterator<Item = (Square, u32)> + use<> {
        let children = match self.nodes[node as usize - 1] {
            Quad::Branch { children, .. } => children,
            Quad::Leaf(_) => [0; 4],
        };
        square.quarters().into_iter().zip(children)
    }

    fn tile(&self, run: &[(Square, u32)]) -> Tile {
        let (first, last) = (run[0].0, run[run.len() - 1].0);
        let (Point { x, y }, side) = (first.corner(), 1 << first.level);
        let mut tile = Tile::empty(Rect::new(x, y, (last.left - first.left) as u64 + side, side));
        run.iter().for_each(|&(square, node)| self.paint(square, node, &mut tile));
        tile
    }

    fn paint(&self, square: Square, node: u32, tile: &mut Tile) {
        let Point { x, y } = square.corner();
        match self.nodes.get((node as usize).wrapping_sub(1)) {
            None => {}
            Some(_) if square.clip(tile.rect()).is_none() => {}
            Some(Quad::Leaf(cells)) => {
                (y..).zip(cells.to_le_bytes()).for_each(|(y, row)| tile.add(Point { x, y }, row.into()))
            }
            Some(Quad::Branch { .. }) => {
                self.quarters(square, node).for_each(|(square, node)| self.paint(square, node, tile))
            }
        }
    }
}

impl From<&Pattern> for Quadtree {
    fn from(pattern: &Pattern) -> Self {
        let Some(bounds) = pattern.measure().bounds else { return Self::default() };
        let mut builder = QuadtreeBuilder::default();
        let root =
            builder.add_tiles(Square::root_around(bounds, TILE_LEVEL), &pattern.tiles().iter().collect::<Vec<_>>());
        builder.nodes.truncate(root as usize);
        Self { nodes: builder.nodes.into(), measurement: pattern.measure() }
    }
}

/// Builds a [`Quadtree`] from its leaves up, and stores equal nodes once.
#[derive(Default)]
pub(crate) struct QuadtreeBuilder {
    nodes: Vec<Quad>,
    numbers: HashMap<Quad, u32>,
}

impl QuadtreeBuilder {
    /// Returns the node's number. A branch's children must be one level lower.
    pub fn add(&mut self, node: Quad) -> u32 {
        if matches!(node, Quad::Leaf(0) | Quad::Branch { children: [0, 0, 0, 0], .. }) {
            return 0;
        }
        match self.numbers.entry(node) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.nodes.push(node);
                *new.insert(self.nodes.len() as u32)
            }
        }
    }

    fn add_tiles(&mut self, square: Square, tiles: &[&Tile]) -> u32 {
        if square.level == Quad::LEAF_LEVEL {
            let Point { x, y } = square.corner();
            let row = |dy| tiles.iter().fold(0, |row, tile| row | tile.word(Point { x, y: y + dy as i64 }) as u8);
            return self.add(Quad::Leaf(u64::from_le_bytes(std::array::from_fn(row))));
        }
        let children = square.quarters().map(|quarter| {
            if square.level < TILE_LEVEL {
                return self.add_tiles(quarter, tiles);
            }
            let near: Vec<_> = tiles.iter().copied().filter(|tile| quarter.clip(tile.rect()).is_some()).collect();
            if near.is_empty() { 0 } else { self.add_tiles(quarter, &near) }
        });
        self.add(Quad::Branch { level: square.level, children })
    }

    /// The tree under a node, unless it has cells beyond the plane's reach.
    pub fn finish(self, root: u32) -> Option<Quadtree> {
        let Self { mut nodes, numbers } = self;
        drop(numbers);
        nodes.truncate(root as usize);
        let Some(top) = nodes.last() else { return Some(Quadtree::default()) };

        let of = |values: &[u128], child: u32| values.get((child as usize).wrapping_sub(1)).copied();
        let mut values = Vec::with_capacity(nodes.len());
        let mut fold = |leaf: &dyn Fn(u64) -> u128, branch: &dyn Fn(u32, [Option<u128>; 4]) -> u128| {
            values.clear();
            for &node in &nodes {
                values.push(match node {
                    Quad::Leaf(cells) => leaf(cells),
                    Quad::Branch { level, children } => branch(level, children.map(|child| of(&values, child))),
                });
            }
            values[nodes.len() - 1]
        };
        let gaps = [0, 1, 2, 3].map(|side| {
            let nearest = |level: u32, gaps: [Option<u128>; 4]| {
                let from_side =
                    |(gap, touches): (Option<u128>, bool)| Some(gap? + if touches { 0 } else { 1 << (level - 1) });
                gaps.into_iter().zip(Square::TOUCHES[side]).filter_map(from_side).min().unwrap_or(0)
            };
            fold(&|cells| leaf_gaps(cells)[side].into(), &nearest) as i128
        });
        let bounds = Square::root(top.level()).inset(gaps)?;
        // The sum saturates because nodes that the root does not use may hold anything. Those that it
        // uses cannot overflow.
        let population = fold(&|cells| cells.count_ones().into(), &|_, counts| {
            counts.into_iter().flatten().fold(0, u128::saturating_add)
        });
        Some(Quadtree { nodes: nodes.into(), measurement: Measurement { population, bounds: Some(bounds) } })
    }
}

/// The empty columns or rows at a leaf's west, north, east and south sides.
fn leaf_gaps(cells: u64) -> [u32; 4] {
    let columns = cells.to_le_bytes().into_iter().fold(0, |columns, row| columns | row);
    [columns.trailing_zeros(), cells.trailing_zeros() / 8, columns.leading_zeros(), cells.leading_zeros() / 8]
}
