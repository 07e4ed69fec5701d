//! A file for a job's result. An unfinished result never destroys what was there before the job.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use toruslife::format::{Draft, Output};

use super::messages::print_message;
use crate::paths::cannot_write;

/// Whether a result is the job's final one.
#[derive(Clone, Copy, PartialEq)]
pub enum Completion {
    /// The job was stopped, or this is a checkpoint.
    Unfinished,
    Finished,
}

/// What has become of the file that was there before the job.
enum Older {
    InPlace,
    SetAside(PathBuf),
    /// There was none, or the job carries on from it.
    NotWorthKeeping,
}

pub struct ResultFile {
    path: PathBuf,
    output: Output,
    older: Older,
}

impl ResultFile {
    pub fn check(path: &Path) -> Result<Self> {
        let output = Output::check(path).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.into(), output, older: Older::InPlace })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_at(&self, path: &Path) -> bool {
        self.output.is_at(path)
    }

    /// If the job has started from this very file, its results take the file's place, finished or not.
    pub fn note_start(&mut self, start: &Path) {
        if self.is_at(start) {
            self.older = Older::NotWorthKeeping;
        }
    }

    pub fn save(&mut self, completion: Completion, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut draft = self.begin()?;
        write(&mut draft).with_context(|| cannot_write(&self.path))?;
        self.commit(draft, completion)
    }

    pub fn begin(&self) -> Result<Draft> {
        self.output.begin().with_context(|| cannot_write(&self.path))
    }

    pub fn commit(&mut self, draft: Draft, completion: Completion) -> Result<()> {
        if completion == Completion::Unfinished && matches!(self.older, Older::InPlace) {
            let aside = draft.finish_beside_the_old().with_context(|| cannot_write(&self.path))?;
            self.older = aside.inspect(|aside| self.tell_of(aside)).map_or(Older::NotWorthKeeping, Older::SetAside);
            return Ok(());
        }
        draft.finish().with_context(|| cannot_write(&self.path))?;
        if completion == Completion::Finished {
            self.remove_older();
        }
        Ok(())
    }

    /// Removes a checkpoint that a finished job has no more need of.
    pub fn remove(mut self) {
        self.remove_older();
        remove_or_warn(&self.path);
    }

    fn remove_older(&mut self) {
        if let Older::SetAside(aside) = std::mem::replace(&mut self.older, Older::NotWorthKeeping) {
            remove_or_warn(&aside);
        }
    }

    fn tell_of(&self, aside: &Path) {
        let here = fs::canonicalize(".").unwrap_or_default();
        let (path, aside) = (self.path.display(), aside.strip_prefix(here).unwrap_or(aside).display());
        print_message(&format!("{path} holds an unfinished result, so the older file is kept as {aside}"));
    }
}

fn remove_or_warn(path: &Path) {
    if let Err(error) = fs::remove_file(path) {
        print_message(&format!("cannot remove {}: {error}", path.display()));
    }
}
