//! The pattern as the eye sees it. Under a B0 rule, that may be the dead cells among live ones.

use super::{Simulation, SimulationError};
use crate::{engine, format::Document, model::Measurement};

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
        let cells = engine::gather(self.universe().rect(), |piece| Ok(self.engine.read(piece)?.inverted()))?;
        Ok(Document { header: self.header(), about: self.start.about(), cells, lists_dead_cells: true, frame: None })
    }

    fn has_live_background(&mut self) -> Result<bool, SimulationError> {
        Ok(self.rule.fills_empty_space() && self.measure()?.population > self.universe().rect().area() / 2)
    }
}
