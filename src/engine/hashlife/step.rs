//! Working out a square's future.
//!
//! The textbook recursion takes one node at a time, and waits for memory at every look-up. This one
//! takes a *batch* of nodes of one level through each stage together, so that their look-ups
//! overlap. Its stack is data, so it can stop at a deadline or for the collector, and carry on.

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
pub(super) enum Pace {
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
    pace: Pace,
    stage: Stage,
    batch: Vec<Id>,
    parts: Vec<Id>,
    /// The pace of the parts, those of them whose futures are not known, and how many of those
    /// have been handed down.
    parts_pace: Pace,
    unknown: Vec<Id>,
    handed: usize,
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
    /// It has done its share of work.
    Yielded,
}

pub(super) struct Stepper {
    rule: Rule,
    simd: Level,
    batch_size: usize,
    /// The length of the latest step, and a number that changes whenever that does.
    generations: u128,
    epoch: u32,
    /// The first `depth` are in use. The others keep their memory.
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
                let parts = ((frame.handed - inner_batch) as f64 + inner * inner_batch as f64)
                    / frame.unknown.len().max(1) as f64;
                let share = match (frame.stage, self.paces(frame.level, frame.pace)) {
                    (Stage::Fresh, _) => 0.0,
                    (Stage::Nine, (_, None)) => parts,
                    (Stage::Nine, _) => parts / 2.0,
                    (Stage::Four, _) => (1.0 + parts) / 2.0,
                };
                (share, frame.batch.len())
            })
            .0
    }

    /// Starts to advance a node that is not empty, by less than its full pace.
    pub fn begin(&mut self, forest: &mut Forest, node: Id, level: u32, generations: u128) {
        if std::mem::replace(&mut self.generations, generations) != generations {
            self.epoch = self.epoch.wrapping_add(1);
            if self.epoch == 0 {
                self.forget_futures(forest);
            }
        }
        self.push(level, Pace::Partial).push(node);
    }

    /// Gives up the step in progress. What it has worked out stays known.
    pub fn abandon(&mut self, forest: &mut Forest) {
        for frame in &self.frames[..std::mem::take(&mut self.depth)] {
            for &id in &frame.unknown {
                let future = &mut forest.node_mut(id).futures[frame.parts_pace as usize];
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
            if frame.handed < frame.unknown.len() {
                self.hand_down();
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
    fn push(&mut self, level: u32, pace: Pace) -> &mut Vec<Id> {
        if self.depth == self.frames.len() {
            let (batch, parts, unknown) = Default::default();
            self.frames.push(Frame {
                level,
                pace,
                stage: Stage::Fresh,
                batch,
                parts,
                parts_pace: pace,
                unknown,
                handed: 0,
            });
        }
        let frame = &mut self.frames[self.depth];
        self.depth += 1;
        (frame.level, frame.pace, frame.stage, frame.handed) = (level, pace, Stage::Fresh, 0);
        [&mut frame.batch, &mut frame.parts, &mut frame.unknown].into_iter().for_each(Vec::clear);
        &mut frame.batch
    }

    fn hand_down(&mut self) {
        let Frame { level, parts_pace, .. } = self.frames[self.depth - 1];
        self.push(level - 1, parts_pace);
        let [.., parent, child] = &mut self.frames[..self.depth] else { return };
        child.batch.extend(parent.unknown[parent.handed..].iter().take(self.batch_size));
        parent.handed += child.batch.len();
    }

    /// The generations that a partial pace comes to at a level.
    fn remainder(&self, level: u32) -> u128 {
        self.generations & !u128::MAX.unbounded_shl(level - 2)
    }

    /// The paces of a node's nine parts and of its four, which may have nothing left to do.
    fn paces(&self, level: u32, pace: Pace) -> (Pace, Option<Pace>) {
        if pace == Pace::Full {
            return (Pace::Full, Some(Pace::Full));
        }
        let rest = self.remainder(level - 1);
        if rest == self.remainder(level) {
            (Pace::Partial, None)
        } else {
            (Pace::Full, (rest > 0).then_some(Pace::Partial))
        }
    }

    fn run_circuit(&mut self, forest: &mut Forest) {
        let frame = &self.frames[self.depth - 1];
        let generations =
            if frame.pace == Pace::Full { 1 << (BASE_LEVEL - 2) } else { self.remainder(BASE_LEVEL) as u32 };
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
        let Frame { level, pace, .. } = *frame;
        self.await_parts(forest, Stage::Nine, self.paces(level, pace).0);
    }

    fn regroup(&mut self, forest: &mut Forest) {
        let Frame { level, pace, parts_pace, ref parts, .. } = self.frames[self.depth - 1];
        self.quads.clear();
        for nine in parts.as_chunks::<9>().0 {
            let [a, b, c, d, e, f, g, h, i] = futures(forest, nine, parts_pace);
            self.quads.extend([[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]);
        }
        let second = self.paces(level, pace).1;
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
        self.quads.extend(frame.parts.as_chunks().0.iter().map(|four| futures(forest, four, frame.parts_pace)));
        self.ids.clear();
        forest.intern_all(&self.quads, &mut self.ids);
        self.finish(forest);
    }

    /// Lists, once each, the parts whose futures must be worked out.
    fn await_parts(&mut self, forest: &mut Forest, stage: Stage, pace: Pace) {
        let frame = &mut self.frames[self.depth - 1];
        (frame.stage, frame.parts_pace, frame.handed) = (stage, pace, 0);
        frame.unknown.clear();
        for &id in &frame.parts {
            let node = forest.node_mut(id);
            if pace == Pace::Partial && node.epoch != self.epoch && id != EMPTY {
                (node.futures[pace as usize], node.epoch) = (UNKNOWN, self.epoch);
            }
            if node.futures[pace as usize] == UNKNOWN {
                node.futures[pace as usize] = PENDING;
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
            node.futures[frame.pace as usize] = future;
            if frame.pace == Pace::Partial {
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
fn futures<const N: usize>(forest: &Forest, nodes: &[Id; N], pace: Pace) -> [Id; N] {
    let mut futures = *nodes;
    for id in &mut futures {
        *id = forest.node(*id).futures[pace as usize];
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
