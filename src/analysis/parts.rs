//! Splitting a cluster into objects that do not need each other.
//!
//! Live cells belong together if they touch, or if one is born from the other. That leaves only
//! births that are prevented: where a group alone would give one, it is joined to those that
//! crowd it out. So two blocks side by side are two objects, and a pulsar's quarters are one.

use std::rc::Rc;

use foldhash::HashMap;

use super::orbit::Orbit;
use crate::{
    engine::SmallStepper,
    format::apgcode,
    model::{Point, Rect, Rule, Tile},
};

/// One object of a cluster.
pub(super) struct Part {
    pub apgcode: Rc<str>,
    /// The top-left cell of its bounding box, in the cluster's first phase.
    pub corner: Point,
}

pub(super) struct Splitter {
    rule: Rule,
    stepper: SmallStepper,
    /// The apgcodes found so far, keyed by one phase with its corner at the origin.
    codes: HashMap<Tile, Rc<str>>,
}

impl Splitter {
    pub fn new(rule: Rule) -> Self {
        Self { rule, stepper: SmallStepper::new(rule), codes: HashMap::default() }
    }

    pub fn split(&mut self, orbit: &Orbit) -> Vec<Part> {
        let mut groups = Groups::of(orbit);
        while let Some((alone, others)) = groups.prevented_birth(orbit, self.rule) {
            for other in others {
                groups.join(alone, other);
            }
        }
        let first = &orbit.phases[0];
        let mut members: Vec<_> = first.live_cells().map(|cell| (groups.at(0, cell), cell)).collect();
        members.sort_by_key(|&(group, _)| group);
        let parts = members.chunk_by(|a, b| a.0 == b.0).map(|members| {
            let mut tile = Tile::empty(members.iter().map(|&(_, cell)| Rect::from(cell)).reduce(Rect::union)?);
            members.iter().for_each(|&(_, cell)| tile.add(cell, 1));
            self.part(tile, orbit.phases.len())
        });
        let whole =
            || Part { apgcode: apgcode::encode(&orbit.phases, orbit.moves()).into(), corner: first.rect().corner() };
        parts.collect::<Option<_>>().unwrap_or_else(|| vec![whole()])
    }

    fn part(&mut self, tile: Tile, longest_period: usize) -> Option<Part> {
        let corner = tile.rect().corner();
        let shape = tile.moved(-corner.x, -corner.y);
        if !self.codes.contains_key(&shape) {
            let orbit = Orbit::of(&self.stepper, shape.clone(), longest_period)?;
            self.codes.insert(shape.clone(), apgcode::encode(&orbit.phases, orbit.moves()).into());
        }
        Some(Part { apgcode: self.codes[&shape].clone(), corner })
    }
}

/// The live cells of every phase, in groups that can be joined: a union-find.
struct Groups {
    /// A rectangle that holds every phase, with two cells to spare.
    frame: Rect,
    /// For each phase and then the first again, each cell's number, or 0 if it is dead.
    numbers: Vec<u32>,
    parents: Vec<u32>,
}

impl Groups {
    /// Joins each cell to its neighbours in its own phase and in the phase before.
    fn of(orbit: &Orbit) -> Self {
        let (period, first, Point { x: dx, y: dy }) = (orbit.phases.len(), orbit.phases[0].rect(), orbit.displacement);
        let frame = orbit.phases.iter().map(Tile::rect).fold(first.moved(dx, dy), Rect::union).grown(2);
        let mut groups = Self { frame, numbers: vec![0; frame.area() as usize * (period + 1)], parents: vec![0] };
        for phase in 0..=period {
            for (cell, first_number) in orbit.cells_at(phase as i128).zip(1..) {
                let number = if phase == period { first_number } else { groups.parents.len() as u32 };
                if phase < period {
                    groups.parents.push(number);
                }
                let index = groups.index(phase, cell);
                groups.numbers[index] = number;
                for earlier in phase.saturating_sub(1)..=phase {
                    groups
                        .around(earlier, cell)
                        .into_iter()
                        .filter(|&near| near != 0)
                        .for_each(|near| groups.join(number, near));
                }
            }
        }
        groups
    }

    fn index(&self, phase: usize, Point { x, y }: Point) -> usize {
        (phase * self.frame.height() as usize + (y - self.frame.top) as usize) * self.frame.width() as usize
            + (x - self.frame.left) as usize
    }

    fn root(&self, mut number: u32) -> u32 {
        while self.parents[number as usize] != number {
            number = self.parents[number as usize];
        }
        number
    }

    fn join(&mut self, a: u32, b: u32) {
        let root = self.root(a).min(self.root(b));
        for number in [self.root(a), self.root(b), a, b] {
            self.parents[number as usize] = root;
        }
    }

    fn at(&self, phase: usize, cell: Point) -> u32 {
        self.root(self.numbers[self.index(phase, cell)])
    }

    /// The groups of the 3×3 block about a cell.
    fn around(&self, phase: usize, cell: Point) -> [u32; 9] {
        let (corner, width) = (self.index(phase, Point { x: cell.x - 1, y: cell.y - 1 }), self.frame.width() as usize);
        std::array::from_fn(|near| self.root(self.numbers[corner + near / 3 * width + near % 3]))
    }

    /// A group that alone would give a birth, and the fewest others that prevent it.
    fn prevented_birth(&self, orbit: &Orbit, rule: Rule) -> Option<(u32, Vec<u32>)> {
        orbit.phases.iter().enumerate().find_map(|(phase, cells)| {
            cells.rect().grown(1).points().find_map(|cell| {
                let block = self.around(phase, cell);
                let near = || block.into_iter().filter(|&group| group != 0);
                let count = near().count() as u32;
                let stays_dead = block[4] == 0 && !rule.next(false, count);
                if count <= 1 || !stays_dead {
                    return None;
                }
                let is_born_of =
                    |these: [u32; 2]| rule.next(false, near().filter(|group| these.contains(group)).count() as u32);
                let alone = near().find(|&group| is_born_of([group; 2]))?;
                Some((
                    alone,
                    near().find(|&other| !is_born_of([alone, other])).map_or(near().collect(), |other| vec![other]),
                ))
            })
        })
    }
}
