//! Replacing a file in one step, so that a failed or killed save leaves the old one whole.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

/// A path that is known to be writable.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
}

impl Output {
    /// Checks that the path can be written, without touching what is there.
    pub fn check(path: &Path) -> io::Result<Self> {
        // Saving through a link replaces its target, not the link.
        let output = Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.into()) };
        match fs::metadata(&output.path) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
            Ok(_) => _ = File::options().append(true).open(&output.path)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        output.begin()?;
        Ok(output)
    }

    /// Replaces the file with what `write` writes, if all of that succeeds.
    pub fn save<E: From<io::Error>>(&self, write: impl FnOnce(&mut dyn Write) -> Result<(), E>) -> Result<(), E> {
        let mut draft = self.begin()?;
        write(&mut draft)?;
        Ok(draft.finish()?)
    }

    /// Starts a file that is written over a long time.
    pub fn begin(&self) -> io::Result<Draft> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        // Opened here because tempfile's own files are private to their owner.
        let file = tempfile::Builder::new().prefix(".life-").make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&self.path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Draft { file, path: self.path.clone() })
    }
}

/// A new file that replaces nothing until it is finished, and is removed if it never is.
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// Puts it in the old file's place.
    pub fn finish(self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        self.file.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_file_mut().flush()
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_failed_save_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("work.rle");
        fs::write(&path, "old").unwrap();

        let saved = Output::check(&path).unwrap().save(|file| {
            file.write_all(b"half")?;
            Err(io::Error::from(io::ErrorKind::StorageFull))
        });
        assert!(saved.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
