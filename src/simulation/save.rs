//! Getting a simulation's state out.

use std::io::Write;

use super::{Simulation, SimulationError, Start};
use crate::{
    engine::EngineError,
    format::{About, Document, Format, Header, macrocell},
    model::{Cells, Measurement, Pattern, Rect, Tile, Universe},
};

/// About how many cells are in memory at a time.
const BAND_CELLS: u64 = 1 << 23;
/// With fewer cells than this to each live one, reading a whole box beats walking a tree.
const WORTH_READING_WHOLE: u128 = 1000;

impl Simulation {
    fn header(&self) -> Header {
        Header { rule: self.rule, torus: self.universe().torus(), generation: self.generation }
    }

    fn about(&self) -> About {
        match &self.start {
            Start::Document(document) => document.about.clone(),
            Start::Soup(_) => About::default(),
        }
    }

    /// A copy of the present state.
    pub fn snapshot(&mut self) -> Result<Document, SimulationError> {
        Ok(Document { header: self.header(), about: self.about(), ..self.engine.snapshot()?.into() })
    }

    /// Writes a file that holds as much of this run as the format has a place for.
    pub fn save(&mut self, mut out: impl Write, format: Format) -> Result<(), SimulationError> {
        let (header, about, universe) = (self.header(), self.about(), self.universe());
        let inverted = format.is_gollys() && header.golly_lists_dead_cells();
        let Measurement { population, bounds } = self.measure()?;
        let extent = match universe {
            Universe::Torus(torus) if inverted || format == Format::Pbm => torus.rect(),
            // A picture cannot be of no cells at all.
            _ => bounds.unwrap_or(Rect::new(0, 0, format.is_picture().into(), format.is_picture().into())),
        };
        format.check_rule(self.rule)?;
        format.check_size(universe, population, extent)?;

        if let Some(mut writer) = format.band_writer(&mut out, &header, &about, extent)? {
            let area = u128::from(extent.width()) * u128::from(extent.height());
            if universe != Universe::Plane || format.is_picture() || area / WORTH_READING_WHOLE < population {
                for band in extent.bands(BAND_CELLS) {
                    writer.write(&[self.listed(band, inverted)?])?;
                }
            } else {
                self.engine.snapshot()?.to_tree().for_each_band(|band| writer.write(band))?;
            }
            return Ok(writer.finish()?);
        }

        let cells = if inverted {
            let bands = extent.bands(BAND_CELLS).map(|band| self.listed(band, inverted));
            Cells::Tiles(Pattern::from_tiles(bands.collect::<Result<_, _>>()?))
        } else {
            self.engine.snapshot()?
        };
        Ok(macrocell::write(out, &header, &about, &cells.to_tree())?)
    }

    fn listed(&mut self, rect: Rect, inverted: bool) -> Result<Tile, EngineError> {
        self.engine.read(rect).map(|cells| if inverted { cells.inverted() } else { cells })
    }
}
