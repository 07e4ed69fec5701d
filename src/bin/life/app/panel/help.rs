//! Life's rules, and the key table.

use egui::{Align, Id, Layout, Modal, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use toruslife::model::Rule;

use super::{
    icons::Icon,
    theme::{ThemeColours, rgb},
    widgets::{Button, heading, key_cap},
};
use crate::app::{
    Command,
    keys::{self, Hint},
    session::Controls,
};

/// The cases of the rule: a name, a sentence, and an example of 3x3 cells in reading order.
const CASES: [(&str, &str, &str); 4] = [
    ("Birth", "A dead cell with exactly three", "O.O....O."),
    ("Survival", "A live cell with two or three", "O...O..O."),
    ("Loneliness", "A live cell with fewer dies", "..O.O...."),
    ("Crowding", "A live cell with more dies", "OO..OO.O."),
];
const COLUMN_WIDTH: f32 = 290.0;

pub fn show(ui: &Ui, session: &mut Controls<'_>) {
    if !session.shown.help {
        return;
    }
    let room = ui.ctx().content_rect().size() - vec2(64.0, 64.0);
    let columns = ((room.x / COLUMN_WIDTH) as usize).clamp(1, 3);
    let modal =
        Modal::new(Id::unique("help")).frame(ThemeColours::of(ui).card(ui).inner_margin(20)).show(ui.ctx(), |ui| {
            ui.set_width((columns as f32 * (COLUMN_WIDTH + 16.0)).min(room.x));
            ui.horizontal(|ui| {
                ui.heading(RichText::new("Conway's Game of Life").strong());
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    Button::icon(Icon::CLOSE, "Close the help").show_for(ui, session, Command::Help);
                });
            });
            ScrollArea::vertical().max_height(room.y - 60.0).min_scrolled_height(room.y - 60.0).show(ui, |ui| {
                ui.label(
                    "Every generation, all cells change at once, each by how many of its eight neighbours are alive.",
                );
                for cases in CASES.chunks(if columns == 3 { 4 } else { columns }) {
                    ui.columns(cases.len(), |parts| {
                        parts.iter_mut().zip(cases).for_each(|(ui, case)| rule_case(ui, case))
                    });
                }
                ui.separator();
                ui.columns(columns, key_table);
            });
        });
    if modal.backdrop_response.clicked() {
        session.ask(Command::Help);
    }
}

fn rule_case(ui: &mut Ui, &(name, words, cells): &(&str, &str, &str)) {
    const CELL: f32 = 13.0;
    let colours = ThemeColours::of(ui);
    let alive = |index: usize| cells.as_bytes()[index] == b'O';
    let neighbours = (0..9).filter(|&index| index != 4 && alive(index)).count() as u32;
    let (rect, _) = ui.allocate_exact_size(vec2(6.0 * CELL + 36.0, 3.0 * CELL), Sense::hover());
    Icon::ARROW.paint(ui.painter(), rect.center(), colours.weak);
    for (left, middle) in [(rect.left(), alive(4)), (rect.right() - 3.0 * CELL, Rule::LIFE.next(alive(4), neighbours))]
    {
        for index in 0..9 {
            let corner = egui::pos2(left, rect.top()) + CELL * vec2((index % 3) as f32, (index / 3) as f32);
            let colour = match (index == 4, if index == 4 { middle } else { alive(index) }) {
                (true, true) => rgb(colours.cells.born),
                (false, true) => colours.weak,
                (_, false) => colours.control,
            };
            ui.painter().rect_filled(Rect::from_min_size(corner, vec2(CELL - 2.0, CELL - 2.0)), 2, colour);
        }
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.strong(name);
    ui.label(RichText::new(words).small().weak());
}

/// Each topic goes in the column that is shortest so far.
fn key_table(columns: &mut [Ui]) {
    let hint = |keys: &str, effect| Hint { keys: vec![keys.into()], effect };
    let mouse = vec![hint("Drag", "use the tool"), hint("Right drag", "pan"), hint("Wheel", "zoom")];
    for (topic, hints) in keys::hints().into_iter().chain([("Mouse", mouse)]) {
        let Some(ui) = columns.iter_mut().min_by_key(|ui| ui.min_rect().height() as u32) else { return };
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(3.0, 3.0), 20.0);
        ui.add_space(8.0);
        heading(ui, topic);
        for Hint { keys, effect } in hints {
            ui.horizontal(|ui| {
                ui.label(RichText::new(effect).size(13.0));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(20.0);
                    keys.iter().rev().for_each(|key| key_cap(ui, key));
                });
            });
        }
    }
}
