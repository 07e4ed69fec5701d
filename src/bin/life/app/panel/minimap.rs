//! The whole universe in a corner, with the view marked on it.

use egui::{Area, Id, Sense, StrokeKind, Ui, vec2};
use toruslife::{
    model::Torus,
    render::{Camera, Pixel},
};

use super::{pane::Pane, theme::ThemeColours};
use crate::app::{request::Adjustment, session::Controls};

const SIDE: f32 = 132.0;
const LEAST_BOARD: f32 = 3.0 * SIDE;

/// Returns the top-left corner of the minimap's picture, if it is shown.
pub fn show(ui: &Ui, board: egui::Rect, session: &mut Controls<'_>) -> Option<Pixel> {
    let before = session.canvas.overview;
    session.ask(Adjustment::Overview(None));
    let (universe, visible) = (session.canvas.camera().universe(), session.canvas.camera().visible());
    let bounds = session.status.latest().and_then(|reading| reading.measurement.bounds)?;
    // The minimap is for finding cells that are out of sight, so it hides when there are none.
    let spans_the_torus = universe.is_bounded()
        && visible.width() >= universe.rect().width()
        && visible.height() >= universe.rect().height();
    let shows_all = universe.copies(bounds, visible).take(256).any(|copy| visible.contains(copy)) || spans_the_torus;
    let id = Id::unique("minimap");
    let is_dragged = ui.ctx().is_being_dragged(id.with("map"));
    let is_useful = !shows_all || is_dragged;
    if !session.shown.minimap || !is_useful || board.size().min_elem() < LEAST_BOARD {
        return None;
    }
    // A torus is shown whole, unless the cells and the view are in a small part of it.
    let both = bounds.union(visible);
    let torus = universe
        .torus()
        .filter(|torus| both.width() > u64::from(torus.width() / 4) || both.height() > u64::from(torus.height() / 4));
    let whole = torus.map_or(both, Torus::rect);
    let sides = torus.map_or(vec2(1.0, 1.0), |torus| vec2(torus.width() as f32, torus.height() as f32));
    let size = (sides / sides.max_elem() * SIDE).max(vec2(24.0, 24.0)).round();
    let rect = egui::Rect::from_min_size(board.max - size - vec2(14.0, 14.0), size);
    let pane = Pane::of(ui, rect);
    let fitting = (f64::from(pane.picture.width) / whole.width() as f64)
        .min(f64::from(pane.picture.height) / whole.height() as f64);
    // The map's camera holds still during a drag, which on the plane would otherwise widen it without end.
    let camera = before.filter(|_| is_dragged).unwrap_or_else(|| {
        Camera::framing(universe, pane.picture, whole, if torus.is_some() { fitting } else { 0.9 * fitting })
    });
    session.ask(Adjustment::Overview(Some(camera)));

    Area::new(id).fixed_pos(rect.min).fade_in(false).show(ui.ctx(), |ui| {
        let colours = ThemeColours::of(ui);
        ui.allocate_space(size);
        let response = ui.interact(rect, id.with("map"), Sense::CLICK | Sense::DRAG).accessible_name("Minimap");
        if let Some(point) = response.interact_pointer_pos() {
            session.ask(Adjustment::CentreOn(camera.cell_at(pane.pixel(rect.clamp(point)))));
        }
        ui.painter().rect_stroke(rect, 2, (4.0, colours.card), StrokeKind::Outside);
        ui.painter().rect_stroke(rect.expand(4.0), 6, (1.0, colours.line), StrokeKind::Outside);
        for copy in universe.copies(visible, whole).take(4) {
            let view = pane.rect(&camera, copy);
            let view = view.union(egui::Rect::from_center_size(view.center(), vec2(6.0, 6.0)));
            ui.painter_at(rect).rect_stroke(view, 1, (1.5, super::theme::rgb(colours.cells.seam)), StrokeKind::Middle);
        }
    });
    Some(pane.corner)
}
