//! What floats over the cells for a while: first hints, messages, progress, and what to do with a selection.

use std::time::Duration;

use egui::{Align2, Area, Id, Label, Pos2, ProgressBar, RichText, Ui, vec2};
use toruslife::model::Symmetry;

use super::{
    icons::Icon,
    theme::ThemeColours,
    widgets::{Button, key_cap},
};
use crate::{
    app::{
        Command,
        request::{Adjustment, Overlay},
        session::Controls,
    },
    platform,
    text::grouped,
};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub fn show(ui: &Ui, board: egui::Rect, session: &mut Controls<'_>) {
    let card = |name: &str, pivot: Align2, at: Pos2, contents: &mut dyn FnMut(&mut Ui)| {
        Area::new(Id::unique(name)).pivot(pivot).fixed_pos(at).fade_in(false).show(ui.ctx(), |ui| {
            ui.set_max_width((board.width() - 24.0).clamp(200.0, 720.0));
            ui.spacing_mut().interact_size.y = 30.0;
            ThemeColours::of(ui)
                .card(ui)
                .inner_margin(egui::Margin::symmetric(10, 5))
                .show(ui, |ui| ui.horizontal_wrapped(contents));
        });
    };
    let top = board.center_top() + vec2(0.0, 12.0);
    if let Some(progress) = session.history.progress() {
        ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
        card("progress", Align2::CENTER_TOP, top, &mut |ui| seek_progress(ui, session, progress));
    } else if session.editor.held.is_some() {
        card("held", Align2::CENTER_TOP, top, &mut |ui| held(ui, session));
    } else if session.editor.selection.is_some() && ui.ctx().dragged_id().is_none() {
        card("selection", Align2::CENTER_TOP, top, &mut |ui| selection(ui, session));
    } else if session.shown.welcome {
        card("welcome", Align2::CENTER_TOP, top, &mut |ui| welcome(ui, session));
    }
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        card("drop", Align2::CENTER_CENTER, board.center(), &mut |ui| _ = ui.heading("Drop the file to open it"));
    }
    // An area keeps the width that it first had, so each message has its own.
    if let Some(text) = session.feedback.notice.as_ref().map(|notice| notice.text.clone()) {
        card(&text, Align2::CENTER_BOTTOM, board.center_bottom() - vec2(0.0, 12.0), &mut |ui| notice(ui, session));
    }
}

fn welcome(ui: &mut Ui, session: &mut Controls<'_>) {
    const ROOM_FOR_ALL: f32 = 690.0;
    let has_room = ui.max_rect().width() >= ROOM_FOR_ALL;
    if !has_room && !platform::IS_DESKTOP {
        // This may well be a phone, which has no keys.
        ui.label("Draw here, or open the patterns at the top left");
        return;
    }
    let all = [("1-9", "patterns"), ("0", "new soup"), ("Enter", "start or pause"), ("Space", "step"), ("H", "help")];
    for (key, effect) in all.into_iter().step_by(if has_room { 1 } else { 2 }) {
        ui.add_space(if has_room { 6.0 } else { 0.0 });
        key_cap(ui, key);
        ui.add(Label::new(effect).extend());
    }
    if has_room {
        ui.add(Label::new(RichText::new("  or draw with the mouse").weak()).extend());
        if ui.add(Button::icon(Icon::CLOSE, "Dismiss")).clicked() {
            session.ask(Adjustment::Dismiss(Overlay::Welcome));
        }
    }
}

fn seek_progress(ui: &mut Ui, session: &mut Controls<'_>, progress: f32) {
    ui.add(Label::new(format!("Going to generation {}", grouped(session.history.present().generation()))).extend());
    ui.add(ProgressBar::new(progress).desired_width(180.0).desired_height(6.0).fill(ThemeColours::of(ui).accent))
        .accessible_name("Progress");
    Button::text("Cancel").show_for(ui, session, Command::Cancel);
}

fn turns(ui: &mut Ui, session: &mut Controls<'_>) {
    for (icon, name, symmetry) in [
        (Icon::FLIP_ACROSS, "Flip left to right", Symmetry::FLIP_LEFT_RIGHT),
        (Icon::FLIP_DOWN, "Flip top to bottom", Symmetry::FLIP_TOP_BOTTOM),
        (Icon::ANTICLOCKWISE, "Rotate anticlockwise", Symmetry::ANTICLOCKWISE),
        (Icon::CLOCKWISE, "Rotate clockwise", Symmetry::CLOCKWISE),
    ] {
        Button::icon(icon, name).show_for(ui, session, Command::Turn(symmetry));
    }
}

fn held(ui: &mut Ui, session: &mut Controls<'_>) {
    ui.add(Label::new("  Click to put it down  ").extend());
    ui.spacing_mut().item_spacing.x = 2.0;
    turns(ui, session);
    Button::icon(Icon::CLOSE, "Cancel").show_for(ui, session, Command::Cancel);
}

fn selection(ui: &mut Ui, session: &mut Controls<'_>) {
    let Some(rect) = session.editor.selection else { return };
    ui.add(
        Label::new(
            RichText::new(format!("  {} × {}  ", grouped(rect.width().into()), grouped(rect.height().into()))).weak(),
        )
        .extend(),
    );
    ui.spacing_mut().item_spacing.x = 2.0;
    for (name, command) in [
        ("Copy", Command::Copy),
        ("Cut", Command::Cut),
        ("Clear", Command::Clear),
        ("Random fill", Command::RandomFill),
        ("Identify", Command::Identify),
    ] {
        Button::text(name).show_for(ui, session, command);
    }
    turns(ui, session);
    Button::icon(Icon::CLOSE, "Deselect").show_for(ui, session, Command::Cancel);
}

fn notice(ui: &mut Ui, session: &mut Controls<'_>) {
    let Some(notice) = session.feedback.notice.as_ref() else { return };
    let colours = ThemeColours::of(ui);
    let text = RichText::new(&notice.text).color(if notice.is_fault { colours.fault } else { colours.text });
    let room = ui.max_rect().width() - 44.0;
    ui.horizontal(|ui| {
        ui.add_space(4.0);
        ui.scope(|ui| {
            ui.set_max_width(room);
            ui.add(Label::new(text).wrap());
        });
        if ui.add(Button::icon(Icon::CLOSE, "Dismiss the message")).clicked() {
            session.ask(Adjustment::Dismiss(Overlay::Notice));
        }
    });
}
