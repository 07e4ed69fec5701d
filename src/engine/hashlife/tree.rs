//! A whole universe in the forest: growing its border, trimming it, and changing its cells.

use foldhash::HashMap;

use super::{
    forest::{EMPTY, Forest, Id},
    leaf::Leaf,
    step::middle,
};
use crate::model::{Point, Quad, Quadtree, QuadtreeBuilder, Rect, Square, Tile, low_bits};

/// A node about the origin, with nothing but empty space round it.
#[derive(Clone, Copy)]
pub(super) struct Tree {
    pub root: Id,
    pub level: u32,
}

/// Which side of a rectangle's edge stays.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Inside,
    Outside,
}

impl Tree {
    /// The lowest root has nodes for children, not leaves.
    pub const LOWEST: u32 = Leaf::LEVEL + 2;
    pub const EMPTY: Self = Self { root: EMPTY, level: Self::LOWEST };

    pub fn square(self) -> Square {
        Square::root(self.level)
    }

    /// The same cells under a root of at least this level.
    pub fn raised_to(mut self, forest: &mut Forest, level: u32) -> Self {
        while self.level < level {
            let [nw, ne, sw, se] = forest.children(self.root);
            let quarters = [
                [EMPTY, EMPTY, EMPTY, nw],
                [EMPTY, EMPTY, ne, EMPTY],
                [EMPTY, sw, EMPTY, EMPTY],
                [se, EMPTY, EMPTY, EMPTY],
            ];
            let children = quarters.map(|quarter| forest.intern(quarter));
            self = Self { root: forest.intern(children), level: self.level + 1 };
        }
        self
    }

    /// The same cells under the lowest root that holds them.
    pub fn trimmed(self, forest: &mut Forest) -> Self {
        let (mut children, mut level) = (forest.children(self.root), self.level);
        let only_inner = |(index, child): (usize, &Id)| {
            (0..4).all(|quarter| quarter == 3 - index || forest.children(*child)[quarter] == EMPTY)
        };
        while level > Self::LOWEST && children.iter().enumerate().all(only_inner) {
            (children, level) = (middle(forest, children), level - 1);
        }
        Self { root: forest.intern(children), level }
    }

    /// The tree with the cells that a tile covers replaced.
    pub fn with_tile(self, forest: &mut Forest, tile: &Tile) -> Self {
        let tree = self.raised_to(forest, Square::root_around(tile.rect(), Self::LOWEST).level);
        Self { root: replace(forest, tree.root, tree.square(), tile), ..tree }.trimmed(forest)
    }

    /// The tree with the cells on one side of a rectangle's edge killed.
    pub fn masked(self, forest: &mut Forest, rect: Rect, keep: Keep) -> Self {
        let root = mask(forest, self.root, self.square(), rect, keep, &mut HashMap::default());
        Self { root, ..self }.trimmed(forest)
    }

    /// Copies a quadtree in, node for node. The source's root must be at least of level [`LOWEST`](Self::LOWEST).
    pub fn import(forest: &mut Forest, source: &Quadtree) -> Self {
        let nodes = source.nodes();
        let mut ids = vec![EMPTY];
        for &node in nodes {
            ids.push(match node {
                Quad::Leaf(_) => EMPTY,
                Quad::Branch { level: Leaf::LEVEL, children } => {
                    let cells = children.map(|child| match nodes.get((child as usize).wrapping_sub(1)) {
                        Some(Quad::Leaf(cells)) => cells.to_le_bytes(),
                        _ => [0; 8],
                    });
                    forest.intern(Leaf::from_rows(|y| {
                        u16::from_le_bytes([cells[y / 8 * 2][y % 8], cells[y / 8 * 2 + 1][y % 8]])
                    }))
                }
                Quad::Branch { children, .. } => forest.intern(children.map(|child| ids[child as usize])),
            });
        }
        nodes.last().map_or(Self::EMPTY, |root| Self { root: ids[nodes.len()], level: root.level() }.trimmed(forest))
    }

    /// Copies the tree out, unless it has cells beyond the plane's reach.
    pub fn export(self, forest: &Forest) -> Option<Quadtree> {
        let mut builder = QuadtreeBuilder::default();
        let root = export(forest, self.root, self.level, &mut builder, &mut HashMap::default());
        builder.finish(root)
    }
}

fn replace(forest: &mut Forest, id: Id, square: Square, tile: &Tile) -> Id {
    let Some(covered) = square.clip(tile.rect()) else { return id };
    if square.level > Leaf::LEVEL {
        let mut children = forest.children(id);
        for (child, quarter) in children.iter_mut().zip(square.quarters()) {
            *child = replace(forest, *child, quarter, tile);
        }
        return forest.intern(children);
    }
    let (old, Point { x, y: top }) = (forest.leaf(id), square.corner());
    let columns = (low_bits(covered.right - x) & !low_bits(covered.left - x)) as u16;
    forest.intern(Leaf::from_rows(|row| match top + row as i64 {
        y if (covered.top..covered.bottom).contains(&y) => old.row(row) & !columns | tile.word(Point { x, y }) as u16,
        _ => old.row(row),
    }))
}

/// Kills a square's cells on one side of a rectangle's edge.
/// An edge may cross the same square in the same way very many times, so results are remembered.
fn mask(
    forest: &mut Forest,
    id: Id,
    square: Square,
    rect: Rect,
    keep: Keep,
    done: &mut HashMap<(Id, [i128; 4]), Id>,
) -> Id {
    let side = 1 << square.level;
    let within = |edge: i64, start: i128| (i128::from(edge) - start).clamp(0, side);
    let edges @ [left, top, right, bottom] = [
        within(rect.left, square.left),
        within(rect.top, square.top),
        within(rect.right, square.left),
        within(rect.bottom, square.top),
    ];
    let covered = edges == [0, 0, side, side];
    if id == EMPTY || covered || left == right || top == bottom {
        return if covered == (keep == Keep::Inside) { id } else { EMPTY };
    }
    if let Some(&known) = done.get(&(id, edges)) {
        return known;
    }
    let masked = if square.level == Leaf::LEVEL {
        let (old, columns) = (forest.leaf(id), (low_bits(right as i64) & !low_bits(left as i64)) as u16);
        forest.intern(Leaf::from_rows(|row| {
            let inside = if (top..bottom).contains(&(row as i128)) { columns } else { 0 };
            old.row(row) & if keep == Keep::Inside { inside } else { !inside }
        }))
    } else {
        let mut children = forest.children(id);
        for (child, quarter) in children.iter_mut().zip(square.quarters()) {
            *child = mask(forest, *child, quarter, rect, keep, done);
        }
        forest.intern(children)
    };
    done.insert((id, edges), masked);
    masked
}

fn export(forest: &Forest, id: Id, level: u32, builder: &mut QuadtreeBuilder, done: &mut HashMap<Id, u32>) -> u32 {
    if id == EMPTY {
        return 0;
    }
    if let Some(&number) = done.get(&id) {
        return number;
    }
    let children = if level == Leaf::LEVEL {
        let leaf = forest.leaf(id);
        let eighth = |quarter: usize| std::array::from_fn(|y| leaf.row(quarter / 2 * 8 + y).to_le_bytes()[quarter % 2]);
        std::array::from_fn(|quarter| builder.add(Quad::Leaf(u64::from_le_bytes(eighth(quarter)))))
    } else {
        forest.children(id).map(|child| export(forest, child, level - 1, builder, done))
    };
    let number = builder.add(Quad::Branch { level, children });
    done.insert(id, number);
    number
}
