//! Between egui's points, a camera's pixels and cells.

use egui::Ui;
use toruslife::{
    model::{Point, Rect},
    render::{Camera, Picture, Pixel},
};

/// A part of the window in whole physical pixels, for a camera to draw into.
#[derive(Clone, Copy)]
pub struct Pane {
    pub corner: Pixel,
    pub picture: Picture,
}

impl Pane {
    pub fn of(ui: &Ui, rect: egui::Rect) -> Self {
        let scale = ui.pixels_per_point();
        let [start, end] = [rect.min, rect.max].map(|corner| (corner.max(egui::Pos2::ZERO) * scale).round());
        let size = (end - start).max(egui::Vec2::splat(1.0));
        Self {
            corner: Pixel { x: start.x.into(), y: start.y.into() },
            picture: Picture { width: size.x as u32, height: size.y as u32, display_scale: scale.into() },
        }
    }

    pub fn pixel(self, point: egui::Pos2) -> Pixel {
        // A pointer is on whole pixels, which dividing by the scale has blurred.
        let physical = |along: f32| (f64::from(along) * self.picture.display_scale * 64.0).round() / 64.0;
        Pixel { x: physical(point.x) - self.corner.x, y: physical(point.y) - self.corner.y }
    }

    /// Where a camera shows a rectangle of cells. Edges that are very far off are brought nearer.
    pub fn rect(self, camera: &Camera, cells: Rect) -> egui::Rect {
        let point = |x, y| {
            let pixel = camera.pixel_of(Point { x, y });
            let along = |pixel: f64| (pixel.clamp(-1e6, 1e6) / self.picture.display_scale) as f32;
            egui::pos2(along(self.corner.x + pixel.x), along(self.corner.y + pixel.y))
        };
        egui::Rect::from_min_max(point(cells.left, cells.top), point(cells.right, cells.bottom))
    }
}
