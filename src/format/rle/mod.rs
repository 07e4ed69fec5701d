//! Run-length encoded patterns, as Golly and LifeWiki write them.

mod body;
mod preamble;
mod write;

use std::io::BufRead;

use self::{body::Body, preamble::Preamble};
pub(super) use self::{
    body::{Decoder, is_cells},
    preamble::{find_header, is_header},
    write::Writer,
};
use super::{Document, Fault, ReadError, comments::Comments, lines::Lines};
use crate::model::{Cells, Rect, Universe};

/// Reads a pattern, in memory that follows its live cells.
pub(super) fn read(mut lines: Lines<impl BufRead>) -> Result<Document, ReadError> {
    let mut preamble = preamble::read(&mut lines)?;
    let (first_line, states) = (lines.number, preamble.comments.states()?);
    let has_header = preamble.size.is_some();
    // Without a header, only RLE's own punctuation tells cells from words.
    let is_surely_cells = |body: &Body| (body.is_closed || body.rows > 1) && body.pattern.measure().population > 0;
    let body = match body::read(lines.into_rest(), preamble.comments.header.torus, states, first_line) {
        Ok(body) if has_header || is_surely_cells(&body) => body,
        Ok(_) if preamble.comments.is_extended => return Err(Fault::CutShort.at(first_line)),
        Ok(_) => return Err(ReadError::NoPattern),
        Err(error) => return Err(error),
    };
    let extent = body.pattern.measure().bounds.unwrap_or(Rect::new(0, 0, 0, 0));
    check_end(&preamble, &body, extent).map_err(|fault| fault.at(body.last_line))?;

    let Preamble { comments: Comments { header, about, corner, .. }, size } = preamble;
    let frame = size.filter(|size| size.contains(extent)).unwrap_or(extent);
    let corner = corner.unwrap_or(Rect::centred(frame.width(), frame.height()).relative_to(frame).corner());
    if corner.x.saturating_add(extent.right).max(corner.y.saturating_add(extent.bottom)) > Universe::REACH {
        return Err(Fault::TooFar.at(first_line));
    }
    let is_in_reach =
        corner.x.saturating_add(frame.right).max(corner.y.saturating_add(frame.bottom)) <= Universe::REACH;
    let frame = is_in_reach.then(|| frame.moved(corner.x, corner.y));
    let cells = Cells::from(body.pattern.moved(corner.x, corner.y));
    Ok(Document { frame, ..Document::from_listed_cells(header, about, cells) })
}

/// A wrong size is forgiven, and so is a missing `!`. Two such faults mean that cells have been lost,
/// or that words have been taken for cells.
fn check_end(preamble: &Preamble, body: &Body, extent: Rect) -> Result<(), Fault> {
    const RUNS_INTO_TEXT: Fault = Fault::Malformed("the cells seem to run into other text; end them with !");
    let size = preamble.size.filter(|size| size.area() > 0);
    let overflows = size.is_some_and(|size| !size.contains(extent));
    if body.is_closed {
        return if overflows && body.has_other_letters { Err(RUNS_INTO_TEXT) } else { Ok(()) };
    }
    let stops_short = size.is_some_and(|size| body.rows < size.height());
    let is_empty = body.rows == 1 && extent.area() == 0;
    if preamble.comments.is_extended || stops_short || is_empty {
        return Err(Fault::Unclosed);
    }
    if overflows || body.has_other_letters { Err(RUNS_INTO_TEXT) } else { Ok(()) }
}
