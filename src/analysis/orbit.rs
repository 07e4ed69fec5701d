//! The phases of a small group of cells, alone on the plane.

use crate::{
    engine::SmallStepper,
    model::{Point, Rect, Tile},
};

/// A cluster that grows by more than this many cells across is taken not to repeat.
const MOST_GROWTH: u64 = 64;

/// The generations from a trimmed tile up to its first repeat, and how far that has moved.
pub(super) struct Orbit {
    pub phases: Vec<Tile>,
    pub displacement: Point,
}

impl Orbit {
    pub fn of(stepper: &SmallStepper, first: Tile, longest_period: usize) -> Option<Self> {
        let (first_rect, mut phases) = (first.rect(), vec![first]);
        let is_alike = |a: &Tile, b: &Tile| a.rect().width() == b.rect().width() && a.words() == b.words();
        while phases.len() <= longest_period {
            let next = stepper.next(&phases[phases.len() - 1])?;
            let rect = next.rect();
            if is_alike(&next, &phases[0]) {
                return Some(Self { phases, displacement: rect.relative_to(first_rect).corner() });
            }
            // The first generation may not be in the cycle, so compare with a later one too (Brent's method).
            let has_grown =
                rect.width() > first_rect.width() + MOST_GROWTH || rect.height() > first_rect.height() + MOST_GROWTH;
            if has_grown || is_alike(&next, &phases[(phases.len() + 1).next_power_of_two() / 2 - 1]) {
                return None;
            }
            phases.push(next);
        }
        None
    }

    pub fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub fn moves(&self) -> bool {
        self.displacement != Point::default()
    }

    /// Its cells so many generations after the first phase, or before it.
    pub fn cells_at(&self, generations: i128) -> impl Iterator<Item = Point> {
        let (periods, phase) =
            (generations.div_euclid(self.period().into()) as i64, generations.rem_euclid(self.period().into()));
        let Point { x: dx, y: dy } = self.displacement;
        self.phases[phase as usize]
            .live_cells()
            .map(move |Point { x, y }| Point { x: x + periods * dx, y: y + periods * dy })
    }

    /// Every cell that it ever covers, in a frame that moves with it.
    pub fn envelope(&self) -> Tile {
        let (period, Point { x: dx, y: dy }) = (self.period(), self.displacement);
        let roundings = |distance: i64| [distance.div_euclid(period), (distance + period - 1).div_euclid(period)];
        let held_still = self.phases.iter().zip(0..).flat_map(|(phase, time)| {
            let (across, down) = (roundings(-dx * time), roundings(-dy * time));
            across.into_iter().flat_map(move |x| down.map(|y| phase.clone().moved(x, y)))
        });
        let held_still: Vec<_> = held_still.collect();
        let mut envelope = Tile::empty(held_still.iter().map(Tile::rect).fold(self.phases[0].rect(), Rect::union));
        held_still.iter().for_each(|phase| envelope.overlay(phase));
        envelope
    }
}
