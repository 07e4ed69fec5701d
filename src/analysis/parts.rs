//! Splitting a cluster into objects that do not need each other.
//!
//! Live cells belong together if they touch, or if one is born from the other. That leaves only
//! births that are prevented: where a group alone would give one, it is joined to those that
//! crowd it out. So two blocks side by side are two objects, and a pulsar's quarters are one.

use foldhash::HashMap;

use super::cluster::Orbit;
use crate::{
    engine::SmallStepper,
    format::apgcode,
    model::{Point, Rect, Rule, Tile},
};

/// One object of a cluster.
pub(super) struct Part {
    pub apgcode: String,
    /// Of its bounding box, in the cluster's first phase.
    pub corner: Point,
}

/// The cells of every phase, in groups that can be joined.
struct Groups {
    /// For each phase, and the first again, each live cell's number.
    numbers: Vec<HashMap<Point, usize>>,
    leaders: Vec<usize>,
}

impl Groups {
    fn leader(&self, mut number: usize) -> usize {
        while self.leaders[number] != number {
            number = self.leaders[number];
        }
        number
    }

    fn join(&mut self, a: usize, b: usize) {
        let leader = self.leader(a).min(self.leader(b));
        for number in [self.leader(a), self.leader(b), a, b] {
            self.leaders[number] = leader;
        }
    }

    /// The groups of the live cells in the 3×3 block about a cell, one for each.
    fn around(&self, phase: usize, cell: Point) -> Vec<usize> {
        Rect::from(cell)
            .grown(1)
            .points()
            .filter_map(|near| self.numbers[phase].get(&near))
            .map(|&number| self.leader(number))
            .collect()
    }
}

pub(super) fn of(orbit: &Orbit, rule: Rule) -> Vec<Part> {
    let period = orbit.phases.len();
    let mut groups = Groups { numbers: Vec::new(), leaders: Vec::new() };
    for phase in &orbit.phases {
        groups.numbers.push(phase.live_cells().zip(groups.leaders.len()..).collect());
        groups
            .leaders
            .extend(groups.leaders.len()..groups.leaders.len() + groups.numbers[groups.numbers.len() - 1].len());
    }
    groups.numbers.push(orbit.cells_at(period as i128).zip(0..).collect());

    for phase in 0..period {
        for later in [phase, phase + 1] {
            for cell in orbit.cells_at(later as i128) {
                let number = groups.numbers[later][&cell];
                groups.around(phase, cell).into_iter().for_each(|near| groups.join(number, near));
            }
        }
    }
    while let Some((alone, others)) = prevented_birth(&groups, orbit, rule) {
        others.into_iter().for_each(|other| groups.join(alone, other));
    }

    let first = &orbit.phases[0];
    let mut leaders: Vec<_> = first.live_cells().map(|cell| groups.leader(groups.numbers[0][&cell])).collect();
    leaders.sort_unstable();
    leaders.dedup();
    let stepper = SmallStepper::new(rule);
    let part = |leader| {
        let is_its = |cell| groups.numbers[0].get(&cell).is_some_and(|&number| groups.leader(number) == leader);
        Orbit::of(&stepper, Tile::from_cells(first.rect(), is_its).trimmed()?, period).map(|orbit| Part::of(&orbit))
    };
    leaders.into_iter().map(part).collect::<Option<_>>().unwrap_or_else(|| vec![Part::of(orbit)])
}

impl Part {
    fn of(orbit: &Orbit) -> Self {
        Self { apgcode: apgcode::encode(&orbit.phases, orbit.moves()), corner: orbit.phases[0].rect().corner() }
    }
}

/// A group that alone would give a birth, and the fewest others that prevent it.
fn prevented_birth(groups: &Groups, orbit: &Orbit, rule: Rule) -> Option<(usize, Vec<usize>)> {
    orbit.phases.iter().enumerate().find_map(|(phase, cells)| {
        cells.rect().grown(1).points().filter(|&cell| !cells.get(cell)).find_map(|cell| {
            let near = groups.around(phase, cell);
            let is_born_of =
                |these: &[usize]| rule.next(false, near.iter().filter(|group| these.contains(group)).count() as u32);
            let alone = *near.iter().find(|&&group| is_born_of(&[group]) && !is_born_of(&near))?;
            let enough = near.iter().find(|&&other| !is_born_of(&[alone, other]));
            Some((alone, enough.map_or(near.clone(), |&other| vec![other])))
        })
    })
}
