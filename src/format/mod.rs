//! Pattern files.

mod about;
pub mod apgcode;
mod error;
mod file_name;
mod header;
mod kinds;
mod lif;
mod lines;
mod macrocell;
mod output;
mod pbm;
mod plaintext;
mod rle;
mod write;

use std::io::{self, BufRead, BufReader, Read};

pub use about::About;
pub use error::{Fault, ReadError};
pub use file_name::FileKind;
pub use header::Header;
pub(crate) use kinds::BandWriter;
pub use kinds::{Format, Unsuitable};
pub use output::{Draft, Output};
pub use write::WriteError;
pub(crate) use write::{Source, write};

use self::lines::Lines;
use crate::model::Cells;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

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
}

impl From<Cells> for Document {
    fn from(cells: Cells) -> Self {
        Self { cells, ..Self::default() }
    }
}

impl Document {
    /// The contents of an RLE or macrocell file.
    fn as_golly_means_it(header: Header, about: About, cells: Cells) -> Self {
        Self { lists_dead_cells: header.golly_lists_dead_cells(), header, about, cells }
    }
}

/// Reads a pattern in any format, gzipped or not. The contents say which.
pub fn read(mut input: impl BufRead) -> Result<Document, ReadError> {
    let magic = first_two_bytes(&mut input)?;
    let mut input = magic.as_slice().chain(input);
    if magic != [0x1f, 0x8b] {
        return read_plain(&mut input);
    }
    let mut unzipped = BufReader::with_capacity(1 << 16, flate2::bufread::MultiGzDecoder::new(input));
    let document = read_plain(&mut unzipped)?;
    // The checksum comes at the very end.
    io::copy(&mut unzipped, &mut io::sink())?;
    Ok(document)
}

fn read_plain(input: &mut dyn BufRead) -> Result<Document, ReadError> {
    let mut magic = first_two_bytes(input)?;
    if magic == BYTE_ORDER_MARK[..2] && input.fill_buf()?.starts_with(&BYTE_ORDER_MARK[2..]) {
        input.consume(1);
        magic = first_two_bytes(input)?;
    }
    if let [b'P', kind @ (b'1' | b'4')] = magic[..] {
        return pbm::read(input, kind == b'4');
    }
    let mut lines = Lines::new(magic.as_slice().chain(input));
    while lines.advance()? {
        let line = lines.text();
        if lines.is_blank() {
            continue;
        }
        return match lif::recognises(&line) {
            Some(version) => lif::read(lines, version),
            None if line.to_uppercase().starts_with(macrocell::SIGNATURE) => macrocell::read(lines),
            None if plaintext::recognises(&line) => plaintext::read(lines),
            None => rle::read(lines),
        };
    }
    Err(ReadError::NoPattern)
}

fn first_two_bytes(input: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(2).read_to_end(&mut bytes)?;
    Ok(bytes)
}
