//! Pattern files.

mod error;
mod header;
mod lines;
pub mod macrocell;
mod output;
pub mod rle;

use std::io::{BufRead, BufReader, Read};

pub use error::{Fault, ReadError};
pub use header::Header;
pub use output::{Format, Output};

use self::lines::Lines;
use crate::model::Cells;

/// The contents of a pattern file.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Its rule, torus and generation.
    pub header: Header,
    /// The cells that it lists, in place. See [`Header::lists_dead_cells`].
    pub cells: Cells,
}

/// Reads a pattern in any format, gzipped or not. The contents say which.
pub fn read(mut input: impl BufRead) -> Result<Document, ReadError> {
    let mut magic = Vec::new();
    input.by_ref().take(2).read_to_end(&mut magic)?;
    let mut input = magic.as_slice().chain(input);
    if magic != [0x1f, 0x8b] {
        return read_plain(&mut input);
    }
    let mut unzipped = BufReader::with_capacity(1 << 16, flate2::bufread::MultiGzDecoder::new(input));
    let document = read_plain(&mut unzipped)?;
    // The checksum comes at the very end.
    std::io::copy(&mut unzipped, &mut std::io::sink())?;
    Ok(document)
}

fn read_plain(input: &mut dyn BufRead) -> Result<Document, ReadError> {
    let mut lines = Lines::new(input);
    while lines.advance()? {
        match lines.text().to_uppercase() {
            line if line.is_empty() => {}
            line if line.starts_with(macrocell::SIGNATURE) => return macrocell::read(lines),
            _ => return rle::read(lines),
        }
    }
    Err(ReadError::NoPattern)
}
