//! What a file's name asks for.

use std::{
    ffi::OsStr,
    io::{self, Write},
    path::Path,
};

use super::Format;

/// A format, gzipped or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileKind {
    /// The format.
    pub format: Format,
    /// Whether it is compressed.
    pub gzipped: bool,
}

impl FileKind {
    /// The kind that a path's extensions name.
    pub fn of(path: &Path) -> io::Result<Self> {
        let name = path.to_string_lossy().to_lowercase();
        let (name, gzipped) = name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        let format = match name.rsplit_once('.').map(|(_, extension)| extension) {
            Some("rle") => Format::Rle,
            Some("mc") => Format::Macrocell,
            Some("cells") => Format::Plaintext,
            Some("lif" | "life") => Format::Life106,
            Some("pbm") => Format::Pbm,
            _ => {
                return Err(io::Error::other(
                    "end the name with .rle, .mc, .cells, .lif or .pbm, and add .gz to compress it",
                ));
            }
        };
        Ok(Self { format, gzipped })
    }

    /// Whether a path is named like a pattern file, in a format that is written or only read.
    pub fn is_readable(path: &Path) -> bool {
        let is_only_read = |extension: &OsStr| ["mcl", "l"].iter().any(|known| extension.eq_ignore_ascii_case(known));
        Self::of(path).is_ok() || path.extension().is_some_and(is_only_read)
    }

    /// Has `write` write the format, and compresses that if need be.
    pub fn write<E: From<io::Error>>(
        self,
        out: &mut dyn Write,
        write: impl FnOnce(&mut dyn Write, Format) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.gzipped {
            return write(out, self.format);
        }
        let mut encoder = flate2::write::GzEncoder::new(out, flate2::Compression::default());
        write(&mut encoder, self.format)?;
        Ok(encoder.try_finish()?)
    }
}
