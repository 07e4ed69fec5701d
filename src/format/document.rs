//! What a pattern file holds.

use super::{About, Header};
use crate::model::{Cells, Rect};

/// The contents of a pattern file.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Its rule, torus and generation.
    pub header: Header,
    /// Its name, author and comments.
    pub about: About,
    /// Its cells, in place. Under a B0 rule, their background may be alive.
    pub cells: Cells,
    /// The rectangle that an RLE's header gives it, which may have empty margins.
    pub frame: Option<Rect>,
}

impl From<Cells> for Document {
    fn from(cells: Cells) -> Self {
        Self { cells, ..Self::default() }
    }
}

impl Document {
    /// The contents of an RLE or macrocell file that lists these cells, which under a B0 rule may be the dead ones.
    pub(super) fn from_listed_cells(header: Header, about: About, listed: Cells) -> Self {
        let cells = if header.golly_lists_dead_cells() { Cells::all_but(listed) } else { listed };
        Self { header, about, cells, frame: None }
    }
}
