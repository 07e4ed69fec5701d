//! Portable bitmaps: a bit a cell, with black for alive. The rest of a run is in comments.

use std::io::{self, BufRead, Read, Write};

use super::{About, BandWriter, Document, Fault, Header, ReadError, about::Tags, header::point};
use crate::{
    memory,
    model::{Cells, Pattern, Point, Rect, Tile, Torus, Universe, low_bits},
};

const TAGS: Tags = Tags { name: "# name: ", author: "# author: ", comment: "# comment: " };
const BAND_CELLS: u64 = 1 << 23;
const LONGEST_COMMENT: usize = 1 << 17;

struct Reader<R> {
    input: R,
    line: u64,
    /// The last byte of text, and whether a line has ended in CRLF.
    last: u8,
    crlf: bool,
    document: Document,
    corner: Option<Point>,
}

/// Whether a file starts as a bitmap does, and not just with a word such as P46.
pub(super) fn recognises(start: &[u8]) -> bool {
    let [b'P', b'1' | b'4', rest @ ..] = start else { return false };
    let is_spaced = rest.first().is_none_or(|&byte| byte.is_ascii_whitespace() || byte == b'#');
    is_spaced && rest.trim_ascii_start().first().is_none_or(|&byte| byte.is_ascii_digit() || byte == b'#')
}

/// Reads a file that starts with `P4` or `P1`.
pub(super) fn read(input: impl BufRead) -> Result<Document, ReadError> {
    let mut reader = Reader { input, line: 1, last: 0, crlf: false, document: Document::default(), corner: None };
    let binary = [reader.visible_byte()?, reader.byte()?] == *b"P4";
    let (width, height) = (reader.number()?, reader.number()?);
    // One byte of space ends the header, unless its lines end in two.
    if reader.crlf && reader.last == b'\r' && reader.input.fill_buf()?.starts_with(b"\n") {
        reader.input.consume(1);
    }
    let size = Torus::new(width, height)
        .map_err(|_| reader.fault(Fault::Malformed("a bitmap's sides are from 1 to 2^30 cells")))?;
    let rect = reader.corner.map_or(size.rect(), |Point { x, y }| Rect::new(x, y, width, height));
    if !Universe::Plane.rect().contains(rect) {
        return Err(reader.fault(Fault::TooFar));
    }
    memory::ensure(width.div_ceil(64) * 8 * height).map_err(|error| reader.fault(error.into()))?;

    let mut tiles = Vec::new();
    for band in rect.bands(BAND_CELLS) {
        let mut tile = Tile::empty(band);
        for y in band.top..band.bottom {
            let read = if binary {
                reader.binary_row(tile.row_mut(y), width)
            } else {
                reader.text_row(tile.row_mut(y), width)
            };
            match read {
                Err(ReadError::Io(error)) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    return Err(reader.fault(Fault::CutShort));
                }
                outcome => outcome?,
            }
        }
        if !tile.is_empty() {
            tiles.push(tile);
        }
    }
    Ok(Document { cells: Cells::from(Pattern::from_tiles(tiles)), ..reader.document })
}

impl<R: BufRead> Reader<R> {
    fn fault(&self, fault: Fault) -> ReadError {
        fault.at(self.line)
    }

    /// The next byte of text. A comment reads as the end of its line.
    fn byte(&mut self) -> Result<u8, ReadError> {
        let mut byte = self.input.by_ref().bytes().next().ok_or(self.fault(Fault::CutShort))??;
        if byte == b'#' {
            let mut line = vec![byte];
            let rest = self.input.by_ref().bytes().take_while(|byte| !matches!(byte, Ok(b'\r' | b'\n')));
            for byte in rest {
                let byte = byte?;
                if line.len() < LONGEST_COMMENT {
                    line.push(byte);
                }
            }
            self.read_comment(String::from_utf8_lossy(&line).trim()).map_err(|fault| self.fault(fault))?;
            byte = b'\n';
        }
        self.crlf |= (std::mem::replace(&mut self.last, byte), byte) == (b'\r', b'\n');
        self.line += u64::from(byte == b'\n');
        Ok(byte)
    }

    fn visible_byte(&mut self) -> Result<u8, ReadError> {
        loop {
            match self.byte()? {
                byte if byte.is_ascii_whitespace() => {}
                byte => return Ok(byte),
            }
        }
    }

    /// Reads a number and the one space after it.
    fn number(&mut self) -> Result<u64, ReadError> {
        let (mut number, mut byte) = (0_u64, self.visible_byte()?);
        while !byte.is_ascii_whitespace() {
            let digit = char::from(byte)
                .to_digit(10)
                .ok_or(self.fault(Fault::Malformed("a bitmap starts with its width and height")))?;
            (number, byte) = (number.saturating_mul(10).saturating_add(digit.into()), self.byte()?);
        }
        Ok(number)
    }

    fn read_comment(&mut self, line: &str) -> Result<(), Fault> {
        let Document { header, about, .. } = &mut self.document;
        match line.to_lowercase().split_once(": ") {
            Some(("# rule", rule)) => _ = header.read_rule(rule)?,
            Some(("# generation", generation)) => header.read_generation(generation)?,
            Some(("# position", corner)) => {
                self.corner = Some(point(corner).ok_or_else(|| Fault::Field(line.into()))??)
            }
            _ => _ = about.read_line(line, &TAGS) || about.read_line(line, &Tags { comment: "# ", ..TAGS }),
        }
        Ok(())
    }

    fn binary_row(&mut self, row: &mut [u64], width: u64) -> Result<(), ReadError> {
        self.input.read_exact(&mut bytemuck::cast_slice_mut(row)[..width.div_ceil(8) as usize])?;
        for (word, x) in row.iter_mut().zip((0..).step_by(64)) {
            *word = u64::from_be(*word).reverse_bits() & low_bits(width as i64 - x);
        }
        Ok(())
    }

    fn text_row(&mut self, row: &mut [u64], width: u64) -> Result<(), ReadError> {
        for x in 0..width as usize {
            match self.visible_byte()? {
                b'0' => {}
                b'1' => row[x / 64] |= 1 << (x % 64),
                byte => return Err(self.fault(Fault::Character(byte, "a bitmap has 0 for dead and 1 for alive"))),
            }
        }
        Ok(())
    }
}

pub(super) struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, header: &Header, about: &About, rect: Rect) -> io::Result<Self> {
        writeln!(out, "P4\n# rule: {}\n# generation: {}", header.rule_text(), header.generation)?;
        writeln!(out, "# position: {} {}", rect.left, rect.top)?;
        about.write(&mut out, &TAGS)?;
        writeln!(out, "{} {}", rect.width(), rect.height())?;
        Ok(Self(out))
    }
}

impl<W: Write> BandWriter for Writer<W> {
    fn write(&mut self, band: &[Tile]) -> io::Result<()> {
        let mut row = Vec::new();
        for tile in band {
            for y in tile.rect().top..tile.rect().bottom {
                row.clear();
                row.extend(tile.row(y).iter().map(|word| word.reverse_bits().to_be()));
                self.0.write_all(&bytemuck::cast_slice(&row)[..tile.rect().width().div_ceil(8) as usize])?;
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
