//! The bar along the top: time, tools and the view.

use egui::{Align, Layout, RichText, Slider, Ui};

use super::{icons::Icon, theme::ThemeColours, widgets::Button};
use crate::app::{Command, Request, playback::Motion, request::Tool, session::Controls, speed::Speed};

/// With less width, buttons lose their labels, and with less again, the bar takes two rows.
const ROOM_FOR_LABELS: f32 = 1120.0;
const ROOM_FOR_ONE_ROW: f32 = 820.0;
/// The slider's end on the plane. The + key goes on from there.
const FASTEST_ON_THE_PLANE: u32 = 40;

pub fn show(ui: &mut Ui, session: &mut Controls<'_>) {
    let width = ui.available_width();
    ui.spacing_mut().item_spacing.x = 3.0;
    let tools_and_view = |ui: &mut Ui, session: &mut Controls<'_>| {
        tools(ui, session, width >= ROOM_FOR_LABELS);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| view(ui, session));
    };
    ui.horizontal(|ui| {
        time(ui, session, width);
        if width >= ROOM_FOR_ONE_ROW {
            ui.separator();
            tools_and_view(ui, session);
        }
    });
    if width < ROOM_FOR_ONE_ROW {
        ui.horizontal(|ui| tools_and_view(ui, session));
    }
}

fn time(ui: &mut Ui, session: &mut Controls<'_>, width: f32) {
    let labelled = width >= ROOM_FOR_LABELS;
    Button::icon(Icon::SIDEBAR, "Side panel").show_for(ui, session, Command::Sidebar);
    ui.add_space(4.0);
    let (icon, name) =
        if session.playback.motion() == Motion::Paused { (Icon::START, "Start") } else { (Icon::PAUSE, "Pause") };
    Button::icon(icon, name).labelled(true).primary().wide(86.0).show_for(ui, session, Command::StartOrPause);
    ui.add_space(2.0);
    Button::icon(Icon::STOP, "Stop").labelled(labelled).show_for(ui, session, Command::Reset);
    Button::icon(Icon::BACK, "Back").labelled(labelled).show_for(ui, session, Command::StepBack);
    Button::icon(Icon::STEP, "Step").labelled(labelled).show_for(ui, session, Command::Step);
    ui.add_space(10.0);

    let (speed, universe) = (session.playback.speed(), session.history.present().universe());
    let (mut notch, last) = (speed.notch(), Speed::Doubled(FASTEST_ON_THE_PLANE).within(universe).notch());
    ui.spacing_mut().slider_width = (ui.available_width() - 90.0).clamp(40.0, 100.0);
    let slider = Slider::new(&mut notch, 0..=last).clamping(egui::SliderClamping::Edits).show_value(false);
    if ui
        .scope(|ui| {
            ui.spacing_mut().interact_size.y = 18.0;
            ui.visuals_mut().selection.bg_fill = ThemeColours::of(ui).accent;
            ui.add(slider).accessible_name("Speed").changed()
        })
        .inner
    {
        session.ask(Request::SetSpeed(Speed::Doubled(notch)));
    }
    ui.add_sized([82.0, 30.0], egui::Label::new(RichText::new(speed.to_string()).weak()).extend());
}

fn tools(ui: &mut Ui, session: &mut Controls<'_>, labelled: bool) {
    for (tool, icon, name) in
        [(Tool::Draw, Icon::DRAW, "Draw"), (Tool::Select, Icon::SELECT, "Select"), (Tool::Move, Icon::MOVE, "Move")]
    {
        Button::icon(icon, name).labelled(labelled).chosen(session.editor.tool == tool).show_for(
            ui,
            session,
            Command::Use(tool),
        );
    }
    for (icon, name, command) in
        [(Icon::STAMP, "Paste", Command::Paste), (Icon::IDENTIFY, "Identify", Command::Identify)]
    {
        if labelled { Button::text(name) } else { Button::icon(icon, name) }.show_for(ui, session, command);
    }
    ui.separator();
    Button::icon(Icon::UNDO, "Undo").enabled(session.history.can_undo()).show_for(ui, session, Command::Undo);
    Button::icon(Icon::REDO, "Redo").enabled(session.history.can_redo()).show_for(ui, session, Command::Redo);
}

/// The buttons for the view, which are laid out from the right.
fn view(ui: &mut Ui, session: &mut Controls<'_>) {
    Button::icon(Icon::HELP, "Help").chosen(session.shown.help).show_for(ui, session, Command::Help);
    Button::icon(Icon::GRAPH, "Graph").chosen(session.shown.graph).show_for(ui, session, Command::Graph);
    Button::icon(Icon::FIT, "Fit").show_for(ui, session, Command::Fit);
    if ui.available_width() >= 66.0 {
        Button::icon(Icon::PLUS, "Zoom in").show_for(ui, session, Command::ZoomIn);
        Button::icon(Icon::MINUS, "Zoom out").show_for(ui, session, Command::ZoomOut);
    }
}
