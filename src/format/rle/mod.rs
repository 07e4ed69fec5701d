//! Run-length encoded patterns, as Golly and LifeWiki write them.

mod body;
mod preamble;
mod write;

use std::io::BufRead;

pub(super) use write::Writer;

use super::{Document, Fault, ReadError, lines::Lines};
use crate::model::{Cells, Rect, Universe};

/// Reads a pattern from the present line on, in memory that follows its live cells.
pub(super) fn read(mut lines: Lines<impl BufRead>) -> Result<Document, ReadError> {
    let preamble = preamble::read(&mut lines)?;
    let first_line = lines.number;
    // Without a header, only RLE's own punctuation tells cells from words or from another format.
    let pattern = match body::read(lines.into_rest(), &preamble, first_line) {
        Ok(body) if preamble.size.is_some() && !body.punctuated && body.pattern.tiles().is_empty() => {
            return Err(Fault::CutShort.at(first_line));
        }
        Ok(body) if preamble.size.is_some() || body.punctuated && body.pattern.measure().population > 0 => body.pattern,
        Ok(_) => return Err(ReadError::NoPattern),
        Err(ReadError::Line { fault: Fault::Character(..) | Fault::CutShort, .. }) if preamble.size.is_none() => {
            return Err(ReadError::NoPattern);
        }
        Err(error) => return Err(error),
    };

    let extent = pattern.measure().bounds.unwrap_or(Rect::new(0, 0, 0, 0));
    let corner = preamble.corner.unwrap_or_else(|| match preamble.size {
        Some(size) if size.contains(extent) => Rect::centred(size.width(), size.height()).corner(),
        _ => Rect::centred(extent.width(), extent.height()).relative_to(extent).corner(),
    });
    if corner.x.saturating_add(extent.right).max(corner.y.saturating_add(extent.bottom)) > Universe::REACH {
        return Err(Fault::TooFar.at(first_line));
    }
    Ok(Document::as_golly_means_it(preamble.header, preamble.about, Cells::Tiles(pattern.moved(corner.x, corner.y))))
}
