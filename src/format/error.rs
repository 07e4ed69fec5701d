//! What can be wrong with a file.

use std::io;

use crate::{
    memory::OutOfMemory,
    model::{RuleError, TorusError},
};

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The bytes could not be had.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is in no format that is read.
    #[error("this is no pattern in RLE, macrocell, plaintext, Life 1.05, Life 1.06 or PBM")]
    NoPattern,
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
#[non_exhaustive]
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
    /// A field of a header, or a whole line, makes no sense.
    #[error("cannot make sense of {:?}", .0.chars().take(60).collect::<String>())]
    Field(String),
    /// It holds a character that is no cell of a two-state rule.
    #[error("unexpected '{}' among the cells; {}", .0.escape_ascii(), .1)]
    Character(u8, &'static str),
    /// It holds a LifeHistory wall.
    #[error("LifeHistory's state F is a wall that changes the evolution, and is not supported")]
    Wall,
    /// The cells stop in the middle.
    #[error("the cells end too soon; the file may have been cut short")]
    CutShort,
    /// A count or a position is past the limits.
    #[error("the pattern reaches more than 3 x 2^61 cells from the origin")]
    TooFar,
    /// Runs of live cells are past the limit.
    #[error("its long runs come to more than 2^31 live cells; such a pattern needs the macrocell format")]
    RunsTooLong,
    /// Anything else, in words.
    #[error("{0}")]
    Malformed(&'static str),
    /// The cells do not fit in memory.
    #[error("the pattern is too large: {0}")]
    Memory(#[from] OutOfMemory),
}

impl Fault {
    pub(super) fn at(self, line: u64) -> ReadError {
        ReadError::Line { line, fault: self }
    }
}
