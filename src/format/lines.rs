//! Lines of text, however they end and whatever their encoding.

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
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, bytes: Vec::new(), number: 0 }
    }

    /// Moves to the next line, and returns false if there is none.
    pub fn advance(&mut self) -> io::Result<bool> {
        if self.number > 0 {
            self.skip_past_end()?;
        }
        self.bytes.clear();
        self.number += 1;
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
        String::from_utf8_lossy(&self.bytes).trim().into()
    }

    /// Like [`text`](Self::text), but all of it.
    pub fn whole_text(&mut self) -> Result<String, ReadError> {
        self.read_up_to(LONGEST_LINE)?;
        if self.bytes.len() == LONGEST_LINE {
            return Err(Fault::Malformed("a line may have 2^25 characters at most").at(self.number));
        }
        Ok(self.text())
    }

    /// Whether the whole line is known to be white space.
    pub fn is_blank(&self) -> bool {
        self.bytes.len() < FIRST_PART && self.text().is_empty()
    }

    pub fn indent(&self) -> usize {
        self.bytes.iter().take_while(|byte| byte.is_ascii_whitespace()).count()
    }

    /// Everything from the start of this line on.
    pub fn into_rest(self) -> Chain<Cursor<Vec<u8>>, R> {
        Cursor::new(self.bytes).chain(self.input)
    }

    /// Skips past the next LF, CRLF or lone CR.
    fn skip_past_end(&mut self) -> io::Result<()> {
        while self.input.fill_buf()?.first().is_some_and(|byte| !is_line_end(byte)) {
            self.bytes.clear();
            self.read_up_to(FIRST_PART)?;
        }
        let end = self.input.by_ref().bytes().next().transpose()?;
        if end == Some(b'\r') && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        Ok(())
    }
}
