//! Getting a simulation's state out.

use std::{borrow::Cow, io::Write};

use super::{Simulation, SimulationError};
use crate::{
    format::{self, CellsToWrite, Document, Format, Header},
    model::{Cells, Measurement, Rect, Tile},
};

impl Simulation {
    fn header(&self) -> Header {
        Header { rule: self.rule(), torus: self.universe().torus(), generation: self.generation() }
    }

    /// Cells that have been read from it as it stands, with all else that a file would say.
    pub fn document_of(&self, cells: Cells) -> Document {
        Document { header: self.header(), about: self.start().about(), ..cells.into() }
    }

    /// A copy of the present state.
    pub fn snapshot(&mut self) -> Result<Document, SimulationError> {
        let whole = self.universe().rect();
        let cells = self.engine().snapshot(whole)?;
        Ok(self.document_of(cells))
    }

    /// Writes a file that holds as much of this run as the format has a place for.
    ///
    /// ```
    /// use toruslife::{Format, Simulation};
    ///
    /// let mut life = Simulation::of(toruslife::load("blinker")?)?;
    /// life.run(1)?;
    /// let mut rle = Vec::new();
    /// life.save(&mut rle, Format::Rle)?;
    /// assert!(rle.ends_with(b"o$o$o!\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&mut self, out: impl Write, format: Format) -> Result<(), SimulationError> {
        let (header, about) = (self.header(), self.start().about());
        format::write(self, out, format, &header, &about)
    }
}

impl CellsToWrite for &mut Simulation {
    type Error = SimulationError;

    fn measure(&mut self) -> Result<Measurement, SimulationError> {
        Simulation::measure(self)
    }

    fn read(&mut self, rect: Rect) -> Result<Tile, SimulationError> {
        Ok(self.engine().read(rect)?)
    }

    fn cells(&mut self) -> Result<Cow<'_, Cells>, SimulationError> {
        Ok(Cow::Owned(self.snapshot()?.cells))
    }
}
