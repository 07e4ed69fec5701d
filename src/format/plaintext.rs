//! LifeWiki's plaintext: a picture in `.` and `O`, with comments after `!`.

use std::io::{self, BufRead, Write};

use super::{About, BandWriter, Document, Fault, ReadError, about::Tags, lines::Lines};
use crate::model::{Cells, PatternBuilder, Point, Rect, Tile};

const TAGS: Tags = Tags { name: "!Name: ", author: "!Author: ", comment: "!" };

/// Whether a file that starts with this line is plaintext.
pub(super) fn recognises(line: &str) -> bool {
    line.starts_with('!') || !line.is_empty() && line.bytes().all(|byte| cell(byte).is_ok())
}

fn cell(byte: u8) -> Result<bool, Fault> {
    match byte {
        b'.' => Ok(false),
        b'O' | b'o' | b'*' => Ok(true),
        _ => Err(Fault::Character(byte, "a picture has . for dead, and O or * for alive")),
    }
}

/// A row of a picture, 64 cells at a time.
pub(super) fn words(row: &str) -> impl Iterator<Item = Result<u64, Fault>> {
    row.as_bytes()
        .chunks(64)
        .map(|bytes| (0..).zip(bytes).try_fold(0, |word, (x, &byte)| Ok(word | u64::from(cell(byte)?) << x)))
}

/// Reads from the present line on.
pub(super) fn read(mut lines: Lines<impl BufRead>) -> Result<Document, ReadError> {
    let (mut about, mut builder) = (About::default(), PatternBuilder::default());
    let (mut y, mut has_dots) = (0, false);
    let (mut first_indent, mut uneven_line) = (None, None);
    loop {
        let line = lines.whole_text()?;
        if !about.read_line(&line, &TAGS) {
            for (column, word) in (0..).zip(words(&line)) {
                word.and_then(|word| Ok(builder.push(y, column, word)?)).map_err(|fault| fault.at(lines.number))?;
            }
            y += 1;
            has_dots |= line.contains('.');
            if !line.is_empty() && *first_indent.get_or_insert(lines.indent()) != lines.indent() {
                uneven_line.get_or_insert(lines.number);
            }
        }
        if !lines.advance()? {
            break;
        }
    }
    match (first_indent, uneven_line) {
        (None, _) => return Err(ReadError::NoPattern),
        (_, Some(line)) if !has_dots => {
            return Err(Fault::Malformed("spaces may be indentation or dead cells; write . for a dead cell").at(line));
        }
        _ => {}
    }
    let pattern = builder.finish().map_err(|error| Fault::from(error).at(lines.number))?;
    Ok(Document { about, ..Cells::Tiles(pattern.centred()).into() })
}

pub(super) struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, about: &About) -> io::Result<Self> {
        about.write(&mut out, &TAGS)?;
        Ok(Self(out))
    }
}

impl<W: Write> BandWriter for Writer<W> {
    fn write(&mut self, band: &[Tile]) -> io::Result<()> {
        let mut line = Vec::new();
        for tile in band {
            let Rect { left, top, right, bottom } = tile.rect();
            for y in top..bottom {
                line.clear();
                for x in (left..right).step_by(64) {
                    let word = tile.word(Point { x, y });
                    line.extend((0..64.min(right - x)).map(|bit| if word >> bit & 1 == 1 { b'O' } else { b'.' }));
                }
                line.push(b'\n');
                self.0.write_all(&line)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
