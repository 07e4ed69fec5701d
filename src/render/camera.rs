//! Which cells are under which pixels.

use crate::model::{Point, Rect, Torus, Universe, Viewport};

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

/// Looks at the plane, or at a torus that is repeated without end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    universe: Universe,
    picture: Picture,
    /// What the middle of the picture shows, across and down.
    centre: [AxisPosition; 2],
    /// Pixels to a cell, before rounding.
    zoom: f64,
    /// Whether large cells are a whole number of pixels.
    snaps: bool,
}

/// A place on one axis, counted from the universe's anchor. A float alone would lose whole cells
/// far from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct AxisPosition {
    pub cell: i128,
    /// How far into the cell, from 0 to 1.
    pub offset: f64,
}

impl AxisPosition {
    fn midway(start: i64, end: i64, anchor: i64) -> Self {
        let sum = i128::from(start) + i128::from(end);
        Self { cell: (sum >> 1) - i128::from(anchor), offset: (sum & 1) as f64 / 2.0 }
    }

    fn plus(self, cells: f64) -> Self {
        let offset = self.offset + (cells - cells.floor());
        Self { cell: self.cell + cells.floor() as i128 + offset as i128, offset: offset.fract() }
    }
}

/// The largest cells, and the largest that fitting makes them, in logical pixels.
const CLOSEST: f64 = 128.0;
const CLOSEST_FIT: f64 = 20.0;

impl Camera {
    /// Looks at the origin, with cells of this many logical pixels.
    pub fn new(universe: impl Into<Universe>, picture: Picture, cell_size: f64) -> Self {
        let universe = universe.into();
        let Point { x, y } = universe.anchor();
        let centre = [x, y].map(|anchor| AxisPosition::midway(0, 0, anchor));
        let mut camera = Self { universe, picture, centre, zoom: cell_size * picture.display_scale, snaps: true };
        camera.resize(picture);
        camera
    }

    /// Looks at the middle of a rectangle, with cells of exactly this many physical pixels.
    pub fn framing(universe: impl Into<Universe>, picture: Picture, rect: Rect, pixels_per_cell: f64) -> Self {
        let mut camera = Self { snaps: false, ..Self::new(universe, picture, 1.0) };
        camera.set_zoom(pixels_per_cell);
        camera.centre_on(rect);
        camera
    }

    /// What it looks at.
    pub fn universe(&self) -> Universe {
        self.universe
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
        let cell = self.pixels_per_cell();
        self.centre = [self.centre[0].plus(-by.x / cell), self.centre[1].plus(-by.y / cell)];
        [self.centre[0].cell, self.centre[1].cell] = self.universe.nearest_inside(self.centre.map(|along| along.cell));
    }

    /// Zooms in by a factor, and keeps what is under one pixel there.
    pub fn zoom_about(&mut self, anchor: Pixel, factor: f64) {
        let (before, middle) = (self.pixels_per_cell(), self.middle());
        self.set_zoom(self.zoom * factor);
        let shift = 1.0 - self.pixels_per_cell() / before;
        self.pan(Pixel { x: (anchor.x - middle.x) * shift, y: (anchor.y - middle.y) * shift });
    }

    /// A camera part of the way through a zoom, whose cells may be of any size.
    #[must_use]
    pub fn magnified(mut self, anchor: Pixel, factor: f64) -> Self {
        (self.zoom, self.snaps) = (self.pixels_per_cell(), false);
        self.zoom_about(anchor, factor);
        self
    }

    /// Shows all of a rectangle, with some room around it.
    pub fn fit(&mut self, rect: Rect) {
        let zoom = (0.9 * self.zoom_to_fill(rect)).min(CLOSEST_FIT * self.picture.display_scale);
        self.set_zoom(if zoom >= 1.0 { zoom.floor() } else { zoom });
        self.centre_on(rect);
    }

    /// Puts the middle of a rectangle in the middle of the picture.
    pub fn centre_on(&mut self, rect: Rect) {
        let anchor = self.universe.anchor();
        self.centre = [
            AxisPosition::midway(rect.left, rect.right, anchor.x),
            AxisPosition::midway(rect.top, rect.bottom, anchor.y),
        ];
        self.pan(Pixel::default());
    }

    /// The cell under a pixel. On a torus, cells run on past the edges.
    pub fn cell_at(&self, pixel: Pixel) -> Point {
        let (cell, anchor, [left, top]) = (self.pixels_per_cell(), self.universe.anchor(), self.corner());
        let under = |corner: AxisPosition, pixel: f64, anchor: i64| {
            let reach = i128::from(Universe::REACH);
            (corner.plus((pixel.floor() + 0.5) / cell).cell + i128::from(anchor)).clamp(-reach, reach - 1) as i64
        };
        Point { x: under(left, pixel.x, anchor.x), y: under(top, pixel.y, anchor.y) }
    }

    /// Where the top-left corner of a cell is, which may be outside the picture.
    pub fn pixel_of(&self, point: Point) -> Pixel {
        let (cell, anchor, [left, top]) = (self.pixels_per_cell(), self.universe.anchor(), self.corner());
        let along = |corner: AxisPosition, at: i64, anchor: i64| {
            ((i128::from(at) - i128::from(anchor) - corner.cell) as f64 - corner.offset) * cell
        };
        Pixel { x: along(left, point.x, anchor.x), y: along(top, point.y, anchor.y) }
    }

    /// Physical pixels to a cell. From 1 up it is usually a whole number, so that all cells look alike.
    pub fn pixels_per_cell(&self) -> f64 {
        if self.snaps && self.zoom >= 1.0 { self.zoom.round() } else { self.zoom }
    }

    /// The blocks to draw: the smallest that are at least a pixel wide, so that none falls between pixels.
    pub fn viewport(&self) -> Viewport {
        let cell = self.pixels_per_cell();
        let deepest = if self.universe == Universe::Plane { 62.0 } else { 30.0 };
        let scale = (-cell.log2()).ceil().clamp(0.0, deepest) as u32;
        // One block to spare at either end, and one for the short block at a seam.
        let blocks = self.pixels().map(|pixels| ((pixels / cell) as u128 >> scale) as u64 + 3);
        self.universe.viewport(scale, self.corner().map(|along| along.cell), blocks)
    }

    /// The cells in the picture. On a torus, they run on past the edges.
    pub fn visible(&self) -> Rect {
        let (cell, anchor) = (self.pixels_per_cell(), self.universe.anchor());
        let ([left, top], [width, height]) = (self.corner(), self.pixels());
        let edge = |along: AxisPosition, anchor: i64| {
            (along.cell + i128::from(anchor)).clamp((-Universe::REACH).into(), Universe::REACH.into()) as i64
        };
        Rect {
            left: edge(left, anchor.x),
            top: edge(top, anchor.y),
            right: edge(left.plus(width / cell + 1.0), anchor.x),
            bottom: edge(top.plus(height / cell + 1.0), anchor.y),
        }
    }

    /// Where the picture's top-left corner is. On a torus, that counts from the copy in the middle.
    pub(super) fn corner(&self) -> [AxisPosition; 2] {
        let cell = self.pixels_per_cell();
        [0, 1].map(|axis| {
            let corner = self.centre[axis].plus(-self.pixels()[axis] / 2.0 / cell);
            // The edges of large cells go on the edges of pixels.
            if cell >= 1.0 {
                AxisPosition { offset: 0.0, ..corner }.plus((corner.offset * cell).round() / cell)
            } else {
                corner
            }
        })
    }

    fn pixels(&self) -> [f64; 2] {
        [self.picture.width, self.picture.height].map(f64::from)
    }

    fn zoom_to_fill(&self, rect: Rect) -> f64 {
        let [width, height] = self.pixels();
        (width / rect.width() as f64).min(height / rect.height() as f64)
    }

    fn set_zoom(&mut self, zoom: f64) {
        // Far enough to see a torus among its copies, and no further than draw.wgsl can count.
        let span = if self.universe == Universe::Plane { 2f64.powi(66) } else { f64::from(2 * Torus::MAX_SIDE) };
        let countable = self.pixels()[0].max(self.pixels()[1]) / span;
        let furthest = (self.zoom_to_fill(self.universe.rect()) / 3.0).clamp(countable, 1.0);
        self.zoom = zoom.min(CLOSEST * self.picture.display_scale).max(furthest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PICTURE: Picture = Picture { width: 800, height: 600, display_scale: 1.0 };

    fn cell_under(camera: &Camera, pixel: Pixel) -> [f64; 2] {
        let [left, top] = camera.corner().map(|along| along.cell as f64 + along.offset);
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
            assert!(camera.visible().contains(rect));
        }
    }

    #[test]
    fn far_from_the_origin_a_pan_moves_by_exactly_its_pixels() {
        let mut camera = Camera::new(Universe::Plane, PICTURE, 1.0);
        let far = Rect::new(1 << 62, -1_000_000_000_000_001, 2, 2);
        camera.fit(far);
        assert_eq!(camera.visible(), Rect::new(far.left - 19, far.top - 14, 41, 31));
        (0..100).for_each(|_| camera.pan(Pixel { x: 1.0, y: -3.0 }));
        let [left, top] = camera.corner();
        assert_eq!([left.cell, top.cell + 1], [far.left - 19 - 5, far.top - 14 + 15].map(i128::from));
        assert_eq!([left.offset, top.offset], [0.0; 2]);
    }

    #[test]
    fn a_view_is_never_much_larger_than_the_picture() {
        let tori = [(1, 1), (16_000_000, 100), (1 << 30, 1 << 30)]
            .map(|(width, height)| Torus::new(width, height).unwrap().into());
        for universe in tori.into_iter().chain([Universe::Plane]) {
            for picture in [PICTURE, Picture { width: 0, height: 0, display_scale: 1.5 }] {
                let mut camera = Camera::new(universe, picture, CLOSEST);
                for _ in 0..150 {
                    assert!((1..=803 * 603).contains(&camera.viewport().area()), "{camera:?}");
                    camera.zoom_about(Pixel { x: 3.0, y: 7.0 }, 0.7);
                }
            }
        }
    }
}
