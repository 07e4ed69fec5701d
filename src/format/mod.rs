//! Pattern files.

mod output;
pub mod rle;

pub use output::Output;

use crate::model::{Pattern, Rule, Torus};

/// What a file says of a run, besides its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// Life, where the file names none.
    pub rule: Rule,
    /// The torus that the file names, if any.
    pub torus: Option<Torus>,
    /// The generation at which it was saved.
    pub generation: u128,
}

impl Default for Header {
    fn default() -> Self {
        Self { rule: Rule::LIFE, torus: None, generation: 0 }
    }
}

impl Header {
    /// Whether the file lists the dead cells instead of the live ones. Golly saves B0 rules so
    /// whenever empty space would be alive.
    pub fn lists_dead_cells(&self) -> bool {
        self.rule.fills_empty_space() && (self.rule.next(true, 8) || self.generation % 2 == 1)
    }
}

/// The contents of a pattern file.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Its rule, torus and generation.
    pub header: Header,
    /// The cells that it lists, in place. See [`Header::lists_dead_cells`].
    pub pattern: Pattern,
}
