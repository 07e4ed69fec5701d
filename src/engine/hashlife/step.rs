//! Working out a square's future.
//!
//! The textbook recursion takes one node at a time, and waits for memory at every look-up. This one
//! takes a *batch* of nodes of one level through each stage together, so that their look-ups
//! overlap. Its stack is data, so it can stop at a deadline or for the collector, and resume.

use fearless_simd::{Level, Simd, dispatch};

use super::{
    collect::Roots,
    forest::{EMPTY, Forest, Id, PENDING, UNKNOWN},
    leaf::Leaf,
};
use crate::{
    engine::{
        circuit::{AnyRule, Life},
        polynomial::Polynomial,
    },
    model::Rule,
};

/// How far a node of level L is advanced.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Span {
    /// By 2^(L − 2) generations, as far as it can be. This is the same in every step.
    Full,
    /// By the step's generations modulo 2^(L − 2), which is how a step can have any length.
    Partial,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Nothing has been done.
    Fresh,
    /// `parts` has each node's nine overlapping squares of half its size.
    Nine,
    /// `parts` has each node's four squares, made of the futures of those nine.
    Four,
}

struct Frame {
    level: u32,
    span: Span,
    stage: Stage,
    batch: Vec<Id>,
    parts: Vec<Id>,
    /// How far the parts are to be advanced.
    parts_span: Span,
    /// The parts whose futures are not known.
    unknown: Vec<Id>,
    /// How many of `unknown` have been given to a child frame.
    delegated: usize,
}

/// The level at which futures come from the circuit.
const BASE_LEVEL: u32 = Leaf::LEVEL + 1;
/// A stage makes no more squares than this for each node of its batch, with one to spare for
/// trimming the result.
const MOST_NEW_SQUARES: usize = 6;

/// Why [`Stepper::work`] stopped.
pub(super) enum Pause {
    Done(Id),
    /// The forest needs this many free places.
    Full(usize),
    /// The stepper has worked on as many nodes as it was asked to.
    Yielded,
}

pub(super) struct Stepper {
    rule: Rule,
    simd: Level,
    batch_size: usize,
    /// The length of the latest step, and a number that changes whenever that does.
    generations: u128,
    epoch: u32,
    /// The stack. The first `depth` frames are in use, and the others are kept for their allocations.
    frames: Vec<Frame>,
    depth: usize,
    quads: Vec<[Id; 4]>,
    leaves: Vec<Leaf>,
    ids: Vec<Id>,
}

impl Stepper {
    pub fn new(rule: Rule, forest: &Forest) -> Self {
        Self {
            rule,
            simd: Level::new(),
            // What the frames hold cannot be collected, so it must be a small part of the forest.
            batch_size: (forest.capacity() >> 13).clamp(1, 256),
            generations: 0,
            epoch: 0,
            frames: Vec::new(),
            depth: 0,
            quads: Vec::new(),
            leaves: Vec::new(),
            ids: Vec::new(),
        }
    }

    pub fn set_rule(&mut self, forest: &mut Forest, rule: Rule) {
        if std::mem::replace(&mut self.rule, rule) != rule {
            self.forget_futures(forest);
        }
    }

    fn forget_futures(&mut self, forest: &mut Forest) {
        self.depth = 0;
        forest.nodes().for_each(|id| forest.node_mut(id).futures = [UNKNOWN; 2]);
    }

    /// The length of the step in progress, if there is one.
    pub fn in_progress(&self) -> Option<u128> {
        (self.depth > 0).then_some(self.generations)
    }

    /// Roughly what share of the step in progress is done.
    pub fn progress(&self) -> f64 {
        self.frames[..self.depth]
            .iter()
            .rev()
            .fold((0.0, 0), |(inner, inner_batch), frame| {
                let parts = ((frame.delegated - inner_batch) as f64 + inner * inner_batch as f64)
                    / frame.unknown.len().max(1) as f64;
                let share = match (frame.stage, self.spans(frame.level, frame.span)) {
                    (Stage::Fresh, _) => 0.0,
                    (Stage::Nine, (_, None)) => parts,
                    (Stage::Nine, _) => parts / 2.0,
                    (Stage::Four, _) => (1.0 + parts) / 2.0,
                };
                (share, frame.batch.len())
            })
            .0
    }

    /// Starts to advance a node that is not empty, by less than its full span.
    pub fn begin(&mut self, forest: &mut Forest, node: Id, level: u32, generations: u128) {
        if std::mem::replace(&mut self.generations, generations) != generations {
            self.epoch = self.epoch.wrapping_add(1);
            if self.epoch == 0 {
                self.forget_futures(forest);
            }
        }
        self.push(level, Span::Partial).push(node);
    }

    /// Gives up the step in progress. What it has worked out stays known.
    pub fn abandon(&mut self, forest: &mut Forest) {
        for frame in &self.frames[..std::mem::take(&mut self.depth)] {
            for &id in &frame.unknown {
                let future = &mut forest.node_mut(id).futures[frame.parts_span as usize];
                if *future == PENDING {
                    *future = UNKNOWN;
                }
            }
        }
    }

    /// Takes about so many nodes through a stage each.
    pub fn work(&mut self, forest: &mut Forest, mut nodes: usize) -> Pause {
        while nodes > 0 {
            let frame = &mut self.frames[self.depth - 1];
            if frame.delegated < frame.unknown.len() {
                self.push_child_frame();
                continue;
            }
            if forest.free() < MOST_NEW_SQUARES * frame.batch.len() || forest.overflowed() {
                return Pause::Full(MOST_NEW_SQUARES * frame.batch.len());
            }
            nodes = nodes.saturating_sub(frame.batch.len());
            match frame.stage {
                Stage::Fresh if frame.level == BASE_LEVEL => self.run_circuit(forest),
                Stage::Fresh => self.split(forest),
                Stage::Nine => self.regroup(forest),
                Stage::Four => self.assemble(forest),
            }
            if self.depth == 0 {
                return Pause::Done(self.ids[0]);
            }
        }
        Pause::Yielded
    }

    /// Opens a frame, and returns its empty batch.
    fn push(&mut self, level: u32, span: Span) -> &mut Vec<Id> {
        if self.depth == self.frames.len() {
            let (batch, parts, unknown) = Default::default();
            self.frames.push(Frame {
                level,
                span,
                stage: Stage::Fresh,
                batch,
                parts,
                parts_span: span,
                unknown,
                delegated: 0,
            });
        }
        let frame = &mut self.frames[self.depth];
        self.depth += 1;
        (frame.level, frame.span, frame.stage, frame.delegated) = (level, span, Stage::Fresh, 0);
        [&mut frame.batch, &mut frame.parts, &mut frame.unknown].into_iter().for_each(Vec::clear);
        &mut frame.batch
    }

    fn push_child_frame(&mut self) {
        let Frame { level, parts_span, .. } = self.frames[self.depth - 1];
        self.push(level - 1, parts_span);
        let [.., parent, child] = &mut self.frames[..self.depth] else { return };
        child.batch.extend(parent.unknown[parent.delegated..].iter().take(self.batch_size));
        parent.delegated += child.batch.len();
    }

    /// The generations that a partial span comes to at a level.
    fn remainder(&self, level: u32) -> u128 {
        self.generations & !u128::MAX.unbounded_shl(level - 2)
    }

    /// The spans of a node's nine parts and of its four, which may have nothing left to do.
    fn spans(&self, level: u32, span: Span) -> (Span, Option<Span>) {
        if span == Span::Full {
            return (Span::Full, Some(Span::Full));
        }
        let rest = self.remainder(level - 1);
        if rest == self.remainder(level) {
            (Span::Partial, None)
        } else {
            (Span::Full, (rest > 0).then_some(Span::Partial))
        }
    }

    fn run_circuit(&mut self, forest: &mut Forest) {
        let frame = &self.frames[self.depth - 1];
        let generations =
            if frame.span == Span::Full { 1 << (BASE_LEVEL - 2) } else { self.remainder(BASE_LEVEL) as u32 };
        self.leaves.clear();
        dispatch!(self.simd, simd => leaf_futures(simd, self.rule, forest, &frame.batch, generations, &mut self.leaves));
        self.ids.clear();
        forest.intern_all(&self.leaves, &mut self.ids);
        self.finish(forest);
    }

    fn split(&mut self, forest: &mut Forest) {
        let frame = &mut self.frames[self.depth - 1];
        self.quads.clear();
        for &id in &frame.batch {
            let [nw, ne, sw, se] = forest.children(id);
            let (nw, ne, sw, se) = (forest.children(nw), forest.children(ne), forest.children(sw), forest.children(se));
            self.quads.extend([
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]);
        }
        self.ids.clear();
        forest.intern_all(&self.quads, &mut self.ids);
        for (&id, &[north, west, middle, east, south]) in frame.batch.iter().zip(self.ids.as_chunks().0) {
            let [nw, ne, sw, se] = forest.children(id);
            frame.parts.extend([nw, north, ne, west, middle, east, sw, south, se]);
        }
        let Frame { level, span, .. } = *frame;
        self.await_parts(forest, Stage::Nine, self.spans(level, span).0);
    }

    fn regroup(&mut self, forest: &mut Forest) {
        let Frame { level, span, parts_span, ref parts, .. } = self.frames[self.depth - 1];
        self.quads.clear();
        for nine in parts.as_chunks::<9>().0 {
            let [a, b, c, d, e, f, g, h, i] = futures(forest, nine, parts_span);
            self.quads.extend([[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]);
        }
        let second = self.spans(level, span).1;
        let parts = &mut self.frames[self.depth - 1].parts;
        parts.clear();
        if let Some(second) = second {
            forest.intern_all(&self.quads, parts);
            return self.await_parts(forest, Stage::Four, second);
        }

        // No time is left to pass, so the middles of the four are the future as they are.
        if level == BASE_LEVEL + 1 {
            self.leaves.clear();
            self.leaves.extend(self.quads.iter().map(|quad| Leaf::centre(quad.map(|id| forest.leaf(id)))));
            forest.intern_all(&self.leaves, parts);
        } else {
            self.quads.iter_mut().for_each(|quad| *quad = middle(forest, *quad));
            forest.intern_all(&self.quads, parts);
        }
        self.ids.clear();
        forest.intern_all(parts.as_chunks::<4>().0, &mut self.ids);
        self.finish(forest);
    }

    fn assemble(&mut self, forest: &mut Forest) {
        let frame = &self.frames[self.depth - 1];
        self.quads.clear();
        self.quads.extend(frame.parts.as_chunks().0.iter().map(|four| futures(forest, four, frame.parts_span)));
        self.ids.clear();
        forest.intern_all(&self.quads, &mut self.ids);
        self.finish(forest);
    }

    /// Lists, once each, the parts whose futures must be worked out.
    fn await_parts(&mut self, forest: &mut Forest, stage: Stage, span: Span) {
        let frame = &mut self.frames[self.depth - 1];
        (frame.stage, frame.parts_span, frame.delegated) = (stage, span, 0);
        frame.unknown.clear();
        for &id in &frame.parts {
            let node = forest.node_mut(id);
            if span == Span::Partial && node.epoch != self.epoch && id != EMPTY {
                (node.futures[span as usize], node.epoch) = (UNKNOWN, self.epoch);
            }
            if node.futures[span as usize] == UNKNOWN {
                node.futures[span as usize] = PENDING;
                frame.unknown.push(id);
                node.children.into_iter().for_each(|child| forest.prefetch(child));
            }
        }
    }

    /// Records `ids` as the futures of the batch, and closes its frame.
    fn finish(&mut self, forest: &mut Forest) {
        if forest.overflowed() {
            return;
        }
        self.depth -= 1;
        let frame = &self.frames[self.depth];
        for (&id, &future) in frame.batch.iter().zip(&self.ids) {
            let node = forest.node_mut(id);
            node.futures[frame.span as usize] = future;
            if frame.span == Span::Partial {
                node.epoch = self.epoch;
            }
        }
    }
}

impl Roots for Stepper {
    fn for_each(&mut self, visit: &mut dyn FnMut(&mut Id)) {
        for Frame { batch, parts, unknown, .. } in &mut self.frames[..self.depth] {
            [batch, parts, unknown].into_iter().flatten().for_each(&mut *visit);
        }
    }
}

/// A loop, because `array::map` is not inlined here and took a fifteenth of the time.
#[inline(always)]
fn futures<const N: usize>(forest: &Forest, nodes: &[Id; N], span: Span) -> [Id; N] {
    let mut futures = *nodes;
    for id in &mut futures {
        *id = forest.node(*id).futures[span as usize];
    }
    futures
}

/// The children of the square in the middle of four nodes.
pub(super) fn middle(forest: &Forest, [nw, ne, sw, se]: [Id; 4]) -> [Id; 4] {
    [forest.children(nw)[3], forest.children(ne)[2], forest.children(sw)[1], forest.children(se)[0]]
}

#[inline(always)]
fn leaf_futures<S: Simd>(
    simd: S,
    rule: Rule,
    forest: &Forest,
    nodes: &[Id],
    generations: u32,
    futures: &mut Vec<Leaf>,
) {
    let other_rule = (rule != Rule::LIFE).then(|| AnyRule::new(Polynomial::of(rule)));
    for &id in nodes {
        let [nw, ne, sw, se] = forest.children(id);
        let quarters = [forest.leaf(nw), forest.leaf(ne), forest.leaf(sw), forest.leaf(se)];
        futures.push(match &other_rule {
            None => Leaf::future(simd, &Life, quarters, generations),
            Some(circuit) => Leaf::future(simd, circuit, quarters, generations),
        });
    }
}
