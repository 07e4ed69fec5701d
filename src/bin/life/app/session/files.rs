//! Opening and saving, in the background.

use std::{fs, io::Write, path::PathBuf, rc::Rc};

use anyhow::{Context, Result};
use toruslife::{
    format::{Document, FileKind},
    model::{Cut, Universe},
    render::{self, Image},
};

use super::{
    Feedback,
    queue::{Purpose, Queue},
};
use crate::{
    app::{
        Mailbox, Request,
        history::{Beginning, Moment},
    },
    paths::{cannot_write, has_extension},
    platform, setup,
};

/// A file that a run was opened from, or saved to.
pub struct File {
    pub path: PathBuf,
    pub run: Rc<Beginning>,
    /// Whether it holds a save of ours, which the next may replace without a warning.
    pub is_ours: bool,
}

/// What is being written.
enum Saving {
    Pattern(Moment),
    Picture,
}

pub struct Files {
    /// The file that was last opened or saved.
    pub latest: Option<File>,
    saving: Option<Saving>,
    mailbox: Mailbox,
}

impl Files {
    pub(super) fn new(mailbox: Mailbox) -> Self {
        Self { latest: None, saving: None, mailbox }
    }

    pub(super) fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    /// Reads a file, which then comes back as a request to load it.
    pub(super) fn open(&self, path: PathBuf) {
        self.mailbox
            .work(move || setup::read_file(&path).map(|(name, document)| Request::Load(name, document, Some(path))));
    }

    pub(super) fn note_opened(&mut self, path: PathBuf, present: &Moment) {
        self.latest = Some(File { path, run: present.beginning().clone(), is_ours: false });
    }

    pub(super) fn write_pattern(
        &mut self,
        mut document: Document,
        path: PathBuf,
        present: &Moment,
        feedback: &mut Feedback,
    ) -> Result<()> {
        let kind = FileKind::of(&path)?;
        let cut = if kind.format.holds_a_run() { Cut::Clean } else { document.move_to(Universe::Plane) };
        self.latest = Some(File { path: path.clone(), run: present.beginning().clone(), is_ours: true });
        self.saving = Some(Saving::Pattern(present.clone()));
        self.write(path, cut, feedback, move |out| Ok(kind.write(out, |out, format| document.write(out, format))?));
        Ok(())
    }

    pub(super) fn write_picture(&mut self, image: Image, path: PathBuf, feedback: &mut Feedback) {
        self.saving = Some(Saving::Picture);
        self.write(path, Cut::Clean, feedback, move |out| {
            Ok(render::write_png([image.width, image.height], [Ok(image)], out)?)
        });
    }

    fn write(
        &self,
        path: PathBuf,
        cut: Cut,
        feedback: &mut Feedback,
        write: impl FnOnce(&mut dyn Write) -> Result<()> + Send + 'static,
    ) {
        feedback.tell(Ok(format!("Saving {}…", path.display())));
        self.mailbox.work(move || {
            let remark = cut.warning().map(|warning| format!(", but {warning}")).unwrap_or_default();
            Ok(Request::Saved(match platform::save(&path, write) {
                Ok(()) => Ok(format!("Saved {}{remark}", path.display())),
                Err(error) => Err(format!("{}: {error:#}", cannot_write(&path))),
            }))
        });
    }

    pub(super) fn finish_save(&mut self, has_succeeded: bool) {
        if let Some(Saving::Pattern(moment)) = self.saving.take()
            && has_succeeded
        {
            moment.mark_saved();
        }
    }
}

/// Asks for what a file of this name holds: a picture of the view, or all the cells.
pub(super) fn begin_save(path: PathBuf, universe: Universe, queue: &mut Queue) -> Result<()> {
    if has_extension(&path, "png") {
        queue.read_picture(path);
    } else {
        FileKind::of(&path).with_context(|| cannot_write(&path))?;
        queue.read_cells(universe.rect(), Purpose::Save(path));
    }
    Ok(())
}

/// A new file in the working folder, for edits that would otherwise be lost.
pub(super) fn rescue_path(universe: Universe) -> PathBuf {
    let extension = if universe.is_bounded() { "rle" } else { "mc" };
    let mut names = (1..).map(|number| PathBuf::from(format!("life-unsaved-{number}.{extension}")));
    names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default()
}
