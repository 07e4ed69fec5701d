//! Asking for a file's name, and whether to quit.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use egui::{Align, Id, Key, Layout, Modal, RichText, Ui};
use toruslife::format::FileKind;

use super::{
    theme::ThemeColours,
    widgets::{self, Button},
};
use crate::{
    app::{
        Command, Request, Session,
        request::{Adjustment, Overlay},
        session::{Controls, Dialog, File},
    },
    paths::has_extension,
    platform,
};

const NAME: &str = "File name";
const FORMATS: [(&str, &str); 4] = [("rle", "RLE"), ("mc", "Macrocell"), ("cells", "Plaintext"), ("pbm", "PBM")];

#[derive(Default)]
pub struct Dialogs {
    open: Option<Dialog>,
    name: String,
    /// The file that the user has been told is there already.
    to_replace: Option<PathBuf>,
    /// Whether the save is on the way to quitting.
    then_quit: bool,
}

impl Dialogs {
    pub fn show(&mut self, ui: &Ui, session: &mut Controls<'_>) {
        let before = std::mem::replace(&mut self.open, session.shown.dialog);
        let Some(dialog) = self.open else { return };
        if before != self.open {
            (self.name, self.to_replace) = (suggestion(session, dialog), None);
            self.then_quit = before == Some(Dialog::Unsaved);
            widgets::focus_all(ui, NAME, &self.name);
        }
        let modal = Modal::new(Id::unique("dialog")).frame(ThemeColours::of(ui).card(ui).inner_margin(20)).show(
            ui.ctx(),
            |ui| {
                ui.set_width((ui.ctx().content_rect().width() - 64.0).clamp(120.0, 440.0));
                ui.spacing_mut().item_spacing.y = 12.0;
                if dialog == Dialog::Unsaved { unsaved(ui, session) } else { self.file(ui, session, dialog) }
            },
        );
        if modal.should_close() {
            session.ask(Adjustment::Dismiss(Overlay::Dialog));
        }
    }

    fn file(&mut self, ui: &mut Ui, session: &mut Controls<'_>, dialog: Dialog) {
        let (title, verb) = match dialog {
            Dialog::Open => ("Open a pattern", "Open"),
            Dialog::SavePicture => ("Save a picture of the view", "Save"),
            _ => ("Save the pattern", "Save"),
        };
        ui.heading(RichText::new(title).strong());
        // Asked before the field is shown, since it gives the keyboard up on Enter.
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
        let hint = "Type a path, browse, or drop a file on the window";
        let field =
            ui.add(widgets::text_edit(&mut self.name, NAME, f32::INFINITY).hint_text(hint)).accessible_name(NAME);
        if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.key_pressed(Key::Escape)) {
            field.request_focus();
        }
        let mut path = self.path(dialog);
        if dialog == Dialog::Save {
            let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
            if let Some(chosen) = widgets::choices(ui, extension, &FORMATS) {
                path = path.with_extension(chosen);
                self.name = path.display().to_string();
            }
        }
        let replaces = self.to_replace.as_ref() == Some(&path);
        if replaces {
            ui.colored_label(ThemeColours::of(ui).fault, "There is already a file of that name.");
        } else if platform::IS_DESKTOP && path.is_relative() {
            let folder = std::env::current_dir().unwrap_or_default();
            ui.add(egui::Label::new(RichText::new(format!("In {}", folder.display())).small().weak()).truncate());
        }

        let mut is_confirmed = is_entered && field.has_focus() | field.lost_focus();
        buttons(ui, session, |ui, session| {
            is_confirmed |=
                ui.add(Button::text(if replaces { "Replace" } else { verb }).primary().wide(84.0)).clicked();
            if platform::IS_DESKTOP && ui.add(Button::text("Browse…").filled()).clicked() {
                match dialog {
                    Dialog::Open => platform::browse_to_open(&session.mailbox),
                    _ => platform::browse_to_save(&path, &session.mailbox),
                }
            }
        });
        let is_our_save = || own_file(session).is_some_and(|file| file.is_ours && file.path == path);
        match dialog {
            _ if !is_confirmed || self.name.trim().is_empty() => {}
            Dialog::Open => session.ask(Request::Open(path)),
            _ if path.exists() && !replaces && !is_our_save() => self.to_replace = Some(path),
            _ => {
                session.ask(Request::Save(path));
                if self.then_quit {
                    session.ask(Command::Quit);
                }
            }
        }
    }

    /// What has been typed, with `~` for the home folder and, for a save, an extension if it lacks one.
    fn path(&self, dialog: Dialog) -> PathBuf {
        let typed = Path::new(self.name.trim());
        let path =
            typed.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(typed.into(), |(rest, home)| home.join(rest));
        let path = if dialog != Dialog::Open && path.is_dir() { path.join("pattern") } else { path };
        match (dialog, path.extension()) {
            (Dialog::Save, None) => path.with_extension("rle"),
            (Dialog::SavePicture, _) if !has_extension(&path, "png") => path.with_added_extension("png"),
            _ => path,
        }
    }
}

/// The file of the present run, if it has one.
fn own_file(session: &Session) -> Option<&File> {
    session.files.latest.as_ref().filter(|file| Rc::ptr_eq(&file.run, session.history.present().beginning()))
}

/// A name for the pattern, beside the last file.
fn suggestion(session: &Session, dialog: Dialog) -> String {
    let name = &session.history.present().beginning().name;
    let words: Vec<_> = name
        .split('.')
        .next()
        .unwrap_or_default()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem = if words.is_empty() { "pattern".into() } else { words.join("-").to_lowercase() };
    let beside = |extension| {
        session
            .files
            .latest
            .as_ref()
            .map_or(Path::new(""), |file| &file.path)
            .with_file_name(format!("{stem}.{extension}"))
    };
    match dialog {
        Dialog::Save => own_file(session)
            .map(|file| file.path.clone())
            .filter(|path| FileKind::of(path).is_ok())
            .unwrap_or_else(|| beside("rle")),
        Dialog::SavePicture => beside("png"),
        Dialog::Open | Dialog::Unsaved => {
            session.files.latest.as_ref().map(|file| file.path.clone()).unwrap_or_default()
        }
    }
    .display()
    .to_string()
}

/// A dialog's row of buttons, laid out from the right, with Cancel leftmost.
fn buttons(ui: &mut Ui, session: &mut Controls<'_>, others: impl FnOnce(&mut Ui, &mut Controls<'_>)) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            others(ui, session);
            if ui.add(Button::text("Cancel")).clicked() {
                session.ask(Adjustment::Dismiss(Overlay::Dialog));
            }
        });
    });
}

fn unsaved(ui: &mut Ui, session: &mut Controls<'_>) {
    ui.heading(RichText::new("Quit without saving?").strong());
    let are_in_the_present = session.history.present().has_unsaved_edits();
    ui.label(if are_in_the_present {
        "You have edits that are in no file."
    } else {
        "You made edits earlier that are in no file. Cancel, and undo to bring them back."
    });
    buttons(ui, session, |ui, session| {
        if are_in_the_present {
            let save = ui.add(Button::text("Save…").primary().wide(84.0));
            if ui.memory(|memory| memory.focused().is_none()) {
                save.request_focus();
            }
            if save.clicked() {
                session.ask(Command::Save);
            }
        }
        if ui.add(Button::text("Quit without saving").filled()).clicked() {
            session.ask(Request::QuitWithoutSaving);
        }
    });
}
