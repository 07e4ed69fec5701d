//! Which cells are under which pixels.

use crate::model::{Rect, Torus, Viewport};

/// The size of what is drawn into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    /// In physical pixels.
    pub width: u32,
    /// In physical pixels.
    pub height: u32,
    /// Physical pixels to a logical one.
    pub display_scale: f64,
}

/// A place in a [`Picture`], or a distance across it, in physical pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pixel {
    /// From the left.
    pub x: f64,
    /// From the top.
    pub y: f64,
}

/// Looks at a torus that is repeated without end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    torus: Torus,
    picture: Picture,
    /// What the middle of the picture shows, in cells from the torus's top-left corner.
    centre: [f64; 2],
    /// Pixels to a cell, before rounding.
    zoom: f64,
}

/// The largest cells, and the largest that fitting makes them, in logical pixels.
const CLOSEST: f64 = 128.0;
const CLOSEST_FIT: f64 = 20.0;

impl Camera {
    /// Looks at the middle of the torus, with cells of this many logical pixels.
    pub fn new(torus: Torus, picture: Picture, cell_size: f64) -> Self {
        let rect = torus.rect();
        let mut camera = Self {
            torus,
            picture,
            centre: [-rect.left as f64, -rect.top as f64],
            zoom: cell_size * picture.display_scale,
        };
        camera.resize(picture);
        camera
    }

    /// The torus that it looks at.
    pub fn torus(&self) -> Torus {
        self.torus
    }

    /// What it draws into.
    pub fn picture(&self) -> Picture {
        self.picture
    }

    /// Keeps the middle where it is, and cells as large as they look.
    pub fn resize(&mut self, picture: Picture) {
        self.zoom *= picture.display_scale / self.picture.display_scale;
        self.picture = Picture { width: picture.width.max(1), height: picture.height.max(1), ..picture };
        self.set_zoom(self.zoom);
    }

    /// The middle of the picture.
    pub fn middle(&self) -> Pixel {
        let [x, y] = self.pixels().map(|side| side / 2.0);
        Pixel { x, y }
    }

    /// Drags the cells across the picture.
    pub fn pan(&mut self, by: Pixel) {
        let (cell, sides) = (self.pixels_per_cell(), self.sides());
        for (axis, by) in [by.x, by.y].into_iter().enumerate() {
            self.centre[axis] = (self.centre[axis] - by / cell).rem_euclid(sides[axis]);
        }
    }

    /// Zooms in by a factor, and keeps what is under one pixel there.
    pub fn zoom_about(&mut self, anchor: Pixel, factor: f64) {
        let (before, middle) = (self.pixels_per_cell(), self.middle());
        self.set_zoom(self.zoom * factor);
        let shift = 1.0 - self.pixels_per_cell() / before;
        self.pan(Pixel { x: (anchor.x - middle.x) * shift, y: (anchor.y - middle.y) * shift });
    }

    /// Shows all of a rectangle, with some room around it.
    pub fn fit(&mut self, rect: Rect) {
        let Rect { left, top, right, bottom } = rect.relative_to(self.torus.rect());
        self.centre = [(left + right) as f64 / 2.0, (top + bottom) as f64 / 2.0];
        let zoom = (0.9 * self.zoom_to_fill(rect)).min(CLOSEST_FIT * self.picture.display_scale);
        self.set_zoom(if zoom >= 1.0 { zoom.floor() } else { zoom });
        self.pan(Pixel::default());
    }

    /// Physical pixels to a cell. From 1 up it is a whole number, so that all cells look alike.
    pub fn pixels_per_cell(&self) -> f64 {
        if self.zoom >= 1.0 { self.zoom.round() } else { self.zoom }
    }

    /// The blocks to draw: the smallest that no pixel grid can miss.
    pub fn viewport(&self) -> Viewport {
        let cell = self.pixels_per_cell();
        let scale = (-cell.log2()).ceil().clamp(0.0, 30.0) as u32;
        let all = Viewport::whole(self.torus, scale).blocks;
        let [left, top] = self.corner_cell().map(|cell| i64::from(cell >> scale));
        // With one to spare at either end, and one for the short block at the seam.
        let [across, down] = self.pixels().map(|pixels| ((pixels / cell) as u64 >> scale) + 3);
        Viewport { scale, blocks: Rect::new(left, top, across.min(all.width()), down.min(all.height())) }
    }

    /// Where the picture's top-left corner is, in cells from that of the copy in the middle.
    pub(super) fn corner(&self) -> [f64; 2] {
        let cell = self.pixels_per_cell();
        [0, 1].map(|axis| (self.centre[axis] * cell - self.pixels()[axis] / 2.0).round() / cell)
    }

    /// The cell that the corner is in.
    pub(super) fn corner_cell(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.corner()[axis].floor().rem_euclid(self.sides()[axis]) as u32)
    }

    pub(super) fn sides(&self) -> [f64; 2] {
        [self.torus.width(), self.torus.height()].map(f64::from)
    }

    fn pixels(&self) -> [f64; 2] {
        [self.picture.width, self.picture.height].map(f64::from)
    }

    fn zoom_to_fill(&self, rect: Rect) -> f64 {
        let [width, height] = self.pixels();
        (width / rect.width() as f64).min(height / rect.height() as f64)
    }

    fn set_zoom(&mut self, zoom: f64) {
        // Far enough to see the torus among its copies, and no further than draw.wgsl can count.
        let countable = self.pixels()[0].max(self.pixels()[1]) / f64::from(2 * Torus::MAX_SIDE);
        let furthest = (self.zoom_to_fill(self.torus.rect()) / 3.0).clamp(countable, 1.0);
        self.zoom = zoom.min(CLOSEST * self.picture.display_scale).max(furthest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PICTURE: Picture = Picture { width: 800, height: 600, display_scale: 1.0 };

    fn cell_under(camera: &Camera, pixel: Pixel) -> [f64; 2] {
        let [left, top] = camera.corner();
        [left + pixel.x / camera.pixels_per_cell(), top + pixel.y / camera.pixels_per_cell()]
    }

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer() {
        let mut camera = Camera::new(Torus::DEFAULT, PICTURE, 4.0);
        let pointer = Pixel { x: 120.0, y: 500.0 };
        for factor in [2.0, 2.0, 0.5, 0.25, 0.125] {
            let before = cell_under(&camera, pointer);
            camera.zoom_about(pointer, factor);
            let after = cell_under(&camera, pointer);
            let pixels_off = (after[0] - before[0]).hypot(after[1] - before[1]) * camera.pixels_per_cell();
            assert!(pixels_off < 1.0, "{before:?} {after:?}");
        }
    }

    #[test]
    fn fitting_shows_the_whole_rectangle() {
        let mut camera = Camera::new(Torus::DEFAULT, PICTURE, 1.0);
        for rect in [Rect::new(500, -90, 3, 3), Rect::new(-40, 0, 700, 20), Torus::DEFAULT.rect()] {
            camera.fit(rect);
            let [left, top] = cell_under(&camera, Pixel::default());
            let [right, bottom] = cell_under(&camera, Pixel { x: 800.0, y: 600.0 });
            let shown = Rect { left: left as i64, top: top as i64, right: right as i64, bottom: bottom as i64 };
            assert_eq!(shown.union(rect.relative_to(Torus::DEFAULT.rect())), shown);
        }
    }

    #[test]
    fn a_view_is_never_much_larger_than_the_picture() {
        for (width, height) in [(1, 1), (16_000_000, 100), (1 << 30, 1 << 30)] {
            for picture in [PICTURE, Picture { width: 0, height: 0, display_scale: 1.5 }] {
                let mut camera = Camera::new(Torus::new(width, height).unwrap(), picture, CLOSEST);
                for _ in 0..90 {
                    assert!((1..=803 * 603).contains(&camera.viewport().area()), "{camera:?}");
                    camera.zoom_about(Pixel { x: 3.0, y: 7.0 }, 0.7);
                }
            }
        }
    }
}
