//! Some cells as text for the clipboard.

use super::{Document, Format, Header, Unsuitable, WriteError};
use crate::model::{Cells, Rule, State};

/// The most cells of a bounding box whose dead cells are listed one by one.
const MOST_INVERTED: u128 = 1 << 31;

/// RLE for cells that have been taken out of a universe, with their rule and no position. Here or
/// in Golly, pasting it gives the same cells within their bounding box.
pub fn excerpt(cells: Cells, rule: Rule) -> Result<String, WriteError> {
    let (header, measurement) = (Header { rule, ..Header::default() }, cells.measure());
    let mut document = Document { header, ..cells.into() };
    if header.golly_lists_dead_cells() && document.cells.lists_live_cells() {
        document.frame = measurement.bounds;
        document.cells = match measurement.bounds {
            Some(extent) if extent.area() > MOST_INVERTED => {
                return Err(Unsuitable::Size { population: measurement.population, extent, instead: "a file" }.into());
            }
            Some(extent) => document.cells.within(extent, State::ALIVE),
            None => Cells::all_but(Cells::default()),
        };
    }
    let mut rle = Vec::new();
    document.write(&mut rle, Format::Rle)?;
    Ok(String::from_utf8_lossy(&rle).split_inclusive('\n').filter(|line| !line.starts_with("#CXRLE")).collect())
}
