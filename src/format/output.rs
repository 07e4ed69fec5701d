//! Replacing a file in one step, so that a failed or killed save leaves the old one whole.

use std::{
    ffi::OsString,
    fs::{self, File},
    hash::BuildHasher,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// A path that is known to be writable.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    /// The path for a finished draft that cannot take the file's place. Each such draft replaces the last.
    spare: Arc<OnceLock<PathBuf>>,
}

impl Output {
    /// Checks that the path can be written, without touching what is there.
    pub fn check(path: &Path) -> io::Result<Self> {
        let output = Self { path: resolved(path)?, spare: Arc::default() };
        match fs::metadata(&output.path) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
            Ok(_) => _ = File::options().append(true).open(&output.path)?,
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        output.begin()?;
        Ok(output)
    }

    /// Whether another path leads to the same file.
    pub fn is_at(&self, path: &Path) -> bool {
        resolved(path).is_ok_and(|path| path == self.path)
    }

    /// Replaces the file with what `write` writes, if all of that succeeds.
    pub fn save<E: From<io::Error>>(&self, write: impl FnOnce(&mut dyn Write) -> Result<(), E>) -> Result<(), E> {
        let mut draft = self.begin()?;
        write(&mut draft)?;
        Ok(draft.finish()?)
    }

    /// Starts a file that is written over a long time.
    pub fn begin(&self) -> io::Result<Draft> {
        let hash = foldhash::quality::FixedState::default().hash_one(self.path.file_name());
        let names = (0_u32..).map(|number| self.path.with_file_name(format!(".life-{hash:016x}-{number}")));
        let (file, hidden) = create_first_free(names.inspect(|name| remove_if_abandoned(name)))?;
        // Where there are no locks, no draft is ever taken for abandoned.
        let _ = file.try_lock();
        let draft = Draft { file, hidden: Some(hidden), output: self.clone() };
        if let Ok(old) = fs::metadata(&self.path) {
            draft.file.set_permissions(old.permissions())?;
        }
        Ok(draft)
    }

    /// Makes an empty file beside this one, such as `gun.old.rle` or `gun.old-2.rle` for `gun.rle`.
    fn reserve_sibling(&self, label: &str) -> io::Result<PathBuf> {
        let (name, stem) = (self.path.file_name().unwrap_or_default(), self.path.file_prefix().unwrap_or_default());
        let extensions = String::from_utf8_lossy(&name.as_encoded_bytes()[stem.len()..]);
        let sibling = |number: u32| {
            let mut name = OsString::from(stem);
            name.push(if number == 1 {
                format!(".{label}{extensions}")
            } else {
                format!(".{label}-{number}{extensions}")
            });
            self.path.with_file_name(name)
        };
        create_first_free((1..).map(sibling)).map(|(_, path)| path)
    }
}

/// Where a path leads. Saving through a link replaces its target, even one that does not exist yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) if !path.exists() => Ok(fs::canonicalize(folder)?.join(name)),
        _ => fs::canonicalize(path),
    }
}

fn create_first_free(names: impl Iterator<Item = PathBuf>) -> io::Result<(File, PathBuf)> {
    for name in names {
        match File::create_new(&name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            outcome => return outcome.map(|file| (file, name)),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

/// A process that is killed leaves its draft, but not its lock. A read-only draft is a finished one.
fn remove_if_abandoned(draft: &Path) {
    let is_unfinished =
        fs::symlink_metadata(draft).is_ok_and(|found| found.is_file() && !found.permissions().readonly());
    if is_unfinished && File::open(draft).is_ok_and(|file| file.try_lock().is_ok()) {
        // If removal fails, the next name is used.
        let _ = fs::remove_file(draft);
    }
}

/// A new file that replaces nothing until it is finished, and is removed if it never is.
#[derive(Debug)]
pub struct Draft {
    file: File,
    /// The draft's path, for as long as dropping the draft should remove it.
    hidden: Option<PathBuf>,
    output: Output,
}

impl Draft {
    /// Puts it in the old file's place. If that fails, it is kept, and the error says where.
    pub fn finish(self) -> io::Result<()> {
        self.finish_after(|_| Ok(()))
    }

    /// Like [`finish`](Self::finish), but moves the old file aside, if there is one, and returns its new path.
    pub fn finish_beside_the_old(self) -> io::Result<Option<PathBuf>> {
        self.finish_after(|output| {
            if !output.path.exists() {
                return Ok(None);
            }
            let aside = output.reserve_sibling("old")?;
            fs::rename(&output.path, &aside).inspect_err(|_| _ = fs::remove_file(&aside))?;
            Ok(Some(aside))
        })
    }

    fn finish_after<T>(mut self, make_way: impl FnOnce(&Output) -> io::Result<T>) -> io::Result<T> {
        let (hidden, path) = (self.hidden.take().unwrap_or_default(), &self.output.path);
        let replace = || {
            unless_unsupported(self.file.sync_all())?;
            let made_way = make_way(&self.output)?;
            fs::rename(&hidden, path).map(|()| made_way)
        };
        let made_way = replace().map_err(|error: io::Error| {
            let kept = self.keep(&hidden);
            io::Error::new(error.kind(), format!("{error}; the new file is kept as {}", kept.display()))
        })?;
        // The file is in place, and many systems cannot open a folder, or sync one.
        let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(made_way)
    }

    /// Keeps a draft that could not be put in place, under a visible name if possible, and returns its path.
    fn keep(&self, hidden: &Path) -> PathBuf {
        let spare = self.output.spare.get().cloned().map_or_else(|| self.output.reserve_sibling("new"), Ok);
        if let Ok(spare) = spare
            && fs::rename(hidden, &spare).is_ok()
        {
            return self.output.spare.get_or_init(|| spare).clone();
        }
        if let Ok(mut permissions) = self.file.metadata().map(|metadata| metadata.permissions()) {
            permissions.set_readonly(true);
            let _ = self.file.set_permissions(permissions);
        }
        hidden.into()
    }
}

/// Network shares and some file systems cannot sync, which loses nothing by itself.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    /// What macOS may say of a full sync.
    const ENOTTY: i32 = 25;
    const ENOTSUP: i32 = 45;
    /// What Windows may say.
    const INVALID_FUNCTION: i32 = 1;
    const NOT_SUPPORTED: i32 = 50;
    let is_unsupported = |error: &io::Error| match error.raw_os_error() {
        Some(ENOTTY | ENOTSUP) if cfg!(target_vendor = "apple") => true,
        Some(INVALID_FUNCTION | NOT_SUPPORTED) if cfg!(windows) => true,
        _ => matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput),
    };
    synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(hidden) = &self.hidden {
            // The next save to this path tries again.
            let _ = fs::remove_file(hidden);
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file's name and text.
    fn files(folder: &Path) -> Vec<String> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
        let line =
            |path: PathBuf| format!("{}: {}", path.file_name().unwrap().display(), fs::read_to_string(&path).unwrap());
        let mut lines: Vec<_> = paths.map(line).collect();
        lines.sort();
        lines
    }

    fn draft(output: &Output, text: &str) -> Draft {
        let mut draft = output.begin().unwrap();
        draft.write_all(text.as_bytes()).unwrap();
        draft
    }

    #[test]
    fn a_failed_save_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("work.rle");
        fs::write(&path, "old").unwrap();

        let saved = Output::check(&path).unwrap().save(|file| {
            file.write_all(b"half")?;
            Err(io::Error::from(ErrorKind::StorageFull))
        });
        assert!(saved.is_err());
        assert_eq!(files(folder.path()), ["work.rle: old"]);
    }

    #[test]
    fn a_finished_draft_that_cannot_be_put_in_place_is_kept_and_named() {
        let folder = tempfile::tempdir().unwrap();
        let output = Output::check(&folder.path().join("work.rle.gz")).unwrap();
        fs::create_dir(&output.path).unwrap();
        for text in ["first", "second"] {
            assert!(draft(&output, text).finish().unwrap_err().to_string().ends_with("work.new.rle.gz"));
        }
        assert_eq!(files(folder.path()), ["work.new.rle.gz: second"]);
    }

    #[test]
    fn old_files_are_moved_aside_and_never_onto_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let output = Output::check(&folder.path().join("a.mc")).unwrap();
        let moved = ["1", "2", "3"].map(|text| draft(&output, text).finish_beside_the_old().unwrap().is_some());
        assert_eq!(moved, [false, true, true]);
        assert_eq!(files(folder.path()), ["a.mc: 3", "a.old-2.mc: 2", "a.old.mc: 1"]);
    }

    #[test]
    fn only_an_abandoned_draft_is_cleared_away() {
        let folder = tempfile::tempdir().unwrap();
        let output = Output::check(&folder.path().join("a.mc")).unwrap();
        let (in_use, mut killed) = (draft(&output, "in use"), draft(&output, "killed"));
        killed.hidden = None;
        drop(killed);
        Output::check(&output.path).unwrap();
        in_use.finish().unwrap();
        assert_eq!(files(folder.path()), ["a.mc: in use"]);
    }

    #[cfg(unix)]
    #[test]
    fn a_dangling_link_is_followed() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link.rle");
        std::os::unix::fs::symlink("target.rle", &link).unwrap();
        draft(&Output::check(&link).unwrap(), "new").finish().unwrap();
        assert!(link.is_symlink());
        assert_eq!(files(folder.path()), ["link.rle: new", "target.rle: new"]);
    }

    #[test]
    fn only_a_sync_that_is_not_supported_may_fail() {
        assert!(unless_unsupported(Err(ErrorKind::Unsupported.into())).is_ok());
        assert!(unless_unsupported(Err(ErrorKind::StorageFull.into())).is_err());
    }
}
