//! The controls around and over the cells. They read a session, and change it by requests.

mod board;
mod cards;
mod dialogs;
mod graph;
mod help;
mod icons;
mod menu;
mod minimap;
mod pane;
mod previews;
mod settings;
mod status_bar;
#[cfg(test)]
mod tests;
mod theme;
mod toolbar;
mod widgets;

use egui::{CentralPanel, Context, Frame, Margin, ScrollArea, Ui};
use toruslife::render::Pixel;

use self::{board::Board, dialogs::Dialogs, menu::Menu, theme::Tones, widgets::Button};
use super::{Command, Session};

const SIDEBAR_WIDTH: f32 = 300.0;
/// A narrower window starts without the sidebar.
const ROOM_FOR_SIDEBAR: f32 = 760.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Patterns,
    Universe,
    View,
}

/// Where in the window the pictures of the cells go, in physical pixels.
#[derive(Clone, Copy, Default)]
pub struct Places {
    pub board: Pixel,
    pub minimap: Pixel,
}

#[derive(Default)]
pub struct Panel {
    tab: Tab,
    menu: Menu,
    board: Board,
    dialogs: Dialogs,
    pub places: Places,
}

impl Panel {
    pub fn prepare(context: &Context) {
        theme::install(context);
        // Ctrl and + or - would be two keys in one.
        context.options_mut(|options| options.zoom_with_keyboard = false);
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let tones = Tones::of(ui);
        session.canvas.look.palette = tones.cells;
        let has_sidebar = *session.shown.sidebar.get_or_insert(ui.available_width() >= ROOM_FOR_SIDEBAR);
        let bar = |across, down| Frame::new().fill(tones.panel).inner_margin(Margin::symmetric(across, down));

        egui::Panel::top("toolbar").frame(bar(10, 9)).show(ui, |ui| toolbar::show(ui, session));
        egui::Panel::bottom("status").frame(bar(12, 5)).show(ui, |ui| status_bar::show(ui, session));
        if has_sidebar {
            let sidebar = egui::Panel::left("sidebar").resizable(false).exact_size(SIDEBAR_WIDTH).frame(bar(12, 10));
            sidebar.show(ui, |ui| self.sidebar(ui, session));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            let area = ui.max_rect();
            self.places.board = self.board.show(ui, session);
            self.places.minimap = minimap::show(ui, area, session).unwrap_or_default();
            graph::show(ui, area, session);
            cards::show(ui, area, session);
        });
        help::show(ui, session);
        self.dialogs.show(ui, session);
    }

    fn sidebar(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let files = [
                ("New", Command::New),
                ("Open…", Command::Open),
                ("Save…", Command::Save),
                ("Picture…", Command::SavePicture),
            ];
            let share = ui.available_width() / files.len() as f32 - 2.0;
            files.into_iter().for_each(|(name, command)| Button::text(name).wide(share).gives(ui, session, command));
        });
        let tabs = [(Tab::Patterns, "Patterns"), (Tab::Universe, "Universe"), (Tab::View, "View")];
        self.tab = widgets::choices(ui, self.tab, &tabs).unwrap_or(self.tab);
        let scrolling = ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        match self.tab {
            Tab::Patterns => self.menu.show(ui, session),
            Tab::Universe => _ = scrolling.show(ui, |ui| settings::universe(ui, session)),
            Tab::View => _ = scrolling.show(ui, |ui| settings::view(ui, session)),
        }
    }
}
