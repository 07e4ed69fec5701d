//! Controls that the panel uses in several places.

use egui::{
    Color32, Id, Key, Margin, Response, RichText, Sense, Stroke, StrokeKind, TextEdit, TextStyle, Ui, WidgetInfo,
    accesskit::Role,
    text::{CCursor, CCursorRange},
    vec2,
};

use super::{icons::Icon, theme::ThemeColours};
use crate::app::{Command, keys, session::Controls};

const HEIGHT: f32 = 30.0;

/// A flat button with an icon, a label or both.
#[derive(Clone, Copy)]
pub struct Button<'a> {
    name: &'a str,
    icon: Option<Icon>,
    labelled: bool,
    chosen: bool,
    primary: bool,
    filled: bool,
    enabled: bool,
    least_width: f32,
}

impl<'a> Button<'a> {
    pub fn text(name: &'a str) -> Self {
        Self {
            name,
            icon: None,
            labelled: true,
            chosen: false,
            primary: false,
            filled: false,
            enabled: true,
            least_width: HEIGHT,
        }
    }

    /// A button whose name shows only as a tooltip.
    pub fn icon(icon: Icon, name: &'a str) -> Self {
        Self { icon: Some(icon), labelled: false, ..Self::text(name) }
    }

    pub fn labelled(self, labelled: bool) -> Self {
        Self { labelled, ..self }
    }

    pub fn chosen(self, chosen: bool) -> Self {
        Self { chosen, ..self }
    }

    pub fn primary(self) -> Self {
        Self { primary: true, ..self }
    }

    pub fn filled(self) -> Self {
        Self { filled: true, ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    pub fn wide(self, least_width: f32) -> Self {
        Self { least_width, ..self }
    }

    /// Shows the button with the command's key as a tooltip, and asks for the command on a click.
    pub fn show_for(self, ui: &mut Ui, session: &mut Controls<'_>, command: Command) {
        let tip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(self.name);
                if let Some(key) = keys::key_for(command) {
                    key_cap(ui, &key);
                }
            });
        };
        if ui.add(self).on_hover_ui(tip).clicked() {
            session.ask(command);
        }
    }
}

impl egui::Widget for Button<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (colours, font) = (ThemeColours::of(ui), TextStyle::Button.resolve(ui.style()));
        let label = self.labelled.then(|| ui.painter().layout_no_wrap(self.name.into(), font, Color32::PLACEHOLDER));
        let icon_width = self.icon.map_or(0.0, |_| if self.labelled { 22.0 } else { 16.0 });
        let content = icon_width + label.as_ref().map_or(0.0, |label| label.size().x);
        let padding = if self.labelled && self.least_width >= HEIGHT { 20.0 } else { 0.0 };
        let sense = if self.enabled { Sense::click() } else { Sense::hover() };
        let (rect, response) = ui.allocate_exact_size(vec2(self.least_width.max(content + padding), HEIGHT), sense);
        response.widget_info(|| WidgetInfo::selected(Role::Button, self.enabled, self.chosen, self.name));

        let (fill, ink) = match self {
            Self { enabled: false, .. } => (Color32::TRANSPARENT, colours.weak.gamma_multiply(0.45)),
            Self { primary: true, .. } if response.hovered() => {
                (colours.accent.lerp_to_gamma(Color32::WHITE, 0.15), colours.on_accent)
            }
            Self { primary: true, .. } => (colours.accent, colours.on_accent),
            Self { chosen: true, .. } => (colours.chosen, colours.accent.lerp_to_gamma(colours.strong, 0.25)),
            _ if response.hovered() => (colours.hovered, colours.strong),
            Self { filled: true, .. } => (colours.control, colours.text),
            _ => (Color32::TRANSPARENT, colours.text),
        };
        let ring = if response.has_focus() { Stroke::new(1.5, colours.selection) } else { Stroke::NONE };
        ui.painter().rect(rect, 6, fill, ring, StrokeKind::Inside);
        let left = rect.center() - vec2(content / 2.0, 0.0);
        if let Some(icon) = self.icon {
            icon.paint(ui.painter(), left + vec2(8.0, 0.0), ink);
        }
        if let Some(label) = label {
            ui.painter().galley((left + vec2(icon_width, -label.size().y / 2.0)).round(), label, ink);
        }
        response
    }
}

/// Buttons side by side that fill the width, and the choice that was clicked, if any.
pub fn choices<T: Copy + PartialEq>(ui: &mut Ui, current: T, options: &[(T, &str)]) -> Option<T> {
    let share = (ui.available_width() + 4.0) / options.len() as f32 - 4.0;
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let mut clicked = None;
        for &(option, name) in options {
            if ui.add(Button::text(name).filled().chosen(option == current).wide(share)).clicked() {
                clicked = Some(option);
            }
        }
        clicked
    });
    row.inner
}

pub fn key_cap(ui: &mut Ui, key: &str) {
    let colours = ThemeColours::of(ui);
    let text = ui.painter().layout_no_wrap(key.into(), TextStyle::Small.resolve(ui.style()), colours.strong);
    let (rect, _) = ui.allocate_exact_size(vec2((text.size().x + 12.0).max(20.0), 20.0), Sense::hover());
    ui.painter().rect(rect, 5, colours.control, Stroke::new(1.0, colours.line), StrokeKind::Inside);
    ui.painter().galley((rect.center() - text.size() / 2.0).round(), text, colours.strong);
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).size(11.5).extra_letter_spacing(1.0).weak());
}

pub fn text_edit<'a>(text: &'a mut String, name: &str, width: f32) -> TextEdit<'a> {
    TextEdit::singleline(text).id(Id::unique(name)).margin(Margin::symmetric(8, 5)).desired_width(width)
}

/// Gives a text field the keyboard, with all of its text selected so that typing replaces it.
pub fn focus_all(ui: &Ui, name: &str, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), Id::unique(name)).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), Id::unique(name));
    ui.memory_mut(|memory| memory.request_focus(Id::unique(name)));
}

/// A field that follows a value until the user types in it, and returns what they have entered.
pub fn field(ui: &mut Ui, name: &str, value: &str, width: f32) -> Option<String> {
    let id = Id::unique(name);
    // What it held when it took the keyboard, and what it holds now.
    let draft = ui.data(|data| data.get_temp::<(String, String)>(id));
    let is_editing = draft.is_some();
    let (original, mut text) = draft.unwrap_or_else(|| (value.into(), value.into()));
    let response = ui.add(text_edit(&mut text, name, width)).accessible_name(name);
    if response.has_focus() {
        if !is_editing {
            focus_all(ui, name, &text);
        }
        ui.data_mut(|data| data.insert_temp(id, (original, text)));
        return None;
    }
    ui.data_mut(|data| data.remove::<(String, String)>(id));
    let [entered, escaped] = [Key::Enter, Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
    (is_editing && !escaped && (entered || text != original)).then_some(text)
}
