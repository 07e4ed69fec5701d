//! What can be wrong with a file.

use std::io;

use crate::{
    memory::OutOfMemory,
    model::{RuleError, Torus, TorusError},
};

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The bytes could not be had.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is in no format that is read.
    #[error(
        "this is not an RLE or macrocell pattern; RLE has a line like \"x = 3, y = 3\" and then cells like \"bo$2bo$3o!\""
    )]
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
    /// A count has nothing after it to repeat.
    #[error("the cells end in the middle of a run; the file may have been cut short")]
    DanglingCount,
    /// A count or a position is past the limits.
    #[error("the pattern reaches more than 3 x 2^61 cells from the origin")]
    TooFar,
    /// A run of live cells is past the limit.
    #[error("a run of more than {} live cells is too long", Torus::MAX_SIDE)]
    RunTooLong,
    /// A macrocell node does not fit with the others.
    #[error("{0}")]
    Node(&'static str),
    /// The cells do not fit in memory.
    #[error("the pattern is too large: {0}")]
    Memory(#[from] OutOfMemory),
}

impl Fault {
    pub(super) fn at(self, line: u64) -> ReadError {
        ReadError::Line { line, fault: self }
    }
}
