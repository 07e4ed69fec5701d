//! From bytes to the reader of a format: unpacking, decoding, and finding the pattern in the text.

use std::io::{self, BufRead, BufReader, Read};

use super::{
    Document, ReadError, apgcode, archive, dblife, lif,
    lines::Lines,
    macrocell, mcell, numbers, pbm, plaintext, rle,
    surroundings::{self, Passage},
    syntax::Syntax,
};

const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
const BUFFER_BYTES: usize = 1 << 16;
/// How much of a text is searched for the start of its pattern.
const SEARCHED_BYTES: usize = 1 << 20;

/// Reads a pattern in any format, which may be gzipped, zipped, or set in other text such as a
/// forum post. The contents say which.
pub fn read(mut input: impl BufRead) -> Result<Document, ReadError> {
    let magic = first_bytes(&mut input, ZIP.len())?;
    let mut input = magic.as_slice().chain(input);
    if magic == ZIP { archive::read(&mut input, read_unless_zipped) } else { read_unless_zipped(&mut input) }
}

fn read_unless_zipped(input: &mut dyn BufRead) -> Result<Document, ReadError> {
    let magic = first_bytes(input, GZIP.len())?;
    let mut input = magic.as_slice().chain(input);
    if magic != GZIP {
        return read_unpacked(&mut input);
    }
    let mut unpacked = flate2::bufread::MultiGzDecoder::new(input);
    let document = read_unpacked(&mut unpacked)?;
    // The checksum comes at the very end.
    io::copy(&mut unpacked, &mut io::sink())?;
    Ok(document)
}

fn read_unpacked(input: &mut dyn Read) -> Result<Document, ReadError> {
    let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut input = BufReader::with_capacity(BUFFER_BYTES, decoded);
    let head = first_bytes(&mut input, SEARCHED_BYTES)?;
    if pbm::recognises(&head) {
        return pbm::read(head.as_slice().chain(input));
    }

    let Passage { syntax, first_line, text, runs_to_the_end } = surroundings::find(&head)?;
    let rest = input.take(if runs_to_the_end { u64::MAX } else { 0 });
    let lines = Lines::new(text.as_slice().chain(rest), first_line);
    match syntax {
        Syntax::Rle => rle::read(lines),
        Syntax::Macrocell => macrocell::read(lines),
        Syntax::Life105 => lif::read(lines, lif::Version::Blocks),
        Syntax::Life106 => lif::read(lines, lif::Version::Coordinates),
        Syntax::MCell => mcell::read(lines),
        Syntax::Bitmap => pbm::read(lines.into_rest()),
        Syntax::Picture => plaintext::read(lines, plaintext::Hash::Comment),
        Syntax::PictureInHashes => plaintext::read(lines, plaintext::Hash::Alive),
        Syntax::DbLife => dblife::read(lines),
        Syntax::Numbers => numbers::read(lines),
        Syntax::Apgcode => apgcode::read(lines),
    }
}

fn first_bytes(input: &mut dyn BufRead, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
