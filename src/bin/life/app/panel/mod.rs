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

use std::rc::Rc;

use egui::{CentralPanel, Context, Frame, Margin, ScrollArea, Ui};
use toruslife::render::Pixel;

use self::{board::Board, dialogs::Dialogs, menu::Menu, theme::ThemeColours, widgets::Button};
use super::{Command, history::Beginning, request::Adjustment, session::Controls};

const SIDEBAR_WIDTH: f32 = 300.0;
/// A narrower window starts without the sidebar.
const ROOM_FOR_SIDEBAR: f32 = 760.0;
/// Over a narrower strip of cells, there is no graph.
const LEAST_BOARD: f32 = 200.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Patterns,
    Universe,
    View,
}

/// The top-left corners of the pictures of the cells, in the window's physical pixels.
#[derive(Clone, Copy, Default)]
pub struct PictureCorners {
    pub board: Pixel,
    pub minimap: Pixel,
}

/// The last layout, to tell when the sidebar should open or close by itself.
struct LastSeen {
    had_room_for_sidebar: bool,
    run: Rc<Beginning>,
}

#[derive(Default)]
pub struct Panel {
    tab: Tab,
    menu: Menu,
    board: Board,
    dialogs: Dialogs,
    last_seen: Option<LastSeen>,
    pub corners: PictureCorners,
}

impl Panel {
    pub fn prepare(context: &Context) {
        theme::install(context);
        // egui's own zoom, on Ctrl with + or -, would give those keys a second meaning.
        context.options_mut(|options| options.zoom_with_keyboard = false);
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Controls<'_>) {
        let colours = ThemeColours::of(ui);
        session.ask(Adjustment::Palette(colours.cells));
        self.auto_toggle_sidebar(ui, session);
        let bar = |across, down| Frame::new().fill(colours.panel).inner_margin(Margin::symmetric(across, down));

        egui::Panel::top("toolbar").frame(bar(10, 9)).show(ui, |ui| toolbar::show(ui, session));
        egui::Panel::bottom("status").frame(bar(12, 5)).show(ui, |ui| status_bar::show(ui, session));
        if session.shown.sidebar {
            let sidebar = egui::Panel::left("sidebar").resizable(false).exact_size(SIDEBAR_WIDTH).frame(bar(12, 10));
            sidebar.show(ui, |ui| self.sidebar(ui, session));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            let area = ui.max_rect();
            self.corners.board = self.board.show(ui, session);
            self.corners.minimap = minimap::show(ui, area, session).unwrap_or_default();
            let graph_top = (area.width() >= LEAST_BOARD).then(|| graph::show(ui, area, session)).flatten();
            cards::show(ui, area.with_max_y(graph_top.unwrap_or(area.bottom())), session);
        });
        help::show(ui, session);
        self.dialogs.show(ui, session);
    }

    /// In a narrow window, the sidebar gives way to the cells whenever there are new ones to see.
    fn auto_toggle_sidebar(&mut self, ui: &Ui, session: &mut Controls<'_>) {
        let (has_room, run) = (ui.available_width() >= ROOM_FOR_SIDEBAR, session.history.present().beginning());
        let last_seen = self.last_seen.replace(LastSeen { had_room_for_sidebar: has_room, run: run.clone() });
        let room_has_changed = last_seen.as_ref().is_none_or(|last| last.had_room_for_sidebar != has_room);
        let is_new_run = last_seen.is_some_and(|last| !Rc::ptr_eq(&last.run, run));
        if room_has_changed || (is_new_run && !has_room) {
            session.ask(Adjustment::Sidebar(has_room));
        }
    }

    fn sidebar(&mut self, ui: &mut Ui, session: &mut Controls<'_>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let files = [
                ("New", Command::New),
                ("Open…", Command::Open),
                ("Save…", Command::Save),
                ("Picture…", Command::SavePicture),
            ];
            let share = ui.available_width() / files.len() as f32 - 2.0;
            files.into_iter().for_each(|(name, command)| Button::text(name).wide(share).show_for(ui, session, command));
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
