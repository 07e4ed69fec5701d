//! Pattern files.

mod about;
pub mod apgcode;
mod archive;
mod comments;
mod dblife;
mod error;
mod file_name;
mod header;
mod kinds;
mod lif;
mod lines;
mod macrocell;
mod markup;
mod mcell;
mod moving;
mod numbers;
mod output;
mod pbm;
mod plaintext;
mod read;
mod rle;
mod surroundings;
mod syntax;
mod write;

pub use about::About;
pub use error::{Fault, ReadError};
pub use file_name::FileKind;
pub use header::Header;
pub(crate) use kinds::BandWriter;
pub use kinds::{Format, Unsuitable};
pub use output::{Draft, Output};
pub use read::read;
pub use write::WriteError;
pub(crate) use write::{Source, write};

use crate::model::{Cells, Rect};

/// The contents of a pattern file.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Its rule, torus and generation.
    pub header: Header,
    /// Its name, author and comments.
    pub about: About,
    /// The cells that it lists, in place.
    pub cells: Cells,
    /// Whether those are the dead cells, and all others alive. See [`Header::golly_lists_dead_cells`].
    pub lists_dead_cells: bool,
    /// The rectangle that an RLE's header gives it, which may have empty margins.
    pub frame: Option<Rect>,
}

impl From<Cells> for Document {
    fn from(cells: Cells) -> Self {
        Self { cells, ..Self::default() }
    }
}

impl Document {
    /// The contents of an RLE or macrocell file.
    fn as_golly_means_it(header: Header, about: About, cells: Cells) -> Self {
        Self { lists_dead_cells: header.golly_lists_dead_cells(), header, about, cells, frame: None }
    }
}
