//! The pattern menu. Only the rows in view are laid out, so its length does not matter.

use std::{collections::HashSet, sync::Arc};

use egui::{
    Align, Align2, Color32, FontId, Layout, Rect, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, accesskit::Role, pos2,
    text::LayoutJob, vec2,
};

use super::{
    icons::Icon,
    previews::Previews,
    theme::{ThemeColours, rgb},
    widgets::{self, Button},
};
use crate::app::{
    Command, Request, keys,
    library::{Item, Library, Source},
    session::Controls,
};

const HEADING_HEIGHT: f32 = 30.0;
const ITEM_HEIGHT: f32 = 64.0;
const PICTURE_SIDE: f32 = 52.0;

enum Row {
    /// A category's heading. `found` is how many of its items match the search.
    Category {
        number: usize,
        found: usize,
        is_open: bool,
    },
    Item(Arc<Item>),
}

#[derive(Default)]
pub struct Menu {
    search: String,
    /// The categories that the user has folded or unfolded. Only the built-in ones start open.
    toggled: HashSet<usize>,
    /// The rows, each with the y of its bottom edge.
    rows: Vec<(Row, f32)>,
    /// How many categories there were when the rows were listed. `None` has them listed again.
    listed: Option<usize>,
    previews: Previews,
}

impl Menu {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Controls<'_>) {
        let field = widgets::text_edit(&mut self.search, "Search", f32::INFINITY).hint_text("Search patterns");
        let field = ui.add(field).accessible_name("Search");
        let mut scrolling = ScrollArea::vertical().auto_shrink(false);
        if field.changed() {
            self.toggled.clear();
            (self.listed, scrolling) = (None, scrolling.vertical_scroll_offset(0.0));
        }
        if self.listed != Some(session.library.categories.len()) {
            self.list(&session.library);
        }
        let first = self.rows.iter().find_map(|(row, _)| if let Row::Item(item) = row { Some(item) } else { None });
        match first {
            Some(item) if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) => {
                load(session, item)
            }
            _ if self.rows.is_empty() => _ = ui.weak("No pattern has those words."),
            _ => {}
        }
        scrolling.show_viewport(ui, |ui, viewport| {
            ui.set_height(self.rows.last().map_or(0.0, |&(_, bottom)| bottom));
            let (corner, width) = (ui.max_rect().min, ui.available_width());
            let first = self.rows.partition_point(|&(_, bottom)| bottom < viewport.top());
            for (row, bottom) in
                self.rows[first..].iter().take_while(|(_, bottom)| bottom - ITEM_HEIGHT < viewport.bottom())
            {
                let rect = |height| Rect::from_min_size(corner + vec2(0.0, bottom - height), vec2(width, height));
                match *row {
                    Row::Item(ref item) => item_row(ui, rect(ITEM_HEIGHT), item, &mut self.previews, session),
                    Row::Category { number, found, is_open } => {
                        if heading_row(
                            ui,
                            rect(HEADING_HEIGHT),
                            number,
                            &session.library.categories[number].title,
                            found,
                            is_open,
                        ) {
                            self.toggled = &self.toggled ^ &HashSet::from([number]);
                            self.listed = None;
                        }
                    }
                }
            }
        });
    }

    /// Lists the rows. A search puts its best answers first, among categories and within them.
    fn list(&mut self, library: &Library) {
        let search = self.search.trim().to_lowercase();
        let mut categories: Vec<(usize, Vec<_>)> = (library.categories.iter().enumerate())
            .map(|(number, category)| {
                (number, category.items.iter().filter_map(|item| Some((item.distance_from(&search)?, item))).collect())
            })
            .filter(|(_, found): &(_, Vec<_>)| !found.is_empty())
            .collect();
        categories.iter_mut().for_each(|(_, found)| found.sort_by_key(|&(distance, _)| distance));
        categories.sort_by_key(|(_, found)| found[0].0);

        let mut bottom = 0.0;
        let rows = categories.into_iter().flat_map(|(number, found)| {
            let is_open = (number < library.built_in || !search.is_empty()) != self.toggled.contains(&number);
            let heading = (Row::Category { number, found: found.len(), is_open }, HEADING_HEIGHT);
            let items =
                found.into_iter().filter(move |_| is_open).map(|(_, item)| (Row::Item(item.clone()), ITEM_HEIGHT));
            std::iter::once(heading).chain(items)
        });
        let placed = |(row, height): (Row, f32)| {
            bottom += height;
            (row, bottom)
        };
        (self.rows, self.listed) = (rows.map(placed).collect(), Some(library.categories.len()));
    }
}

fn load(session: &mut Controls<'_>, item: &Arc<Item>) {
    let item = item.clone();
    match item.source {
        Source::BuiltIn(entry) => session.ask(Command::Load(entry.name)),
        _ => session.mailbox.work(move || Ok(Request::Load(item.title.clone(), item.document()?, None))),
    }
}

/// Paints text that is cut short after so many rows.
fn clipped(ui: &Ui, rect: Rect, text: &str, size: f32, colour: Color32, max_rows: usize) {
    let mut job = LayoutJob::simple(text.chars().take(200).collect(), FontId::proportional(size), colour, rect.width());
    (job.wrap.max_rows, job.wrap.break_anywhere) = (max_rows, max_rows == 1);
    ui.painter().galley(rect.min, ui.painter().layout_job(job), colour);
}

/// Draws a category's heading, and says whether it was clicked.
fn heading_row(ui: &Ui, rect: Rect, number: usize, title: &str, found: usize, is_open: bool) -> bool {
    let (colours, response) =
        (ThemeColours::of(ui), ui.interact(rect, ui.scope_id().with(("category", number)), Sense::click()));
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, title));
    let colour = if response.hovered() || response.has_focus() { colours.strong } else { colours.weak };
    if is_open { Icon::UNFOLDED } else { Icon::FOLDED }.paint(
        ui.painter(),
        rect.left_center() + vec2(8.0, 0.0),
        colour,
    );
    let words = Rect::from_min_max(rect.min + vec2(20.0, 8.0), rect.max - vec2(48.0, 0.0));
    clipped(ui, words, &title.to_uppercase(), 11.5, colour, 1);
    ui.painter().text(
        rect.right_center() - vec2(10.0, 0.0),
        Align2::RIGHT_CENTER,
        found,
        FontId::proportional(11.5),
        colours.weak,
    );
    response.clicked()
}

fn item_row(ui: &mut Ui, rect: Rect, item: &Arc<Item>, previews: &mut Previews, session: &mut Controls<'_>) {
    let (colours, id) = (ThemeColours::of(ui), ui.scope_id().with(Arc::as_ptr(item).addr()));
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &item.title));
    let name = if let Source::BuiltIn(entry) = item.source { Some(entry.name) } else { None };
    let is_loaded = session.history.present().beginning().name == name.unwrap_or(&item.title);
    let is_pointed_at = ui.rect_contains_pointer(rect) || response.has_focus();
    if is_loaded || is_pointed_at {
        ui.painter().rect_filled(
            rect.shrink2(vec2(0.0, 1.0)),
            8,
            if is_loaded { colours.chosen } else { colours.control },
        );
    }

    let preview = previews.of(ui.ctx(), item);
    let square = Rect::from_min_size(rect.min + vec2(6.0, 6.0), vec2(PICTURE_SIDE, PICTURE_SIDE));
    ui.painter().rect_filled(square, 6, rgb(colours.cells.dead));
    if let Some(silhouette) = preview.and_then(|preview| preview.silhouette.as_ref()) {
        silhouette.paint_within(ui.painter(), square.shrink(5.0), rgb(colours.cells.alive), rgb(colours.cells.dead));
    }

    let mut corner = ui.new_child(UiBuilder::new().id_salt(id).layout(Layout::right_to_left(Align::Center)).max_rect(
        Rect::from_min_max(pos2(square.right(), rect.top() + 2.0), pos2(rect.right() - 8.0, rect.top() + 28.0)),
    ));
    if let Some(key) = name.and_then(|name| keys::key_for(Command::Load(name))) {
        widgets::key_cap(&mut corner, &key);
    }
    if is_pointed_at || is_loaded {
        let stamp = corner.add(Button::icon(Icon::STAMP, &format!("Stamp {}", item.title)));
        if stamp.on_hover_text("Stamp it into this universe").clicked() {
            let item = item.clone();
            session.mailbox.work(move || Ok(Request::Hold(item.document()?)));
        }
    }

    let words = Rect::from_min_max(square.right_top() + vec2(10.0, 1.0), rect.max - vec2(8.0, 0.0));
    clipped(ui, words.with_max_x(corner.min_rect().left() - 4.0), &item.title, 14.0, colours.strong, 1);
    let description =
        preview.filter(|_| item.description.is_empty()).map_or(&item.description, |preview| &preview.description);
    clipped(ui, words.translate(vec2(0.0, 21.0)), description, 12.0, colours.weak, 2);
    let tip = |ui: &mut Ui| {
        ui.set_max_width(340.0);
        ui.strong(&item.title);
        ui.label(description);
    };
    if response.on_hover_ui(tip).clicked() {
        load(session, item);
    }
}
