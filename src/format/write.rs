//! Writing a whole file, from an engine or from a document.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use super::{About, Document, Format, Header, Unsuitable, macrocell};
use crate::model::{Cells, Measurement, Pattern, Rect, Tile, Universe};

/// About how many cells are in memory at a time.
const BAND_CELLS: u64 = 1 << 23;
/// With fewer cells than this to each live one, reading a whole box beats walking a tree.
const WORTH_READING_WHOLE: u128 = 1000;

/// Why a file could not be written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The bytes could not be put anywhere.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The format that was asked for will not do.
    #[error(transparent)]
    Unsuitable(#[from] Unsuitable),
}

/// Where the cells of a file come from.
pub(crate) trait Source {
    type Error: From<io::Error> + From<Unsuitable>;
    fn measure(&mut self) -> Result<Measurement, Self::Error>;
    fn read(&mut self, rect: Rect) -> Result<Tile, Self::Error>;
    fn cells(&mut self) -> Result<Cow<'_, Cells>, Self::Error>;
}

impl Source for &Cells {
    type Error = WriteError;

    fn measure(&mut self) -> Result<Measurement, WriteError> {
        Ok(Cells::measure(self))
    }

    fn read(&mut self, rect: Rect) -> Result<Tile, WriteError> {
        Ok(self.to_tile(rect))
    }

    fn cells(&mut self) -> Result<Cow<'_, Cells>, WriteError> {
        Ok(Cow::Borrowed(self))
    }
}

impl Document {
    /// Writes a file that holds as much of the document as the format has a place for.
    pub fn write(&self, out: impl Write, format: Format) -> Result<(), WriteError> {
        let Self { header, about, cells, lists_dead_cells } = self;
        let (Some(torus), Measurement { population, bounds }) = (header.torus, cells.measure()) else {
            return write(cells, out, format, header, about);
        };
        if !lists_dead_cells && bounds.is_none_or(|bounds| torus.rect().contains(bounds)) {
            return write(cells, out, format, header, about);
        }
        // A file may place its cells over the seam, or list the dead ones.
        let extent = bounds.unwrap_or(torus.rect());
        let pattern = torus.holds(extent).then(|| cells.clone().into_pattern(torus.area())).flatten();
        let pattern = pattern.ok_or(Unsuitable::Size { population, extent, instead: "a pattern on the plane" })?;
        let mut cells = Cells::from(pattern.wrapped_into(torus.rect()));
        if *lists_dead_cells {
            cells = cells.to_tile(torus.rect()).inverted().into();
        }
        write(&cells, out, format, header, about)
    }
}

pub(crate) fn write<S: Source>(
    mut source: S,
    mut out: impl Write,
    format: Format,
    header: &Header,
    about: &About,
) -> Result<(), S::Error> {
    let universe = header.torus.map_or(Universe::Plane, Universe::Torus);
    let inverted = format.is_gollys() && header.golly_lists_dead_cells();
    let listed = |cells: Tile| if inverted { cells.inverted() } else { cells };
    let Measurement { population, bounds } = source.measure()?;
    let extent = match universe {
        Universe::Torus(torus) if inverted || format == Format::Pbm => torus.rect(),
        // A picture cannot be of no cells at all.
        _ => bounds.unwrap_or(Rect::new(0, 0, format.is_picture().into(), format.is_picture().into())),
    };
    format.check_rule(header.rule)?;
    format.check_size(universe, population, extent)?;

    if let Some(mut writer) = format.band_writer(&mut out, header, about, extent)? {
        if universe != Universe::Plane || format.is_picture() || extent.area() / WORTH_READING_WHOLE < population {
            for band in extent.bands(BAND_CELLS) {
                writer.write(&[listed(source.read(band)?)])?;
            }
        } else {
            source.cells()?.to_tree().for_each_band(|band| writer.write(band))?;
        }
        return Ok(writer.finish()?);
    }

    let cells = if inverted {
        let bands = extent.bands(BAND_CELLS).map(|band| source.read(band).map(listed));
        Cow::Owned(Pattern::from_tiles(bands.collect::<Result<_, _>>()?).into())
    } else {
        source.cells()?
    };
    Ok(macrocell::write(out, header, about, &cells.to_tree())?)
}
