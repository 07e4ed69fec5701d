//! David Bell's dblife: a picture in `.` and `O`, in which a count may stand before either.

use std::io::BufRead;

use super::{Document, Fault, ReadError, comments::Comments, lines::Lines, rle::Decoder};
use crate::model::Cells;

pub(super) fn recognises(line: &str) -> bool {
    (line.contains('O') || line.contains('o') && line.contains('.')) && as_rle(line).is_ok()
}

pub(super) fn read(mut lines: Lines<impl BufRead>) -> Result<Document, ReadError> {
    let (mut comments, mut decoder) = (Comments::default(), Decoder::default());
    while lines.advance()? {
        let line = lines.whole_text()?;
        if line.starts_with(['!', '#']) {
            comments.read(&line, lines.number)?;
        } else {
            as_rle(&line).and_then(|row| decoder.decode(&row)).map_err(|fault| fault.at(lines.number))?;
        }
    }
    let pattern = decoder.finish().map_err(|fault| fault.at(lines.number - 1))?;
    let (header, about) = comments.finish()?;
    Ok(Document { header, about, ..Cells::from(pattern.centred()).into() })
}

fn as_rle(row: &str) -> Result<Vec<u8>, Fault> {
    // A stray digit is more likely a slip for a cell.
    let has_a_bad_count = row.split(['.', 'O', 'o']).any(|count| count.starts_with('0'));
    if has_a_bad_count || row.ends_with(|c: char| c.is_ascii_digit()) {
        return Err(Fault::Malformed("a count must be 1 or more, and stand before . or O"));
    }
    let letter = |byte: u8| match byte {
        b'.' => Ok(b'b'),
        b'O' | b'o' => Ok(b'o'),
        b'0'..=b'9' => Ok(byte),
        _ => Err(Fault::Character(byte, "dblife has . for dead and O for alive")),
    };
    row.bytes().map(letter).chain([Ok(b'$')]).collect()
}
