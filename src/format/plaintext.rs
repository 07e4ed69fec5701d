//! LifeWiki's plaintext: a picture in `.` and `O`, with comments after `!`.

use std::io::{self, BufRead, Write};

use super::{
    About, BandWriter, Document, Fault, Header, ReadError, about::Tags, header::after_the_word_rule, lines::Lines,
};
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

/// Tells the indentation of a picture's rows from spaces that may stand for dead cells.
#[derive(Default)]
pub(super) struct Indentation {
    least: Option<usize>,
    /// The deepest before a `.`, which is surely indentation.
    before_dead: usize,
    /// The deepest before a live cell, and its line.
    before_alive: (usize, u64),
}

impl Indentation {
    pub fn note(&mut self, row: &str, lines: &Lines<impl BufRead>) {
        let indent = lines.indent();
        match row.as_bytes().first() {
            None => return,
            Some(b'.') => self.before_dead = self.before_dead.max(indent),
            Some(_) if indent > self.before_alive.0 => self.before_alive = (indent, lines.number),
            Some(_) => {}
        }
        self.least = Some(self.least.map_or(indent, |least| least.min(indent)));
    }

    pub fn check(&self) -> Result<(), ReadError> {
        let (indent, line) = self.before_alive;
        if indent > self.before_dead.max(self.least.unwrap_or(0)) {
            return Err(Fault::Malformed("spaces may be indentation or dead cells; write . for a dead cell").at(line));
        }
        Ok(())
    }
}

/// Reads from the present line on.
pub(super) fn read(mut lines: Lines<impl BufRead>) -> Result<Document, ReadError> {
    let (mut about, mut builder) = (About::default(), PatternBuilder::default());
    let (mut header, mut indentation, mut y) = (Header::default(), Indentation::default(), 0);
    loop {
        let line = lines.whole_text()?;
        if let Some(rule) = line.strip_prefix('!').and_then(after_the_word_rule) {
            header.read_rule(rule).map_err(|fault| fault.at(lines.number))?;
        } else if !about.read_line(&line, &TAGS) {
            for (column, word) in (0..).zip(words(&line)) {
                word.and_then(|word| Ok(builder.push(y, column, word)?)).map_err(|fault| fault.at(lines.number))?;
            }
            y += 1;
            indentation.note(&line, &lines);
        }
        if !lines.advance()? {
            break;
        }
    }
    if indentation.least.is_none() {
        return Err(ReadError::NoPattern);
    }
    indentation.check()?;
    let pattern = builder.finish().map_err(|error| Fault::from(error).at(lines.number))?;
    Ok(Document { header, about, ..Cells::Tiles(pattern.centred()).into() })
}

pub(super) struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, about: &About) -> io::Result<Self> {
        let mut comments = Vec::new();
        about.write(&mut comments, &TAGS)?;
        for line in String::from_utf8_lossy(&comments).lines() {
            // A space keeps a remark about a rule from being read as this file's rule.
            writeln!(out, "!{}{}", if after_the_word_rule(&line[1..]).is_some() { " " } else { "" }, &line[1..])?;
        }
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
