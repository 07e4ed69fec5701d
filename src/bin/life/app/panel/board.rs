//! The cells under the pointer: drawing, selecting, placing, panning and zooming.

use std::rc::Rc;

use egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, Sense, StrokeKind, Ui};
use toruslife::{
    model::{Point, Rect, Universe},
    render::{Camera, Pixel},
};
use web_time::Instant;

use super::{
    pane::Pane,
    previews::Silhouette,
    theme::{ThemeColours, rgb},
};
use crate::app::{
    Request, Session,
    request::{Adjustment, Stroke, Tool},
    session::{Controls, Held},
};

/// Points of touchpad scrolling that double the zoom, as a notch of the wheel does.
const SCROLL_PER_DOUBLING: f32 = 100.0;
const HELD_SIDE: u64 = 1024;
/// A tiny torus repeats across the screen, and only this many copies of a rectangle are outlined.
const MOST_COPIES: usize = 64;

#[derive(Clone, Copy)]
enum Gesture {
    Pan,
    Stroke,
    /// Selecting from this cell. Nothing is selected until the pointer has moved.
    Select(Point),
}

/// A mouse button that is down, and what it is doing.
#[derive(Clone, Copy)]
struct Drag {
    gesture: Gesture,
    button: PointerButton,
    last_pixel: Pixel,
}

/// The picture of the pattern that has been picked up, kept until that pattern changes.
struct HeldPicture {
    of: Rc<Held>,
    silhouette: Option<Silhouette>,
}

#[derive(Default)]
pub struct Board {
    drag: Option<Drag>,
    held: Option<HeldPicture>,
}

impl Board {
    /// Returns the top-left corner of the cells' picture.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Controls<'_>) -> Pixel {
        let response = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG).accessible_name("Cells");
        let pane = Pane::of(ui, response.rect);
        if session.canvas.camera().picture() != pane.picture {
            session.ask(Adjustment::Resize(pane.picture));
        }
        let is_over = |point: Pos2| {
            response.rect.contains(point) && ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
        };
        let pointer =
            ui.input(|input| input.pointer.latest_pos()).filter(|&point| self.drag.is_some() || is_over(point));
        session.ask(Adjustment::Point(pointer.map(|point| pane.pixel(point))));

        // A click that closes a menu must not also draw.
        let is_free = !egui::Popup::is_any_open(ui.ctx());
        // Event by event, because a fast stroke has many in a frame.
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button, pressed: true, modifiers } if is_free && is_over(pos) => {
                    self.press(session, pane.pixel(pos), button, modifiers.shift);
                }
                Event::PointerMoved(point) => self.drag(session, pane.pixel(point)),
                Event::PointerButton { button, pressed: false, .. }
                    if self.drag.is_some_and(|drag| drag.button == button) =>
                {
                    self.release(session, Stroke::End);
                }
                Event::WindowFocused(false) => self.release(session, Stroke::End),
                Event::MouseWheel { unit, delta, .. } if pointer.is_some() => {
                    let doublings = if unit == MouseWheelUnit::Point { delta.y / SCROLL_PER_DOUBLING } else { delta.y };
                    session.ask(Adjustment::Zoom(doublings.clamp(-4.0, 4.0).exp2().into()));
                }
                Event::Zoom(factor) if pointer.is_some() && factor.is_normal() => {
                    session.ask(Adjustment::Zoom(factor.into()))
                }
                _ => {}
            }
        }
        if let Some(fingers) = ui.input(egui::InputState::multi_touch).filter(|fingers| is_over(fingers.start_pos)) {
            self.release(session, Stroke::Abort);
            let by = fingers.translation_delta * ui.pixels_per_point();
            session.ask(Adjustment::Pan(Pixel { x: by.x.into(), y: by.y.into() }));
            session.ask(Adjustment::Pinch(pane.pixel(fingers.center_pos), fingers.zoom_delta.into()));
        }

        if pointer.is_some() {
            ui.ctx().set_cursor_icon(match (self.drag.map(|drag| drag.gesture), session.editor.tool) {
                (Some(Gesture::Pan), _) => CursorIcon::Grabbing,
                (None, Tool::Move) if session.editor.held.is_none() => CursorIcon::Grab,
                _ => CursorIcon::Crosshair,
            });
        }
        self.paint(ui, pane, session);
        pane.corner
    }

    fn press(&mut self, session: &mut Controls<'_>, pixel: Pixel, button: PointerButton, shift: bool) {
        self.release(session, Stroke::End);
        let (camera, tool) = (*session.canvas.camera(), if shift { Tool::Select } else { session.editor.tool });
        let cell = camera.cell_at(pixel);
        let gesture = match (button, tool) {
            (PointerButton::Primary, _) if session.editor.held.is_some() => return session.ask(Request::PutDown(cell)),
            (PointerButton::Primary, Tool::Draw) if camera.pixels_per_cell() < 1.0 => {
                session.ask(Request::Tell(Ok("Zoom in to draw".into())));
                Gesture::Pan
            }
            (PointerButton::Primary, Tool::Draw) => {
                session.ask(Request::Stroke(Stroke::Begin(cell)));
                Gesture::Stroke
            }
            (PointerButton::Primary, Tool::Select) => {
                session.ask(Request::Select(None));
                Gesture::Select(cell)
            }
            _ => Gesture::Pan,
        };
        self.drag = Some(Drag { gesture, button, last_pixel: pixel });
    }

    fn drag(&mut self, session: &mut Controls<'_>, pixel: Pixel) {
        let Some(drag) = self.drag.as_mut().filter(|drag| drag.last_pixel != pixel) else { return };
        let (camera, last) = (*session.canvas.camera(), std::mem::replace(&mut drag.last_pixel, pixel));
        let (from, to) = (camera.cell_at(last), camera.cell_at(pixel));
        match drag.gesture {
            Gesture::Pan => session.ask(Adjustment::Pan(Pixel { x: pixel.x - last.x, y: pixel.y - last.y })),
            Gesture::Stroke if from == to || camera.pixels_per_cell() < 1.0 => {}
            Gesture::Stroke => session.ask(Request::Stroke(Stroke::Line(from, to))),
            Gesture::Select(anchor) => session.ask(Request::Select(Some(camera.universe().span(anchor, to)))),
        }
    }

    fn release(&mut self, session: &mut Controls<'_>, ending: Stroke) {
        if let Some(Drag { gesture: Gesture::Stroke, .. }) = self.drag.take() {
            session.ask(Request::Stroke(ending));
        }
    }

    fn paint(&mut self, ui: &Ui, pane: Pane, session: &Session) {
        let (colours, painter, camera) = (ThemeColours::of(ui), ui.painter(), session.canvas.camera_at(Instant::now()));
        let on_screen = |cells: Rect| {
            camera.universe().copies(cells, camera.visible()).take(MOST_COPIES).map(|copy| pane.rect(&camera, copy))
        };
        let outline = |rect: egui::Rect, colour: egui::Color32, tint: f32| {
            // It covers the grid lines, which are along the top and left of each cell.
            let line = painter.pixels_per_point().floor().max(1.0) / painter.pixels_per_point();
            let rect = egui::Rect::from_min_max(rect.min, rect.max + egui::Vec2::splat(line));
            painter.rect(rect, 0, colour.gamma_multiply(tint), (line, colour), StrokeKind::Inside);
        };
        if let Some(selection) = session.editor.selection {
            on_screen(selection).for_each(|rect| outline(rect, colours.selection, 0.14));
        }

        let pointed = session.canvas.pointer.map(|pixel| session.canvas.camera().cell_at(pixel));
        match (self.silhouette(ui, session), pointed) {
            (Some(held), pointed) => {
                let Point { x, y } = pointed.unwrap_or(camera.cell_at(camera.middle()));
                // A pattern that would reach past the plane is refused when it is put down.
                let room = Universe::REACH as u64 - x.unsigned_abs().max(y.unsigned_abs());
                let target = (held.cells.width().max(held.cells.height()) / 2 <= room).then(|| held.cells.moved(x, y));
                for rect in target.into_iter().flat_map(on_screen) {
                    outline(rect, colours.selection.gamma_multiply(0.5), 0.12);
                    held.paint(painter, rect, colours.selection);
                }
            }
            (None, Some(cell)) if session.editor.tool == Tool::Draw && shows_single_cells(&camera) => {
                outline(pane.rect(&camera, cell.into()), rgb(colours.cells.born).gamma_multiply(0.7), 0.0);
            }
            (None, _) => {}
        }
    }

    fn silhouette(&mut self, ui: &Ui, session: &Session) -> Option<&Silhouette> {
        let cached = self.held.take();
        let held = session.editor.held.as_ref()?;
        let picture = cached.filter(|picture| Rc::ptr_eq(held, &picture.of)).unwrap_or_else(|| HeldPicture {
            of: held.clone(),
            silhouette: Silhouette::of(ui.ctx(), held.shown(), HELD_SIDE),
        });
        self.held.insert(picture).silhouette.as_ref()
    }
}

fn shows_single_cells(camera: &Camera) -> bool {
    camera.pixels_per_cell() >= 6.0 * camera.picture().display_scale
}
