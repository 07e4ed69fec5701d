//! Mirek's Cellebration: a setting to a line, and run-length encoded cells after `#L`.

use std::io::BufRead;

use super::{Document, Fault, ReadError, about::Tags, lines::Lines, rle::Decoder};
use crate::model::{Cells, Torus};

pub(super) const SIGNATURE: &str = "#MCell";
const TAGS: Tags = Tags { name: "#D Name: ", author: "#D Author: ", comment: "#D " };

#[derive(Default)]
struct Reader {
    document: Document,
    decoder: Decoder,
    board: Option<Torus>,
    wraps: bool,
    has_cells: bool,
}

pub(super) fn read(mut lines: Lines<impl BufRead>) -> Result<Document, ReadError> {
    let mut reader = Reader::default();
    while lines.advance()? {
        reader.read_line(&lines.whole_text()?).map_err(|fault| fault.at(lines.number))?;
    }
    let Reader { mut document, decoder, board, wraps, has_cells } = reader;
    let pattern = if has_cells { decoder.finish() } else { Err(Fault::CutShort) };
    document.cells = Cells::from(pattern.map_err(|fault| fault.at(lines.number - 1))?.centred());
    match board {
        Some(board) if !wraps => log::warn!("the dead edges of the pattern's {board} board are left out"),
        board => document.header.torus = board,
    }
    Ok(document)
}

impl Reader {
    fn read_line(&mut self, line: &str) -> Result<(), Fault> {
        let (tag, value) = line.split_once(char::is_whitespace).map_or((line, ""), |(tag, rest)| (tag, rest.trim()));
        match tag.to_uppercase().as_str() {
            "#GAME" if !value.eq_ignore_ascii_case("Life") => return Err(Fault::Game(value.into())),
            "#RULE" => self.document.header.rule = value.parse()?,
            "#BOARD" => self.board = Some(value.parse()?),
            "#WRAP" => self.wraps = value == "1",
            "#D" => _ = self.document.about.read_line(line, &TAGS),
            "#L" => {
                self.has_cells = true;
                self.decoder.decode(&as_rle(value)?)?;
            }
            _ if line.is_empty() || line.starts_with('#') => {}
            _ => return Err(Fault::Field(line.into())),
        }
        Ok(())
    }
}

/// In the game Life, a live cell's letter is only its colour.
fn as_rle(cells: &str) -> Result<Vec<u8>, Fault> {
    let letter = |byte: u8| match byte {
        b'.' => Ok(b'b'),
        b'A'..=b'X' => Ok(b'o'),
        b'0'..=b'9' | b'$' | b' ' => Ok(byte),
        _ => Err(Fault::Character(byte, "MCell has . for dead, A for alive and $ for a new row")),
    };
    let is_prefix_of_a_colour = |pair: &[u8]| matches!(pair, [b'a'..=b'j', b'A'..=b'X', ..]);
    let bytes = cells.as_bytes();
    (0..bytes.len())
        .filter(|&index| !is_prefix_of_a_colour(&bytes[index..]))
        .map(|index| letter(bytes[index]))
        .collect()
}
