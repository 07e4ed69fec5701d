//! The bar along the bottom: the numbers, and the field that goes to a generation.

use egui::{Align, Label, Layout, RichText, Ui};
use toruslife::{
    engine::{Description, EngineKind},
    model::Point,
};

use super::widgets;
use crate::{
    app::{
        Request, Session,
        playback::Motion,
        request::{Adjustment, Overlay},
        session::Controls,
    },
    count,
    text::{brief, grouped},
};

const GENERATION: &str = "Go to generation";
const FIGURE_WIDTH: f32 = 104.0;

pub fn show(ui: &mut Ui, session: &mut Controls<'_>) {
    let reading = session.reading().map(|reading| (reading.moment.generation(), reading.measurement.population));
    let generation = grouped(reading.map_or(session.history.present().generation(), |(generation, _)| generation));
    ui.horizontal(|ui| {
        ui.weak("Generation");
        if session.shown.asking_generation {
            session.ask(Adjustment::Dismiss(Overlay::GenerationPrompt));
            widgets::focus_all(ui, GENERATION, &generation);
        }
        let width = (generation.len() as f32 * 7.5 + 18.0).max(88.0);
        if let Some(text) = widgets::field(ui, GENERATION, &generation, width) {
            session.ask(match count::parse(&text.replace([',', ' '], "")) {
                Ok(generation) => Request::JumpTo(generation),
                Err(advice) => Request::Tell(Err(format!("{text:?} is no generation; {advice}"))),
            });
        }
        ui.add_space(8.0);
        ui.weak("Population");
        figure(ui, reading.map_or("…".into(), |(_, population)| grouped(population)), 84.0);

        let rate = session.status.rate().filter(|_| session.playback.motion() != Motion::Paused);
        let rate = rate.map(|rate| format!("{} gen/s", brief(rate)));
        let pointer = pointed_at(session).map(|Point { x, y }| format!("({x}, {y})"));
        for text in [rate, pointer] {
            if ui.available_width() >= FIGURE_WIDTH {
                figure(ui, text.unwrap_or_default(), FIGURE_WIDTH);
            }
        }

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.available_width() > 80.0 {
                ui.add(Label::new(RichText::new(setup_summary(session)).small().weak()).truncate());
            }
        });
    });
}

/// A number in room of its own, so that its neighbours stay still as it changes.
fn figure(ui: &mut Ui, text: String, least_width: f32) {
    let width = ui.strong(text).rect.width();
    ui.add_space((least_width - width).max(0.0));
}

fn pointed_at(session: &Session) -> Option<Point> {
    let camera = session.canvas.camera();
    Some(camera.universe().cell_at(camera.cell_at(session.canvas.pointer?)))
}

fn setup_summary(session: &Session) -> String {
    let present = session.history.present();
    let Description { kind, hardware } = session.history.description();
    let engine = match kind {
        EngineKind::Gpu => "GPU",
        EngineKind::Cpu => "CPU",
        EngineKind::HashLife => "HashLife",
        EngineKind::Reference => "Reference",
    };
    format!("{}  ·  {}  ·  {engine} on {hardware}", present.rule(), present.universe())
}
