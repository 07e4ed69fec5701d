//! A zip archive that holds one pattern.

use std::{
    io::{self, BufRead, BufReader, Cursor, Read},
    path::Path,
};

use super::{Document, FileKind, ReadError};

/// An archive's index is at its end, so all of it is held in memory.
const MOST_BYTES: u64 = 1 << 30;

/// Finds the pattern's file, and has `read_file` read it.
pub(super) fn read(
    input: &mut dyn BufRead,
    read_file: fn(&mut dyn BufRead) -> Result<Document, ReadError>,
) -> Result<Document, ReadError> {
    let mut bytes = Vec::new();
    if input.take(MOST_BYTES).read_to_end(&mut bytes)? as u64 == MOST_BYTES {
        return Err(io::Error::other("this zip archive is over 1 GiB; unpack it first").into());
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(io::Error::from)?;
    let all_names: Result<Vec<_>, _> = archive.file_names().map(|name| name.map(String::from)).collect();
    let name = choose(all_names.map_err(io::Error::from)?)?;

    let mut read_whole = || {
        let mut file = BufReader::new(archive.by_name(&name).map_err(io::Error::from)?);
        let document = read_file(&mut file)?;
        // The checksum comes at the very end.
        io::copy(&mut file, &mut io::sink())?;
        Ok(document)
    };
    read_whole().map_err(|error| ReadError::InArchive(name, Box::new(error)))
}

/// The one file that is named like a pattern, or else the only file.
fn choose(mut names: Vec<String>) -> Result<String, ReadError> {
    // macOS adds a hidden twin of each file.
    names.retain(|name| name.rsplit(['/', '\\']).next().is_some_and(|last| !last.is_empty() && !last.starts_with('.')));
    let is_named_like_a_pattern = |name: &String| FileKind::is_readable(Path::new(name));
    if names.iter().any(is_named_like_a_pattern) {
        names.retain(is_named_like_a_pattern);
    }
    match &names[..] {
        [] => Err(ReadError::NoPattern),
        [only] => Ok(only.clone()),
        [first, second, ..] => Err(ReadError::SeveralFiles([first.clone(), second.clone()])),
    }
}
