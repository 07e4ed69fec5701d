//! Encoding cells, a band at a time.

use std::io::{self, Write};

use crate::{
    format::{About, BandWriter, Header, about::HASH_TAGS},
    model::{Rect, Tile},
};

/// The longest line that other programs are sure to read.
const LINE_LENGTH: usize = 70;

/// Writes one RLE file, from bands of whole rows that arrive top to bottom.
pub(crate) struct Writer<W> {
    out: W,
    /// Encoded runs that have not been broken into lines yet.
    text: Vec<u8>,
    left: i64,
    /// The row that the text has reached.
    y: i64,
}

impl<W: Write> Writer<W> {
    /// Starts a file that holds the cells of `rect`.
    pub fn new(mut out: W, header: &Header, about: &About, rect: Rect) -> io::Result<Self> {
        writeln!(out, "#CXRLE Pos={},{} Gen={}", rect.left, rect.top, header.generation)?;
        about.write(&mut out, &HASH_TAGS)?;
        writeln!(out, "x = {}, y = {}, rule = {}", rect.width(), rect.height(), header.rule_text())?;
        Ok(Self { out, text: Vec::new(), left: rect.left, y: rect.top })
    }

    fn write_full_lines(&mut self) -> io::Result<()> {
        let mut lines = Vec::with_capacity(self.text.len() + self.text.len() / 50);
        let mut rest = &self.text[..];
        while rest.len() > LINE_LENGTH {
            // A count stays on the line of its letter.
            let digits = rest[..LINE_LENGTH].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            let (line, after) = rest.split_at(LINE_LENGTH - digits);
            lines.extend_from_slice(line);
            lines.push(b'\n');
            rest = after;
        }
        self.text.drain(..self.text.len() - rest.len());
        self.out.write_all(&lines)
    }
}

impl<W: Write> BandWriter for Writer<W> {
    fn write(&mut self, band: &[Tile]) -> io::Result<()> {
        for y in band.first().map_or(0..0, |tile| tile.rect().top..tile.rect().bottom) {
            let mut x = self.left;
            for tile in band {
                let row = tile.row(y);
                let Some(last) = row.iter().rposition(|&word| word != 0) else { continue };
                if y > self.y {
                    push_run(&mut self.text, y.abs_diff(self.y), b'$');
                    self.y = y;
                }
                x = encode_row(&row[..=last], tile.rect().left, x, &mut self.text);
            }
        }
        self.write_full_lines()
    }

    fn finish(&mut self) -> io::Result<()> {
        self.text.push(b'!');
        self.write_full_lines()?;
        self.text.push(b'\n');
        self.out.write_all(&self.text)?;
        self.out.flush()
    }
}

/// Encodes words that start at `left`, from the dead cell at `run_start` up to their last live cell,
/// and returns the place after that.
fn encode_row(row: &[u64], left: i64, mut run_start: i64, text: &mut Vec<u8>) -> i64 {
    let (mut letter, mut previous) = (b'b', 0);
    // The dead word at the end closes a run that reaches the edge.
    for (&word, x) in row.iter().chain(&[0]).zip((left..).step_by(64)) {
        let mut changes = word ^ (word << 1 | previous);
        previous = word >> 63;
        while changes != 0 {
            let run_end = x + i64::from(changes.trailing_zeros());
            if run_end > run_start {
                push_run(text, run_end.abs_diff(run_start), letter);
            }
            run_start = run_end;
            letter ^= b'o' ^ b'b';
            changes &= changes - 1;
        }
    }
    run_start
}

#[inline]
fn push_run(text: &mut Vec<u8>, length: u64, letter: u8) {
    if length < 10 {
        // In a soup, whether a run needs its count is unpredictable, so a branch would be slow.
        let single = length == 1;
        text.extend_from_slice(&[std::hint::select_unpredictable(single, letter, b'0' + length as u8), letter]);
        text.truncate(text.len() - usize::from(single));
    } else {
        text.extend_from_slice(itoa::Buffer::new().format(length).as_bytes());
        text.push(letter);
    }
}
