//! Writing a whole file, from an engine or from a document.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use super::{About, Document, Format, Header, Unsuitable, macrocell};
use crate::model::{Cells, Measurement, Pattern, Rect, State, Tile, Universe};

/// About how many cells are in memory at a time.
const BAND_CELLS: u64 = 1 << 23;
/// With fewer cells than this to each live one, reading a whole box beats walking a tree.
const WORTH_READING_WHOLE: u128 = 1000;

/// Why a file could not be written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// Writing the output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The format that was asked for will not do.
    #[error(transparent)]
    Unsuitable(#[from] Unsuitable),
}

/// The cells that go into a file. On a torus, they are the live ones.
pub(crate) trait CellsToWrite {
    type Error: From<io::Error> + From<Unsuitable>;
    fn measure(&mut self) -> Result<Measurement, Self::Error>;
    fn read(&mut self, rect: Rect) -> Result<Tile, Self::Error>;
    fn cells(&mut self) -> Result<Cow<'_, Cells>, Self::Error>;
}

/// Cells, and a rectangle round them that a file should have in place of their bounding box.
struct Framed<'a>(&'a Cells, Option<Rect>);

impl CellsToWrite for Framed<'_> {
    type Error = WriteError;

    fn measure(&mut self) -> Result<Measurement, WriteError> {
        let Measurement { population, bounds } = self.0.measure();
        Ok(Measurement { population, bounds: bounds.into_iter().chain(self.1).reduce(Rect::union) })
    }

    fn read(&mut self, rect: Rect) -> Result<Tile, WriteError> {
        Ok(self.0.to_tile(rect))
    }

    fn cells(&mut self) -> Result<Cow<'_, Cells>, WriteError> {
        Ok(Cow::Borrowed(self.0))
    }
}

impl Document {
    /// Writes a file that holds as much of the document as the format has a place for.
    pub fn write(&self, out: impl Write, format: Format) -> Result<(), WriteError> {
        let Self { header, about, cells, frame } = self;
        format.check_rule(header.rule)?;
        if !cells.has_two_states() {
            return Err(Unsuitable::States.into());
        }
        let (universe, has_live_background) = (header.universe(), cells.background() == State::ALIVE);
        if !universe.is_bounded() {
            if has_live_background != format.lists_dead_cells(header) {
                return Err(Unsuitable::Background(header.rule).into());
            }
            return write(Framed(cells, frame.filter(|_| has_live_background)), out, format, header, about);
        }
        let (whole, Measurement { population, bounds }) = (universe.rect(), cells.measure());
        if !has_live_background && bounds.is_none_or(|bounds| whole.contains(bounds)) {
            return write(Framed(cells, None), out, format, header, about);
        }
        // A file may place its cells over the seam, or list the dead ones.
        let extent = bounds.unwrap_or(whole);
        let wrapped = if universe.holds(extent) { cells.wrapped_into(whole) } else { None };
        let wrapped = wrapped.ok_or(Unsuitable::Size { population, extent, instead: "a pattern on the plane" })?;
        let live = if has_live_background { wrapped.within(whole, State::DEAD) } else { wrapped };
        write(Framed(&live, None), out, format, header, about)
    }
}

pub(crate) fn write<S: CellsToWrite>(
    mut source: S,
    out: impl Write,
    format: Format,
    header: &Header,
    about: &About,
) -> Result<(), S::Error> {
    format.check_rule(header.rule)?;
    let measurement @ Measurement { population, bounds } = source.measure()?;
    let universe = header.universe();
    // A file that cannot name its torus must have what lies over a seam in one piece.
    let must_be_made_whole = !format.holds_a_run() && bounds.is_some_and(|bounds| universe.may_split(bounds));
    let has_too_many_cells = format.check_size(universe, population, Rect::centred(1, 1)).is_err();
    if !must_be_made_whole || has_too_many_cells {
        return write_in_place(source, measurement, out, format, header, about);
    }
    let document = Document { header: *header, ..source.cells()?.into_owned().into() }.moved_to(Universe::Plane);
    let (cells, measurement) = (Framed(&document.cells, None), document.cells.measure());
    write_in_place(cells, measurement, out, format, header, about).map_err(|error| match error {
        WriteError::Io(error) => error.into(),
        WriteError::Unsuitable(refusal) => refusal.into(),
    })
}

fn write_in_place<S: CellsToWrite>(
    mut source: S,
    Measurement { population, bounds }: Measurement,
    mut out: impl Write,
    format: Format,
    header: &Header,
    about: &About,
) -> Result<(), S::Error> {
    let universe = header.universe();
    let inverted = universe.is_bounded() && format.lists_dead_cells(header);
    let listed = |cells: Tile| if inverted { cells.inverted() } else { cells };
    let covers_whole_torus = inverted || universe.is_bounded() && format == Format::Pbm;
    let extent = if covers_whole_torus {
        universe.rect()
    } else {
        // A picture cannot be of no cells at all.
        bounds.unwrap_or(Rect::new(0, 0, format.is_picture().into(), format.is_picture().into()))
    };
    format.check_size(universe, population, extent)?;

    if let Some(mut writer) = format.band_writer(&mut out, header, about, extent)? {
        let is_dense = extent.area() / WORTH_READING_WHOLE < population;
        if universe.is_bounded() || format.is_picture() || is_dense {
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
