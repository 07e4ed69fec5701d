//! Finding a pattern by whatever a user calls it.

use std::{
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
};

use crate::format::{self, Document, Fault, ReadError};

/// Why [`load`] found no pattern.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It looks like a name, but no file or built-in pattern has that name.
    #[error("there is no file or pattern called {name:?}; did you mean {nearest}?")]
    Unknown {
        /// What was asked for.
        name: String,
        /// The built-in name that is most like it.
        nearest: &'static str,
    },
    /// It looks like an apgcode, but cannot be decoded.
    #[error("{} {}", if matches!(.1, Fault::Class(_)) { "cannot run" } else { "bad apgcode" }, .0)]
    Apgcode(String, #[source] Fault),
    /// It looks like RLE, but cannot be read.
    #[error("bad RLE")]
    Rle(#[source] ReadError),
    /// It is a folder.
    #[error("{0} is a folder; name a pattern file in it")]
    Folder(PathBuf),
    /// The file cannot be opened.
    #[error("cannot open {0}")]
    Open(PathBuf, #[source] std::io::Error),
    /// The file cannot be read as a pattern.
    #[error("{0}")]
    Read(PathBuf, #[source] ReadError),
}

/// The pattern in a file, or else the built-in one of this name, or else the one that this apgcode
/// or RLE spells.
///
/// ```
/// let by_name = toruslife::load("Glider")?;
/// let by_code = toruslife::load("xq4_153")?;
/// assert_eq!(by_name.cells.measure(), by_code.cells.measure());
/// assert!(toruslife::load("glidr").unwrap_err().to_string().ends_with("did you mean glider?"));
/// # Ok::<(), toruslife::LoadError>(())
/// ```
pub fn load(start: impl AsRef<Path>) -> Result<Document, LoadError> {
    let (path, name) = (start.as_ref(), start.as_ref().to_string_lossy().into_owned());
    if !path.exists() || path.is_dir() {
        if let Some(entry) = super::find(&name) {
            return Ok(entry.document());
        }
        if let Some(decoded) = format::apgcode::decode(&name).filter(|_| path.extension().is_none()) {
            return decoded.map_err(|fault| LoadError::Apgcode(name, fault));
        }
        if path.is_dir() {
            return Err(LoadError::Folder(path.into()));
        }
        if is_like_rle(&name) {
            return format::read(name.as_bytes()).map_err(LoadError::Rle);
        }
        if path.extension().is_none() && path.components().count() <= 1 {
            return Err(LoadError::Unknown { nearest: super::nearest(&name).name, name });
        }
    }
    let file = File::open(path).map_err(|error| LoadError::Open(path.into(), error))?;
    format::read(BufReader::with_capacity(1 << 16, file)).map_err(|error| LoadError::Read(path.into(), error))
}

/// A path may have a `$` too, but it has a slash or an extension.
fn is_like_rle(text: &str) -> bool {
    text.trim_end().ends_with('!') || text.contains('\n') || text.contains('$') && !text.contains(['/', '\\', '.'])
}
