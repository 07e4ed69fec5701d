//! The built-in patterns.

mod entries;
mod load;

use std::fmt;

pub use entries::ENTRIES;
pub use load::{LoadError, load};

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
    rle: &'static str,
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

    fn keys(&self) -> [String; 2] {
        [key(self.name), key(self.title)]
    }
}

fn key(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_', '\''], "")
}

/// The pattern of this name. Letter case, spaces and hyphens do not matter.
pub fn find(name: &str) -> Option<&'static Entry> {
    let wanted = key(name);
    ENTRIES.iter().find(|entry| entry.keys().contains(&wanted))
}

/// The pattern whose name is most like this one.
pub fn nearest(name: &str) -> &'static Entry {
    let wanted = key(name);
    let likeness = |entry: &Entry| {
        let [name, title] =
            entry.keys().map(|key| strsim::jaro_winkler(&key, &wanted) + if key.contains(&wanted) { 1.0 } else { 0.0 });
        name.max(title)
    };
    ENTRIES.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(&ENTRIES[0])
}
