//! Run-length encoded patterns, as Golly and LifeWiki write them.

mod body;
mod preamble;
mod write;

use std::io::{self, BufRead, Read};

pub use write::Writer;

use super::Document;
use crate::{
    memory::OutOfMemory,
    model::{Rect, RuleError, Torus, TorusError},
};

/// How far from the origin a file may put a cell, and the largest count that it may hold.
const MAX_COORDINATE: i64 = 1 << 60;

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The bytes could not be had.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is not RLE at all.
    #[error("this is not an RLE pattern, which has a line like \"x = 3, y = 3\" and then cells like \"bo$2bo$3o!\"")]
    NotRle,
    /// One line is wrong, or asks for what is not implemented.
    #[error("line {line}: {fault}")]
    Line {
        /// Counted from 1.
        line: u64,
        /// What is wrong with it.
        fault: Fault,
    },
}

/// What is wrong with a line.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// Its rule is not one that we run.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// Its rule has a suffix other than a plain torus.
    #[error("the grid {0:?} is not supported; only a plain torus such as :T100,80 is")]
    Topology(String),
    /// Its torus is too large.
    #[error("bad torus: {0}")]
    Torus(#[from] TorusError),
    /// A field of the header, or of a `#` line, makes no sense.
    #[error("cannot make sense of {0:?}")]
    Field(String),
    /// It holds a character that is no cell of a two-state rule.
    #[error("unexpected '{}' among the cells; RLE has b for dead, o for alive and $ for a new row", .0.escape_ascii())]
    Character(u8),
    /// It holds a LifeHistory wall.
    #[error("LifeHistory's state F is a wall that changes the evolution, and is not supported")]
    Wall,
    /// A count has nothing after it to repeat.
    #[error("the cells end in the middle of a run; the file may have been cut short")]
    DanglingCount,
    /// A count or a position is past the limits.
    #[error("the pattern reaches more than 2^60 cells from the origin")]
    TooFar,
    /// A run of live cells is past the limit.
    #[error("a run of more than {} live cells is too long", Torus::MAX_SIDE)]
    RunTooLong,
    /// The cells do not fit in memory.
    #[error("the pattern is too large: {0}")]
    Memory(#[from] OutOfMemory),
}

/// Reads a pattern, in memory that follows its live cells.
pub fn read(mut input: impl BufRead) -> Result<Document, ReadError> {
    let (preamble, first_cells) = preamble::read(&mut input)?;
    let body = body::read(first_cells.as_slice().chain(input), &preamble);
    // Without a header, only RLE's own punctuation tells cells from words or from another format.
    let pattern = match body {
        Ok(body) if preamble.size.is_some() || body.punctuated && body.pattern.measure().population > 0 => body.pattern,
        Ok(_) => return Err(ReadError::NotRle),
        Err(ReadError::Line { fault: Fault::Character(_) | Fault::DanglingCount, .. }) if preamble.size.is_none() => {
            return Err(ReadError::NotRle);
        }
        Err(error) => return Err(error),
    };

    let corner = preamble.corner.unwrap_or_else(|| {
        let extent = pattern.measure().bounds.unwrap_or(Rect::new(0, 0, 0, 0));
        match preamble.size {
            Some(size) if extent.union(size) == size => Rect::centred(size.width(), size.height()).corner(),
            _ => Rect::centred(extent.width(), extent.height()).relative_to(extent).corner(),
        }
    });
    Ok(Document { header: preamble.header, pattern: pattern.moved(corner.x, corner.y) })
}
