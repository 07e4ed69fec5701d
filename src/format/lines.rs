//! Lines of text, however they end.

use std::io::{self, BufRead, Chain, Cursor, Read};

use super::{Fault, ReadError};

/// Only this much of a line is read at first, because all of a pattern's cells may be on one.
const FIRST_PART: usize = 1 << 16;
const LONGEST_LINE: usize = 1 << 25;

pub(super) struct Lines<R> {
    input: R,
    bytes: Vec<u8>,
    /// The number of the line that was read last, from 1.
    pub number: u64,
    place: Place,
}

/// The input's position relative to the present line.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Within,
    Before,
    /// Past the end of an empty line that has not been handed out yet.
    PastEmpty,
}

/// Bytes as text, with plain spaces for the no-break ones that come from web pages.
pub(super) fn to_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace('\u{a0}', " ")
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

impl<R: BufRead> Lines<R> {
    /// Starts before the line that has this number.
    pub fn new(input: R, first_number: u64) -> Self {
        Self { input, bytes: Vec::new(), number: first_number - 1, place: Place::Before }
    }

    /// Moves to the next line, and returns false if there is none.
    pub fn advance(&mut self) -> io::Result<bool> {
        if self.place == Place::Within {
            self.skip_past_end()?;
        }
        self.bytes.clear();
        self.number += 1;
        if self.place == Place::PastEmpty {
            self.place = Place::Before;
            return Ok(true);
        }
        self.place = Place::Within;
        self.read_up_to(FIRST_PART)
    }

    /// Reads on in the line, and returns whether there is one.
    fn read_up_to(&mut self, limit: usize) -> io::Result<bool> {
        loop {
            let buffer = self.input.fill_buf()?;
            let buffer = &buffer[..buffer.len().min(limit - self.bytes.len())];
            let end = buffer.iter().position(is_line_end);
            let length = end.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..length]);
            self.input.consume(length);
            if end.is_some() || length == 0 {
                return Ok(end.is_some() || !self.bytes.is_empty());
            }
        }
    }

    /// The first part of the line, without its indentation.
    pub fn text(&self) -> String {
        to_text(&self.bytes).trim().into()
    }

    /// Like [`text`](Self::text), but all of it.
    pub fn whole_text(&mut self) -> Result<String, ReadError> {
        Ok(self.whole_line()?.trim().into())
    }

    /// All of the line, with the white space at its ends.
    pub fn whole_line(&mut self) -> Result<String, ReadError> {
        if self.place == Place::Within {
            self.read_up_to(LONGEST_LINE)?;
        }
        if self.bytes.len() == LONGEST_LINE {
            return Err(Fault::Malformed("a line may have 2^25 characters at most").at(self.number));
        }
        Ok(to_text(&self.bytes))
    }

    /// Puts this in place of what has been read of the line.
    pub fn replace_text(&mut self, text: &str) {
        self.bytes = text.into();
    }

    /// Whether the whole line is known to be white space.
    pub fn is_blank(&self) -> bool {
        self.bytes.len() < FIRST_PART && self.text().is_empty()
    }

    pub fn indent(&self) -> usize {
        to_text(&self.bytes[..self.bytes.len().min(FIRST_PART)]).chars().take_while(|c| c.is_whitespace()).count()
    }

    /// Everything from the start of this line on.
    pub fn into_rest(self) -> Chain<Cursor<Vec<u8>>, R> {
        Cursor::new(self.bytes).chain(self.input)
    }

    /// Skips past the next LF, CRLF or lone CR, or the CR CR LF of a file that was converted twice.
    fn skip_past_end(&mut self) -> io::Result<()> {
        while self.input.fill_buf()?.first().is_some_and(|byte| !is_line_end(byte)) {
            self.bytes.clear();
            self.read_up_to(FIRST_PART)?;
        }
        self.place = Place::Before;
        if !self.skip(b'\r')? {
            return self.skip(b'\n').map(drop);
        }
        let is_doubled = self.skip(b'\r')?;
        if !self.skip(b'\n')? && is_doubled {
            self.place = Place::PastEmpty;
        }
        Ok(())
    }

    /// Skips the next byte if it is this one, and says whether it was.
    fn skip(&mut self, byte: u8) -> io::Result<bool> {
        let is_next = self.input.fill_buf()?.starts_with(&[byte]);
        self.input.consume(is_next.into());
        Ok(is_next)
    }
}
