//! Garbage collection: forgetting squares, and the futures that led to them.

use std::io;

use fixedbitset::FixedBitSet;

use super::forest::{EMPTY, Forest, Id, PENDING, UNKNOWN};

/// Anything that holds squares which must survive.
pub(super) trait Roots {
    /// Shows `visit` every square that is held, which it may replace.
    fn for_each(&mut self, visit: &mut dyn FnMut(&mut Id));
}

/// How much of what has been learnt is kept, from most to least.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    /// The latest squares too, which are the likeliest to come up again.
    Recent,
    /// The futures of all that is kept.
    Futures,
    /// Only the futures of the roots, which a step in progress is about to use.
    Essentials,
}

/// Frees at least half of the forest if it can, and moves what is left to the ends.
pub(super) fn collect(forest: &mut Forest, roots: &mut dyn Roots) -> io::Result<()> {
    let mut marks = FixedBitSet::with_capacity(forest.capacity());
    for keep in [Keep::Recent, Keep::Futures, Keep::Essentials] {
        marks.clear();
        if mark(forest, roots, keep, &mut marks) {
            break;
        }
    }
    let ranks = Ranks::new(marks);

    let (nodes, leaves) = (forest.nodes(), forest.leaves());
    let (kept_nodes, kept) = (ranks.below(nodes.end), ranks.total);
    let moved = |id: Id| match id {
        EMPTY | UNKNOWN | PENDING => id,
        _ if !ranks.is_marked(id) => UNKNOWN,
        _ if id < nodes.end => 1 + ranks.below(id),
        _ => leaves.end - (kept - ranks.below(id)),
    };
    for id in nodes.clone().filter(|&id| ranks.is_marked(id)) {
        let mut node = *forest.node(id);
        (node.children, node.futures) = (node.children.map(moved), node.futures.map(moved));
        *forest.node_mut(moved(id)) = node;
    }
    for id in leaves.clone().rev().filter(|&id| ranks.is_marked(id)) {
        *forest.node_mut(moved(id)) = *forest.node(id);
    }
    roots.for_each(&mut |id| *id = moved(*id));
    log::debug!("collected: {kept} of {} squares kept", nodes.len() + leaves.len());
    forest.truncate(kept_nodes as usize, (kept - kept_nodes) as usize)
}

/// Marks what to keep. Returns false if that is too much and there is a way to keep less.
fn mark(forest: &Forest, roots: &mut dyn Roots, keep: Keep, marks: &mut FixedBitSet) -> bool {
    let nodes = forest.nodes();
    let mut allowance = if keep == Keep::Essentials { usize::MAX } else { forest.capacity() / 2 };
    let mut stack = Vec::new();
    let mut mark_from = |root: Id| {
        stack.push(root);
        while let Some(id) = stack.pop().filter(|_| allowance > 0) {
            if matches!(id, EMPTY | UNKNOWN | PENDING) || marks.put(id as usize) {
                continue;
            }
            allowance -= 1;
            if nodes.contains(&id) {
                stack.extend(forest.children(id));
                stack.extend(forest.node(id).futures.into_iter().filter(|_| keep != Keep::Essentials));
            }
        }
    };
    roots.for_each(&mut |&mut root| {
        mark_from(root);
        if nodes.contains(&root) {
            forest.node(root).futures.into_iter().for_each(&mut mark_from);
        }
    });
    if keep == Keep::Recent {
        nodes.clone().rev().take(forest.capacity() / 8).for_each(mark_from);
    }
    allowance > 0
}

/// Marks, with running totals that say where each survivor goes.
struct Ranks {
    marks: FixedBitSet,
    before_word: Vec<u32>,
    total: u32,
}

impl Ranks {
    fn new(marks: FixedBitSet) -> Self {
        let mut total = 0;
        let running = |word: &usize| {
            total += word.count_ones();
            total - word.count_ones()
        };
        Self { before_word: marks.as_slice().iter().map(running).collect(), marks, total }
    }

    fn is_marked(&self, id: Id) -> bool {
        self.marks.contains(id as usize)
    }

    /// How many marked places come before this one.
    fn below(&self, id: Id) -> u32 {
        let (word, bit) = ((id / usize::BITS) as usize, id % usize::BITS);
        let Some(before) = self.before_word.get(word) else { return self.total };
        before + (self.marks.as_slice()[word] & ((1 << bit) - 1)).count_ones()
    }
}
