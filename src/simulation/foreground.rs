//! The cells that differ from the background. Under a B0 rule, those may be dead cells among live ones.

use super::{Simulation, SimulationError};
use crate::{
    engine,
    format::Document,
    model::{Cells, Measurement, State},
};

impl Simulation {
    /// Like [`measure`](Self::measure), but of the dead cells if a B0 rule has brought most to life.
    pub fn measure_foreground(&mut self) -> Result<Measurement, SimulationError> {
        if self.has_live_background()? { Ok(self.foreground()?.cells.measure()) } else { self.measure() }
    }

    /// Like [`snapshot`](Self::snapshot), but it lists the dead cells if a B0 rule has brought most to life.
    pub(crate) fn foreground(&mut self) -> Result<Document, SimulationError> {
        if !self.has_live_background()? {
            return self.snapshot();
        }
        let dead = engine::gather(self.universe().rect(), |piece| Ok(self.engine().read(piece)?.inverted()))?;
        Ok(self.document_of(Cells::all_but(dead)))
    }

    fn has_live_background(&mut self) -> Result<bool, SimulationError> {
        Ok(self.rule().fills_empty_space()
            && State::of_majority(self.measure()?.population, self.universe().rect().area()) == State::ALIVE)
    }
}
