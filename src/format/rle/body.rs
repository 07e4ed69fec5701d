//! Decoding the cells.

use std::io::BufRead;

use crate::{
    format::{Fault, ReadError, header::States},
    memory,
    model::{Pattern, PatternBuilder, Torus, Universe, low_bits},
};

/// How many live cells a file may have in runs longer than a word. A few bytes can ask for any number.
const LONG_RUN_CELLS: u64 = 1 << 31;

pub(super) struct Body {
    /// The cells, with their first row and column at the origin.
    pub pattern: Pattern,
    /// How many rows it has begun.
    pub rows: u64,
    /// Whether it ended in `!`.
    pub is_closed: bool,
    /// Whether any of its live cells are `p` to `z`.
    pub has_other_letters: bool,
    pub last_line: u64,
}

/// Whether a line looks like cells, with no header to say that it is.
pub(in crate::format) fn is_cells(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or_default();
    let is_all = |letters: &str| cells.chars().all(|c| c.is_ascii_digit() || " \t$".contains(c) || letters.contains(c));
    is_all("bo")
        || is_all("BO")
        || line.contains(['$', '!']) && is_all(".A")
        || cells.contains('$') && is_all("boxyz.ABCDE")
}

pub(super) fn read(
    mut input: impl BufRead,
    torus: Option<Torus>,
    states: States,
    line: u64,
) -> Result<Body, ReadError> {
    // A torus that the machine could hold may be all alive.
    let area = torus.map(Torus::area).filter(|&area| area > LONG_RUN_CELLS && area / 4 <= memory::total());
    let extra_long_run_cells = area.map_or(0, |area| area - LONG_RUN_CELLS);
    let mut decoder = Decoder { extra_long_run_cells, history: states == States::History, line, ..Decoder::default() };
    let mut last_line = line;
    while !decoder.is_closed {
        let bytes = input.fill_buf()?;
        let (length, Some(last)) = (bytes.len(), bytes.last().copied()) else { break };
        decoder.decode(bytes).map_err(|fault| fault.at(decoder.line))?;
        last_line = decoder.line - u64::from(!decoder.is_closed && b"\r\n".contains(&last));
        input.consume(length);
    }
    let Decoder { y, is_closed, has_other_letters, .. } = decoder;
    let pattern = decoder.finish().map_err(|fault| fault.at(last_line))?;
    Ok(Body { pattern, rows: y as u64 + 1, is_closed, has_other_letters, last_line })
}

/// The two ways to write two states in other letters than `b` and `o`. They disagree about `B`.
#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    /// `B` and `O`.
    Capitals,
    /// `.` and `A`.
    States,
}

#[derive(Default)]
pub(in crate::format) struct Decoder {
    builder: PatternBuilder,
    y: i64,
    /// The word of the row that is being filled, its cells so far, and how many those are.
    column: i64,
    cells: u64,
    filled: u64,
    /// The digits read since the last cell.
    count: u64,
    /// The live cells in long runs so far, and how many more than `LONG_RUN_CELLS` there may be.
    long_run_cells: u64,
    extra_long_run_cells: u64,
    history: bool,
    alphabet: Option<Alphabet>,
    line: u64,
    /// The byte before, or 0 if the fast path took it.
    previous: u8,
    in_comment: bool,
    has_other_letters: bool,
    is_closed: bool,
}

impl Decoder {
    pub fn decode(&mut self, mut bytes: &[u8]) -> Result<(), Fault> {
        while !self.is_closed {
            if !self.in_comment {
                bytes = &bytes[self.decode_short_runs(bytes)..];
            }
            let Some((&byte, rest)) = bytes.split_first() else { break };
            self.decode_byte(byte)?;
            bytes = rest;
        }
        Ok(())
    }

    /// The cells, with their first row and column at the origin.
    pub fn finish(mut self) -> Result<Pattern, Fault> {
        if self.count > 0 && !self.is_closed {
            return Err(Fault::CutShort);
        }
        self.flush()?;
        Ok(self.builder.finish()?)
    }

    /// The fast path: digits, `b` and `o`, as long as they stay within one word. In a soup these
    /// come in random order, so it tells them apart by arithmetic and not by branches.
    fn decode_short_runs(&mut self, bytes: &[u8]) -> usize {
        #[derive(Clone, Copy)]
        struct Meaning {
            digit: u8,
            /// All ones for a digit, and for `o`.
            is_digit: i8,
            is_alive: i8,
            /// The length of a run with no count. 64 sends a byte to the slow path.
            shortest: u8,
        }
        const MEANINGS: [Meaning; 256] = {
            let mut table = [Meaning { digit: 0, is_digit: 0, is_alive: 0, shortest: 64 }; 256];
            table[b'b' as usize].shortest = 1;
            table[b'o' as usize] = Meaning { is_alive: -1, ..table[b'b' as usize] };
            let mut digit = 0;
            while digit < 10 {
                table[(b'0' + digit) as usize] = Meaning { digit, is_digit: -1, is_alive: 0, shortest: 0 };
                digit += 1;
            }
            table
        };

        let Self { mut cells, mut filled, mut count, .. } = *self;
        let mut taken = 0;
        for &byte in bytes {
            let meaning = MEANINGS[usize::from(byte)];
            let run = (count & !(meaning.is_digit as u64)).max(meaning.shortest.into());
            if (filled + run) | count >= 64 {
                break;
            }
            cells |= ((1 << run) - 1) << filled & meaning.is_alive as u64;
            filled += run;
            count = (10 * count + u64::from(meaning.digit)) & meaning.is_digit as u64;
            taken += 1;
        }
        (self.cells, self.filled, self.count) = (cells, filled, count);
        self.previous *= u8::from(taken == 0);
        taken
    }

    fn decode_byte(&mut self, byte: u8) -> Result<(), Fault> {
        let previous = std::mem::replace(&mut self.previous, byte);
        match byte {
            b'\n' if previous == b'\r' => {}
            b'\n' | b'\r' => {
                self.line += 1;
                self.in_comment = false;
            }
            _ if self.in_comment => {}
            b'#' => self.in_comment = true,
            // The last two make up a no-break space, which comes with text pasted from a web page.
            b' ' | b'\t' | 0xc2 | 0xa0 => {}
            b'0'..=b'9' => {
                self.count = self.count.saturating_mul(10).saturating_add((byte - b'0').into());
                within_reach(self.count)?;
            }
            b'$' => {
                self.flush()?;
                self.column = 0;
                self.y = within_reach(self.y as u64 + self.take_count())?;
            }
            b'!' => self.is_closed = true,
            // Such a pair is one cell, of a state above 24.
            b'A'..=b'X' if (b'p'..=b'y').contains(&previous) => return Err(unexpected(byte)),
            _ => {
                let alive = self.is_alive(byte)?;
                self.run(alive)?;
            }
        }
        Ok(())
    }

    fn is_alive(&mut self, byte: u8) -> Result<bool, Fault> {
        let (alphabet, alive) = match byte {
            b'b' => return Ok(false),
            b'o' => return Ok(true),
            b'p'..=b'z' => {
                self.has_other_letters = true;
                return Ok(true);
            }
            b'B' | b'D' if self.history => (Alphabet::States, false),
            b'C' | b'E' if self.history => (Alphabet::States, true),
            b'F' if self.history => return Err(Fault::Wall),
            b'.' | b'A' => (Alphabet::States, byte == b'A'),
            b'B' | b'O' if !self.history => (Alphabet::Capitals, byte == b'O'),
            _ => return Err(unexpected(byte)),
        };
        if *self.alphabet.get_or_insert(alphabet) == alphabet { Ok(alive) } else { Err(unexpected(byte)) }
    }

    fn run(&mut self, alive: bool) -> Result<(), Fault> {
        let length = self.take_count();
        let end = within_reach(64 * self.column as u64 + self.filled + length)?;
        if alive && length > 64 {
            self.long_run_cells += length;
            if self.long_run_cells > LONG_RUN_CELLS + self.extra_long_run_cells {
                return Err(Fault::RunsTooLong);
            }
        }
        loop {
            if alive {
                self.cells |= low_bits(end - 64 * self.column) & !low_bits(self.filled as i64);
            }
            if self.column == end / 64 {
                self.filled = end as u64 % 64;
                return Ok(());
            }
            self.flush()?;
            self.column = if alive { self.column + 1 } else { end / 64 };
        }
    }

    fn take_count(&mut self) -> u64 {
        std::mem::take(&mut self.count).max(1)
    }

    fn flush(&mut self) -> Result<(), Fault> {
        self.filled = 0;
        Ok(self.builder.push(self.y, self.column, std::mem::take(&mut self.cells))?)
    }
}

fn unexpected(byte: u8) -> Fault {
    Fault::Character(byte, "RLE has b for dead, o for alive and $ for a new row")
}

fn within_reach(cells: u64) -> Result<i64, Fault> {
    (cells <= Universe::REACH as u64).then_some(cells as i64).ok_or(Fault::TooFar)
}
