//! Setting up a part of a universe, or all of it, to be identified while the run goes on.

use super::identify::trial_setup;
use crate::{
    engine::EngineError,
    format::Document,
    model::{Cells, Rect, Rule, State, Torus, Universe},
    simulation::{Setup, SimulationError},
};

const MOST_CELLS: u128 = 1_000_000;
/// On a torus up to this size, the whole pattern is judged where it is. Anything else is judged alone.
const SMALL_TORUS: u128 = 1 << 20;
/// The space round a pattern that is judged alone under a B0 rule.
const B0_ROOM: i64 = 128;

/// Why some cells are not worth trying to identify.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unidentifiable {
    /// No cell differs from the background.
    #[error("there are no live cells to identify")]
    Empty,
    /// They would take too long.
    #[error("that is too large to identify here; select a part")]
    TooLarge,
    /// They cannot be run.
    #[error(transparent)]
    Simulation(#[from] SimulationError),
}

/// The cells to identify.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    /// The universe that the cells are in.
    pub universe: Universe,
    /// Their rule.
    pub rule: Rule,
    /// The selected rectangle, or `None` for the whole universe.
    pub part: Option<Rect>,
}

impl Selection {
    /// The cells that must be read. Under a B0 rule, a rim round the part shows whether the space
    /// there is alive.
    pub fn rect(self) -> Rect {
        match self.part {
            Some(part) if self.rule.fills_empty_space() && self.universe.holds(part.grown(1)) => part.grown(1),
            Some(part) => part,
            None => self.universe.rect(),
        }
    }

    /// A small simulation for [`identify`](super::identify()), from the live cells of [that rectangle](Self::rect).
    pub fn setup(self, document: Document) -> Result<Setup, Unidentifiable> {
        if !document.cells.has_two_states() {
            return Err(SimulationError::from(EngineError::TooManyStates).into());
        }
        let mut cells = self.foreground(document.cells);
        match cells.measure().population {
            0 => return Err(Unidentifiable::Empty),
            1..=MOST_CELLS => {}
            _ => return Err(Unidentifiable::TooLarge),
        }
        if self.part.is_none() {
            cells = self.universe.made_whole(cells);
        }
        let universe = self.universe_for(&cells).ok_or(Unidentifiable::TooLarge)?;
        Ok(trial_setup(Document { cells, ..document }, universe)?)
    }

    /// The cells that differ from the space round them.
    fn foreground(self, live: Cells) -> Cells {
        if !self.rule.fills_empty_space() {
            return live;
        }
        let (rect, population) = (self.rect(), live.measure().population);
        let inside = self.part.unwrap_or(rect);
        let background = if inside == rect {
            State::of_majority(population, rect.area())
        } else {
            State::of_majority(population - live.population_in(inside), rect.area() - inside.area())
        };
        live.within(inside, background)
    }

    fn universe_for(self, cells: &Cells) -> Option<Universe> {
        if self.part.is_none() && self.universe.rect().area() <= SMALL_TORUS {
            return Some(self.universe);
        }
        if !self.rule.fills_empty_space() {
            return Some(Universe::Plane);
        }
        // A B0 rule cannot run on the plane, so a small torus stands in for it.
        let room = cells.measure().bounds?.grown(B0_ROOM);
        Torus::new(room.width(), room.height()).ok().filter(|_| room.area() <= SMALL_TORUS).map(Universe::from)
    }
}
