//! apgcodes, the names by which Catagolue knows still lifes, oscillators and spaceships.

use std::io::BufRead;

use super::{Document, Fault, ReadError, lines::Lines};
use crate::model::{Cells, Point, Rect, Symmetry, Tile, UnorderedPatternBuilder};

/// The pattern that a code such as `xq4_153` stands for, or `None` if the text is not shaped like one.
pub fn decode(code: &str) -> Option<Result<Document, Fault>> {
    if let Some(class) = class_named_by(code) {
        return Some(Err(Fault::Class(class)));
    }
    let (kind, number, columns) = parts(code)?;
    Some(cells(columns).and_then(|cells| {
        if kind == "xs" && cells.measure().population != number.into() {
            return Err(Fault::Malformed("the number after xs is not that of its cells"));
        }
        Ok(cells.into())
    }))
}

/// Whether a line is a code and nothing else.
pub(super) fn recognises(line: &str) -> bool {
    let is_one_word = line.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_one_word && (parts(line).is_some() || class_named_by(line).is_some())
}

/// Reads a text that has one code.
pub(super) fn read(mut lines: Lines<impl BufRead>) -> Result<Document, ReadError> {
    let mut found = None;
    while lines.advance()? {
        let line = lines.whole_text()?;
        if line.is_empty() {
            continue;
        }
        let decoded = decode(&line).unwrap_or(Err(Fault::Field(line))).map_err(|fault| fault.at(lines.number))?;
        if let Some((first, _)) = found.replace((lines.number, decoded)) {
            return Err(ReadError::SeveralPatterns([first, lines.number]));
        }
    }
    found.map(|(_, document)| document).ok_or(ReadError::NoPattern)
}

/// Splits a code such as `xq4_153` into `xq`, 4 and `153`.
fn parts(code: &str) -> Option<(&str, u64, &str)> {
    let (prefix, columns) = code.split_once('_')?;
    let (kind, number) = prefix.split_at_checked(2).filter(|(kind, _)| ["xs", "xp", "xq"].contains(kind))?;
    Some((kind, number.parse().ok()?, columns))
}

/// What Catagolue means by a code that has no cells in it.
fn class_named_by(code: &str) -> Option<&'static str> {
    let is_numbered =
        |prefix| code.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    match code.split_once('_').map(|(prefix, _)| prefix) {
        Some(_) if is_numbered("yl") => Some("patterns that grow steadily"),
        Some("ov") => Some("objects that are too large to spell out"),
        Some("zz") => Some("patterns that grow in some unusual way"),
        Some("methuselah" | "messless") => Some("soups that live long"),
        Some("megasized") => Some("soups that leave many cells"),
        None if code == "PATHOLOGICAL" => Some("objects that could not be classed"),
        _ => None,
    }
}

/// Strips are five rows high, and each character is a column of one, with its lowest bit on top.
fn cells(columns: &str) -> Result<Cells, Fault> {
    let digit = |byte: u8| {
        char::from(byte)
            .to_digit(36)
            .map(i64::from)
            .ok_or(Fault::Character(byte, "an apgcode has only digits and letters"))
    };
    let (mut cells, mut x, mut top) = (UnorderedPatternBuilder::default(), 0, 0);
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
    Ok(Cells::from(cells.finish()?.centred()))
}

/// The canonical code of an object, from all its phases, each trimmed to its bounding box.
pub(crate) fn encode(phases: &[Tile], moves: bool) -> String {
    let orientations = phases.iter().flat_map(|phase| Symmetry::all().map(|symmetry| columns(&symmetry.tile(phase))));
    let best = orientations.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default();
    match phases {
        _ if moves => format!("xq{}_{best}", phases.len()),
        [still] => format!("xs{}_{best}", still.measure().population),
        _ => format!("xp{}_{best}", phases.len()),
    }
}

fn columns(tile: &Tile) -> String {
    let digit = |value: u32| char::from_digit(value, 36).unwrap_or('0');
    let strip = |Rect { left, top, right, .. }| {
        let (mut text, mut blanks) = (String::new(), 0);
        for x in left..right {
            let column = (0..5).map(|row| u32::from(tile.get(Point { x, y: top + row })) << row).sum();
            blanks += u32::from(column == 0);
            while column != 0 && blanks > 0 {
                let run = blanks.min(39);
                match run {
                    1..=3 => text.push(['0', 'w', 'x'][run as usize - 1]),
                    _ => text.extend(['y', digit(run - 4)]),
                }
                blanks -= run;
            }
            if column != 0 {
                text.push(digit(column));
            }
        }
        text
    };
    tile.rect().pieces(tile.rect().width(), 5).map(strip).collect::<Vec<_>>().join("z")
}
