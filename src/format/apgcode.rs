//! apgcodes, the names by which Catagolue knows still lifes, oscillators and spaceships.

use super::{Document, Fault};
use crate::model::{Cells, Point, Scatter};

/// The pattern that a code such as `xq4_153` stands for, or `None` if the text is not shaped like one.
pub fn decode(code: &str) -> Option<Result<Document, Fault>> {
    let (kind, columns) = code.split_once('_')?;
    let number = kind.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?.parse::<u64>().ok()?;
    Some(cells(columns).and_then(|cells| {
        if kind.starts_with("xs") && cells.measure().population != number.into() {
            return Err(Fault::Malformed("the number after xs is not that of its cells"));
        }
        Ok(cells.into())
    }))
}

/// Strips are five rows high, and each character is a column of one, with its lowest bit on top.
fn cells(columns: &str) -> Result<Cells, Fault> {
    let digit = |byte: u8| {
        char::from(byte)
            .to_digit(36)
            .map(i64::from)
            .ok_or(Fault::Character(byte, "an apgcode has only digits and letters"))
    };
    let (mut cells, mut x, mut top) = (Scatter::default(), 0, 0);
    let mut bytes = columns.bytes().map(|byte| byte.to_ascii_lowercase());
    while let Some(byte) = bytes.next() {
        match byte {
            b'w' => x += 2,
            b'x' => x += 3,
            b'y' => x += 4 + digit(bytes.next().ok_or(Fault::CutShort)?)?,
            b'z' => (x, top) = (0, top + 5),
            _ => {
                let column = digit(byte)?;
                (0..5).try_for_each(|row| cells.add(Point { x, y: top + row }, column as u64 >> row & 1))?;
                x += 1;
            }
        }
    }
    Ok(Cells::Tiles(cells.finish()?.centred()))
}
