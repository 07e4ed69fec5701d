//! LifeWiki's plaintext: a picture in `.` and `O`, with comments after `!`.

use std::io::{self, BufRead, Write};

use super::{
    About, BandWriter, Document, Fault, ReadError,
    about::BANG_TAGS,
    comments::{Comments, rule_claimed_by},
    lines::Lines,
};
use crate::model::{Cells, PatternBuilder, Point, Rect, Tile};

/// What `#` means in a picture.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hash {
    Comment,
    Alive,
}

/// Whether a line could be a row of a picture.
pub(super) fn recognises(line: &str) -> bool {
    line.bytes().all(|byte| cell(byte, Hash::Alive).or_else(|_| cell(byte, Hash::Comment)).is_ok())
}

fn cell(byte: u8, hash: Hash) -> Result<bool, Fault> {
    match (byte, hash) {
        (b'.' | b'-' | b'_', _) => Ok(false),
        (b'O' | b'o' | b'*' | b'X' | b'x', Hash::Comment) | (b'#', Hash::Alive) => Ok(true),
        _ => Err(Fault::Character(byte, "a picture has . for dead, and one of O, *, X and # for alive")),
    }
}

/// A row of a picture, 64 cells at a time.
pub(super) fn words(row: &str, hash: Hash) -> impl Iterator<Item = Result<u64, Fault>> {
    row.as_bytes()
        .chunks(64)
        .map(move |bytes| (0..).zip(bytes).try_fold(0, |word, (x, &byte)| Ok(word | u64::from(cell(byte, hash)?) << x)))
}

/// Notices a picture that has both `X` and `O`, of which either may be the dead cells.
#[derive(Default)]
pub(super) struct Letters {
    has_x: bool,
    has_o: bool,
}

impl Letters {
    pub fn check(&mut self, row: &str) -> Result<(), Fault> {
        self.has_x |= row.contains('X') || row.contains('x');
        self.has_o = self.has_o || row.contains(['O', 'o', '*']);
        if self.has_x && self.has_o {
            return Err(Fault::Malformed("X and O may not both be alive; write . for dead and O for alive"));
        }
        Ok(())
    }
}

/// Tells the indentation of a picture's rows from spaces that may stand for dead cells.
#[derive(Default)]
pub(super) struct Indentation {
    least: Option<usize>,
    /// The deepest indent before a `.`, which cannot stand for dead cells.
    before_dead: usize,
    /// The deepest indent before a live cell, and its line.
    before_alive: (usize, u64),
}

impl Indentation {
    pub fn note(&mut self, row: &str, lines: &Lines<impl BufRead>) {
        let indent = lines.indent();
        match row.as_bytes().first() {
            None => return,
            Some(b'.' | b'-' | b'_') => self.before_dead = self.before_dead.max(indent),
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

pub(super) fn read(mut lines: Lines<impl BufRead>, hash: Hash) -> Result<Document, ReadError> {
    const MAY_BE_A_COMMENT: Fault = Fault::Malformed("# may be a live cell or a comment here; start comments with !");
    let (mut comments, mut builder) = (Comments::default(), PatternBuilder::default());
    let (mut indentation, mut letters, mut y) = (Indentation::default(), Letters::default(), 0);
    let mut follows_a_hash_comment = false;
    while lines.advance()? {
        let (line, has_rows) = (lines.whole_text()?, indentation.least.is_some());
        let is_all_of = |allowed: &str| line.chars().all(|c| allowed.contains(c));
        let is_like_a_row = is_all_of("#.-_ ") && (hash == Hash::Alive || has_rows);
        let is_hash_comment = line.starts_with('#') && !is_like_a_row;
        let may_be_a_banner = follows_a_hash_comment && !line.is_empty() && is_all_of("#");
        if hash == Hash::Alive && (may_be_a_banner || is_hash_comment && has_rows) {
            return Err(MAY_BE_A_COMMENT.at(lines.number));
        }
        follows_a_hash_comment = is_hash_comment;
        if is_hash_comment || line.starts_with('!') {
            comments.read(&line, lines.number)?;
            continue;
        }
        letters.check(&line).map_err(|fault| fault.at(lines.number))?;
        for (column, word) in (0..).zip(words(&line, hash)) {
            word.and_then(|word| Ok(builder.push(y, column, word)?)).map_err(|fault| fault.at(lines.number))?;
        }
        y += 1;
        indentation.note(&line, &lines);
    }
    let (header, about) = comments.finish()?;
    if indentation.least.is_none() {
        return Err(ReadError::NoPattern);
    }
    indentation.check()?;
    let pattern = builder.finish().map_err(|error| Fault::from(error).at(lines.number))?;
    Ok(Document { header, about, ..Cells::from(pattern.centred()).into() })
}

pub(super) struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, about: &About) -> io::Result<Self> {
        let mut comments = Vec::new();
        about.write(&mut comments, &BANG_TAGS)?;
        for line in String::from_utf8_lossy(&comments).lines() {
            // A space keeps a remark about a rule from being read as this file's rule.
            writeln!(out, "!{}{}", if rule_claimed_by(line).is_some() { " " } else { "" }, &line[1..])?;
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
