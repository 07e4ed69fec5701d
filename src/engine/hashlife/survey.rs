//! Answering questions from the tree, without expanding it into cells.

use foldhash::HashMap;

use super::{
    forest::{EMPTY, Forest, Id},
    leaf::Leaf,
    tree::Tree,
};
use crate::model::{Point, Rect, Square, Tile, Viewport};

/// A square's population, or `u32::MAX` if it is that or more. Nodes remember theirs.
fn small_population(forest: &mut Forest, id: Id, level: u32) -> u32 {
    if level == Leaf::LEVEL {
        return forest.leaf(id).population();
    }
    if id != EMPTY && forest.node(id).population == 0 {
        let children = forest.children(id);
        children.into_iter().for_each(|child| forest.prefetch(child));
        let populations = children.map(|child| small_population(forest, child, level - 1));
        forest.node_mut(id).population = populations.into_iter().fold(0, u32::saturating_add);
    }
    forest.node(id).population
}

/// A square's population. `large` remembers the populations that are too large for a node to hold.
fn exact_population(forest: &mut Forest, id: Id, level: u32, large: &mut HashMap<Id, u128>) -> u128 {
    match small_population(forest, id, level) {
        u32::MAX => large.get(&id).copied().unwrap_or_else(|| {
            let sum =
                forest.children(id).into_iter().map(|child| exact_population(forest, child, level - 1, large)).sum();
            large.insert(id, sum);
            sum
        }),
        small => small.into(),
    }
}

pub(super) fn population(forest: &mut Forest, tree: Tree) -> u128 {
    exact_population(forest, tree.root, tree.level, &mut HashMap::default())
}

/// The bounding box of a tree that is not empty, unless it is beyond the plane's reach.
pub(super) fn bounds(forest: &Forest, tree: Tree) -> Option<Rect> {
    if tree.level > Square::HIGHEST {
        return None;
    }
    tree.square().inset([0, 1, 2, 3].map(|side| gap(forest, tree, side)))
}

/// The distance from one side of the root to the nearest live cell. It goes down the tree with
/// only the distinct squares that are nearest to that side.
fn gap(forest: &Forest, tree: Tree, side: usize) -> i128 {
    let (mut nearest, mut gap) = (vec![tree.root], 0);
    for level in (Leaf::LEVEL..tree.level).rev() {
        let half = |touching: bool| -> Vec<Id> {
            let children = nearest.iter().flat_map(|&id| forest.children(id).into_iter().zip(Square::TOUCHES[side]));
            children.filter(|&(child, touches)| touches == touching && child != EMPTY).map(|(child, _)| child).collect()
        };
        let mut next = half(true);
        if next.is_empty() {
            next = half(false);
            gap += 1 << level;
        }
        next.sort_unstable();
        next.dedup();
        nearest = next;
    }
    gap + i128::from(nearest.iter().map(|&id| forest.leaf(id).gaps()[side]).min().unwrap_or(0))
}

/// Calls `visit` with each occupied square of a level that meets a rectangle. A root of that level
/// or lower is not aligned as other squares are, so it is visited by its quarters.
fn visit_squares(
    forest: &mut Forest,
    id: Id,
    square: Square,
    rect: Rect,
    level: u32,
    visit: &mut impl FnMut(&mut Forest, Id, Square),
) {
    for (child, quarter) in forest.children(id).into_iter().zip(square.quarters()) {
        if child == EMPTY || quarter.clip(rect).is_none() {
            continue;
        }
        if quarter.level <= level {
            visit(forest, child, quarter)
        } else {
            visit_squares(forest, child, quarter, rect, level, visit)
        }
    }
}

pub(super) fn read(forest: &mut Forest, tree: Tree, rect: Rect) -> Tile {
    let mut tile = Tile::empty(rect);
    visit_squares(forest, tree.root, tree.square(), rect, Leaf::LEVEL, &mut |forest, id, square| {
        let (leaf, Point { x, y }) = (forest.leaf(id), square.corner());
        (0..Leaf::SIDE).for_each(|row| tile.add(Point { x, y: y + row as i64 }, leaf.row(row).into()));
    });
    tile
}

pub(super) fn view(forest: &mut Forest, tree: Tree, viewport: Viewport) -> Vec<u32> {
    let Viewport { scale, blocks } = viewport;
    let Point { x: origin_x, y: origin_y } = Square::ORIGIN;
    let edge = |block: i64, origin: i64| {
        ((i128::from(block) << scale) + i128::from(origin)).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    };
    let rect = Rect {
        left: edge(blocks.left, origin_x),
        top: edge(blocks.top, origin_y),
        right: edge(blocks.right, origin_x),
        bottom: edge(blocks.bottom, origin_y),
    };

    let (mut populations, mut large) = (vec![0; viewport.area()], HashMap::default());
    let mut add = |x: i128, y: i128, population: u32| {
        let column = (((x - i128::from(origin_x)) >> scale) - i128::from(blocks.left)) as u64;
        let row = (((y - i128::from(origin_y)) >> scale) - i128::from(blocks.top)) as u64;
        if column < blocks.width() && row < blocks.height() {
            populations[(row * blocks.width() + column) as usize] += population;
        }
    };
    visit_squares(forest, tree.root, tree.square(), rect, scale.max(Leaf::LEVEL), &mut |forest, id, square| {
        if scale >= Leaf::LEVEL {
            let population = exact_population(forest, id, square.level, &mut large).div_ceil(viewport.plane_unit());
            return add(square.left, square.top, population as u32);
        }
        let leaf = forest.leaf(id);
        for y in 0..Leaf::SIDE {
            let mut cells = leaf.row(y);
            while cells != 0 {
                add(square.left + i128::from(cells.trailing_zeros()), square.top + y as i128, 1);
                cells &= cells - 1;
            }
        }
    });
    populations
}
