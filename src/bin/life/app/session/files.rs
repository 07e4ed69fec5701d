//! Opening and saving, in the background.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result};
use toruslife::{
    format::FileKind,
    model::{Cells, Cut, Universe},
    render::Image,
};

use super::{
    Session,
    errands::{Errand, Purpose},
};
use crate::{
    app::{
        history::{Beginning, Moment},
        request::{Command, Request},
    },
    picture_files, platform, setup,
};

/// A file that a run was opened from, or saved to.
pub struct File {
    pub path: PathBuf,
    pub run: Rc<Beginning>,
    /// Whether it holds a save of ours, which the next may replace without a warning.
    pub is_ours: bool,
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Session {
    pub(super) fn remember_file(&mut self, path: PathBuf, is_ours: bool) {
        self.file = Some(File { path, run: self.history.present().beginning().clone(), is_ours });
    }

    pub(super) fn open(&mut self, path: PathBuf) {
        self.shown.dialog = None;
        self.mailbox
            .work(move || setup::read_file(&path).map(|(name, document)| Request::Load(name, document, Some(path))));
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Result<()> {
        self.shown.dialog = None;
        if picture_files::has_extension(&path, "png") {
            self.errand = Some(Errand::Picture(None, path));
            return Ok(());
        }
        FileKind::of(&path).with_context(|| cannot_write(&path))?;
        self.send_for(self.history.present().universe().rect(), Purpose::Save(path));
        Ok(())
    }

    pub(super) fn write_pattern(&mut self, cells: Cells, path: PathBuf) -> Result<()> {
        let (mut document, kind) = (self.document_of(cells), FileKind::of(&path)?);
        let cut = if kind.format.holds_a_run() { Cut::Clean } else { document.move_to(Universe::Plane) };
        self.remember_file(path.clone(), true);
        let present = self.history.present().clone();
        self.write(
            path,
            Some(present),
            cut,
            move |out| Ok(kind.write(out, |out, format| document.write(out, format))?),
        );
        Ok(())
    }

    pub(super) fn write_picture(&mut self, image: Image, path: PathBuf) {
        self.write(path, None, Cut::Clean, move |out| {
            picture_files::write_png([image.width, image.height], [Ok(image)], out)
        });
    }

    fn write(
        &mut self,
        path: PathBuf,
        of: Option<Moment>,
        cut: Cut,
        write: impl FnOnce(&mut dyn Write) -> Result<()> + Send + 'static,
    ) {
        self.saving = Some(of);
        self.tell(Ok(format!("Saving {}…", path.display())));
        self.mailbox.work(move || {
            let outcome = platform::save(&path, write).with_context(|| cannot_write(&path));
            let remark = cut.warning().map(|warning| format!(", but {warning}")).unwrap_or_default();
            Ok(Request::Saved(
                outcome.map(|()| format!("Saved {}{remark}", path.display())).map_err(|error| format!("{error:#}")),
            ))
        });
    }

    pub(super) fn terminate(&mut self) {
        self.pause();
        if self.history.is_on_a_long_journey() {
            self.stop_waiting();
            self.history.stop_short();
        }
        if self.history.has_unsaved_edits() {
            let extension = if self.history.present().universe() == Universe::Plane { "mc" } else { "rle" };
            let mut names = (1..).map(|number| PathBuf::from(format!("life-unsaved-{number}.{extension}")));
            let path = names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default();
            log::warn!("stopped with unsaved edits, which go to {}", path.display());
            self.queue.push_back(Request::Save(path));
        }
        self.queue.push_back(Request::QuitWithoutSaving);
    }

    /// Blocks until the file that is being written, if any, is whole.
    pub fn wait_for_save(&mut self) {
        while self.saving.is_some()
            && let Ok(request) = self.mail.recv()
        {
            if let Request::Saved(outcome) = request {
                self.finish_save(outcome);
            }
        }
    }

    pub(super) fn finish_save(&mut self, outcome: Result<String, String>) {
        match (self.saving.take().flatten(), &outcome) {
            (Some(moment), Ok(_)) => moment.mark_saved(),
            (None, Ok(_)) => {}
            // Whoever meant to save and quit should see that the save failed.
            (_, Err(_)) => self
                .queue
                .retain(|request| !matches!(request, Request::Command(Command::Quit) | Request::QuitWithoutSaving)),
        }
        self.tell(outcome);
    }
}
