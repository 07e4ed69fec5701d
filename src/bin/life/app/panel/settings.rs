//! The sidebar's pages for the rule, the universe, soups and the view.

use std::{fmt::Display, str::FromStr};

use egui::{ComboBox, RichText, Slider, Theme, Ui, WidgetInfo, accesskit::Role};
use toruslife::model::{Density, Rule, Torus, Universe};

use super::widgets::{self, Button, choices, heading};
use crate::app::{Command, Request, canvas::Fitting, request::Adjustment, session::Controls};

const FIELD_WIDTH: f32 = 124.0;

pub fn universe(ui: &mut Ui, session: &mut Controls<'_>) {
    for section in [rule, space, soup] {
        ui.add_space(8.0);
        section(ui, session);
    }
}

/// A field whose text becomes a request, or else a message.
fn typed<T: FromStr<Err: Display>>(
    ui: &mut Ui,
    session: &mut Controls<'_>,
    name: &str,
    value: &str,
    request: fn(T) -> Request,
) {
    if let Some(text) = widgets::field(ui, name, value, FIELD_WIDTH) {
        let fault = |error| Request::Tell(Err(format!("bad {}: {error}", name.to_lowercase())));
        session.ask(text.trim().parse().map_or_else(fault, request));
    }
}

fn rule(ui: &mut Ui, session: &mut Controls<'_>) {
    let rule = session.history.present().rule();
    heading(ui, "Rule");
    ui.horizontal(|ui| {
        typed(ui, session, "Rule", &rule.to_string(), Request::SetRule);
        let mut presets: Vec<(&str, Rule)> =
            Rule::NAMED.iter().filter_map(|&(name, notation)| Some((name, notation.parse().ok()?))).collect();
        presets.dedup_by_key(|(_, rule)| *rule);
        let name = presets.iter().find(|(_, preset)| *preset == rule).map_or("Presets", |(name, _)| name);
        let presets = ComboBox::from_id_salt("presets")
            .selected_text(name)
            .width(ui.available_width())
            .truncate()
            .show_ui(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (name, preset) in presets {
                    if ui.selectable_label(preset == rule, name).on_hover_text(preset.to_string()).clicked() {
                        session.ask(Request::SetRule(preset));
                    }
                }
            });
        presets.response.accessible_name("Rule presets");
    });
    for (alive, verb, sentence) in [
        (false, "Birth", "A dead cell is born with so many neighbours"),
        (true, "Survival", "A live cell survives with so many"),
    ] {
        ui.label(RichText::new(sentence).small().weak());
        let share = (ui.available_width() + 2.0) / 9.0 - 2.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for count in 0..=8 {
                let is_set = rule.next(alive, count);
                let toggle = ui.add(Button::text(&count.to_string()).filled().chosen(is_set).wide(share.min(29.0)));
                toggle.widget_info(|| WidgetInfo::selected(Role::Button, true, is_set, format!("{verb} with {count}")));
                if toggle.clicked() {
                    session.ask(Request::SetRule(rule.toggled(alive, count)));
                }
            }
        });
    }
}

fn space(ui: &mut Ui, session: &mut Controls<'_>) {
    let (universe, torus) = (session.history.present().universe(), session.torus);
    heading(ui, "Space");
    if let Some(chosen) = choices(ui, universe, &[(torus.into(), "Torus"), (Universe::Plane, "Plane")]) {
        session.ask(Request::SetUniverse(chosen));
    }
    if universe == Universe::Plane {
        ui.label(RichText::new("It has no edge, and the speed has hardly a limit.").small().weak());
        return;
    }
    ui.label(RichText::new("What leaves by one edge returns by the other.").small().weak());
    ui.horizontal(|ui| {
        typed(ui, session, "Size", &torus.to_string(), |torus: Torus| Request::SetUniverse(torus.into()));
        let sizes =
            ComboBox::from_id_salt("sizes").selected_text("Sizes").width(ui.available_width()).show_ui(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for size in
                    [32, 64, 128, 256, 1024, 4096, 16384, 65536].into_iter().flat_map(|side| Torus::new(side, side))
                {
                    if ui.selectable_label(size == torus, size.to_string()).clicked() {
                        session.ask(Request::SetUniverse(size.into()));
                    }
                }
            });
        sizes.response.accessible_name("Size presets");
    });
}

fn soup(ui: &mut Ui, session: &mut Controls<'_>) {
    let seed = session.history.present().beginning().start.seed();
    heading(ui, "Soup");
    let label = |ui: &mut Ui, text| {
        let width = ui.label(text).rect.width();
        ui.add_space(54.0 - width);
    };
    ui.horizontal(|ui| {
        label(ui, "Density");
        let mut share = session.editor.density.share();
        ui.spacing_mut().slider_width = ui.available_width() - 66.0;
        if ui
            .add(Slider::new(&mut share, 0.0..=1.0).fixed_decimals(3).clamping(egui::SliderClamping::Edits))
            .accessible_name("Soup density")
            .changed()
            && let Ok(density) = Density::new(share)
        {
            session.ask(Adjustment::Density(density));
        }
    });
    ui.horizontal(|ui| {
        label(ui, "Seed");
        typed(ui, session, "Soup seed", &seed.map(|seed| seed.to_string()).unwrap_or_default(), Request::Sow);
    });
    let half = ui.available_width() / 2.0 - 3.0;
    ui.horizontal(|ui| {
        Button::text("New soup").filled().wide(half).show_for(ui, session, Command::NewSoup);
        let again = ui.add(Button::text("Same seed again").filled().wide(half).enabled(seed.is_some()));
        if let Some(seed) = seed.filter(|_| again.clicked()) {
            session.ask(Request::Sow(seed));
        }
    });
}

pub fn view(ui: &mut Ui, session: &mut Controls<'_>) {
    ui.add_space(8.0);
    heading(ui, "Theme");
    if let Some(theme) = choices(ui, ui.ctx().theme(), &[(Theme::Dark, "Dark"), (Theme::Light, "Light")]) {
        ui.ctx().set_theme(theme);
    }
    ui.add_space(8.0);
    heading(ui, "Show");
    let (look, following) = (session.canvas.look, session.canvas.fitting == Fitting::Always);
    for (mut is_on, name, command) in [
        (look.changes, "Births and deaths in colour", Command::Colours),
        (look.grid_lines, "Grid lines", Command::GridLines),
        (session.shown.graph, "Population graph", Command::Graph),
        (following, "Follow the pattern", Command::KeepFitting),
    ] {
        ui.horizontal(|ui| {
            if ui.checkbox(&mut is_on, name).changed() {
                session.ask(command);
            }
            let key = crate::app::keys::key_for(command).unwrap_or_default();
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| widgets::key_cap(ui, &key));
        });
    }
    let mut has_minimap = session.shown.minimap;
    if ui.checkbox(&mut has_minimap, "Minimap").changed() {
        session.ask(Adjustment::Minimap(has_minimap));
    }
    ui.add_space(8.0);
    Button::text("Full screen").filled().wide(ui.available_width()).show_for(ui, session, Command::FullScreen);
}
