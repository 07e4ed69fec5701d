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
    /// Reading the input failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is in no format that is read.
    #[error("there is no pattern here in RLE, macrocell, plaintext or any other format that is read")]
    NoPattern,
    /// The text has patterns that start at these two lines, and perhaps more.
    #[error("there is one pattern at line {} and another at line {}; take just one", .0[0], .0[1])]
    SeveralPatterns([u64; 2]),
    /// The archive has these two files, and perhaps more.
    #[error("this zip archive holds several files, such as {:?} and {:?}; unpack it and name one", .0[0], .0[1])]
    SeveralFiles([String; 2]),
    /// This file of an archive could not be read.
    #[error("{0:?} in the zip archive: {1}")]
    InArchive(String, Box<Self>),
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
    /// RLE has no `!`, and some sign that there was more.
    #[error("the cells have no closing !, so the file may have been cut short")]
    Unclosed,
    /// It names a family of MCell's rules other than Life.
    #[error("MCell's game {0:?} is not supported; only Life is")]
    Game(String),
    /// It is a code for a class of patterns, and not for one.
    #[error("it is Catagolue's code for a class of {0}, and holds no cells; take a sample soup's RLE from there")]
    Class(&'static str),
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
