//! The two `.lif` formats: Life 1.05, which has pictures in blocks, and Life 1.06, a cell to a line.

use std::io::{self, BufRead, Write};

use super::{
    BandWriter, Document, Fault, ReadError,
    about::Tags,
    header::{States, point},
    lines::Lines,
    plaintext,
};
use crate::model::{Cells, Point, Rule, Tile, Universe, UnorderedPatternBuilder};

const TAGS: Tags = Tags { name: "#D Name: ", author: "#D Author: ", comment: "#D " };
const OTHER_COMMENT: Tags = Tags { comment: "#C ", ..TAGS };

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Version {
    /// 1.05
    Blocks,
    /// 1.06
    Coordinates,
}

/// The version of a file that starts with this line, if it is one of these.
pub(super) fn recognises(line: &str) -> Option<Version> {
    let (tag, version) = line.split_at_checked("#life".len())?;
    if !tag.eq_ignore_ascii_case("#life") {
        return None;
    }
    match version.trim_start() {
        version if version.starts_with("1.05") => Some(Version::Blocks),
        version if version.starts_with("1.06") => Some(Version::Coordinates),
        _ => None,
    }
}

#[derive(Default)]
struct Reader {
    document: Document,
    cells: UnorderedPatternBuilder,
    /// Where the next row of a block goes, once a block has said.
    cursor: Option<Point>,
    placed: bool,
    letters: plaintext::Letters,
}

pub(super) fn read(mut lines: Lines<impl BufRead>, version: Version) -> Result<Document, ReadError> {
    let mut reader = Reader { placed: version == Version::Coordinates, ..Reader::default() };
    let mut indentation = plaintext::Indentation::default();
    while lines.advance()? {
        let line = lines.whole_text()?;
        reader.read_line(&line, version).map_err(|fault| fault.at(lines.number))?;
        if version == Version::Blocks && !line.starts_with('#') {
            indentation.note(&line, &lines);
        }
    }
    indentation.check()?;
    let pattern = reader.cells.finish().map_err(|error| Fault::from(error).at(lines.number))?;
    Ok(Document { cells: Cells::from(if reader.placed { pattern } else { pattern.centred() }), ..reader.document })
}

impl Reader {
    fn read_line(&mut self, line: &str, version: Version) -> Result<(), Fault> {
        let Document { header, about, .. } = &mut self.document;
        let position = |text| point(text).ok_or_else(|| Fault::Field(line.into()))?;
        match line.as_bytes() {
            [] => {}
            _ if about.read_line(line, &TAGS) || about.read_line(line, &OTHER_COMMENT) => {}
            [b'#', b'N' | b'n'] => header.rule = Rule::LIFE,
            [b'#', b'R' | b'r', ..] => {
                if header.read_rule(&line[2..])? != States::Two {
                    return Err(Fault::Field(line.into()));
                }
            }
            [b'#', b'P' | b'p'] => self.cursor = Some(Point::default()),
            [b'#', b'P' | b'p', ..] => (self.cursor, self.placed) = (Some(position(&line[2..])?), true),
            [b'#', ..] => {}
            _ if version == Version::Coordinates => self.add(position(line)?, 1)?,
            _ => {
                self.letters.check(line)?;
                let Point { x, y } = self.cursor.unwrap_or_default();
                for (x, word) in (x..).step_by(64).zip(plaintext::words(line, plaintext::Hash::Comment)) {
                    self.add(Point { x, y }, word?)?;
                }
                self.cursor = Some(Point { x, y: y + 1 });
            }
        }
        Ok(())
    }

    fn add(&mut self, point: Point, cells: u64) -> Result<(), Fault> {
        if (point.x + i64::from(64 - cells.leading_zeros())).max(point.y + 1) > Universe::REACH {
            return Err(Fault::TooFar);
        }
        Ok(self.cells.add(point, cells)?)
    }
}

/// Writes Life 1.06.
pub(super) struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "#Life 1.06")?;
        Ok(Self(out))
    }
}

impl<W: Write> BandWriter for Writer<W> {
    fn write(&mut self, band: &[Tile]) -> io::Result<()> {
        let (mut x_text, mut y_text) = (itoa::Buffer::new(), itoa::Buffer::new());
        band.iter().flat_map(Tile::live_cells).try_for_each(|Point { x, y }| {
            [x_text.format(x), " ", y_text.format(y), "\n"]
                .iter()
                .try_for_each(|text| self.0.write_all(text.as_bytes()))
        })
    }

    fn finish(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
