//! What is known of a built-in pattern.

use std::fmt;

use crate::format::{self, Document};

/// A built-in pattern.
#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    /// What to call it on the command line.
    pub name: &'static str,
    /// Its full name, which finds it too.
    pub title: &'static str,
    /// How it behaves.
    pub kind: Kind,
    /// One line about it.
    pub description: &'static str,
    pub(super) rle: &'static str,
}

/// How a pattern behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats somewhere else.
    Spaceship,
    /// It repeats in place, and sends out spaceships.
    Gun,
    /// It moves, and leaves cells behind.
    Puffer,
    /// It grows in every direction.
    Spacefiller,
    /// It makes copies of itself.
    Replicator,
    /// It is small, and takes long to settle.
    Methuselah,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Spacefiller => "spacefiller",
            Self::Replicator => "replicator",
            Self::Methuselah => "methuselah",
        })
    }
}

impl Entry {
    /// Its cells, centred on the origin.
    pub fn document(&self) -> Document {
        format::read(self.rle.as_bytes()).expect("the tests read every built-in pattern")
    }
}
