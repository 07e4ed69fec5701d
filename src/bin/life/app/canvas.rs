//! Where the window looks, and how what it sees is drawn.

use std::time::Duration;

use toruslife::{
    model::{Measurement, Rect, Universe},
    render::{Camera, Look, Picture, Pixel},
};
use web_time::Instant;

use super::request::Direction;

const ZOOM_TIME: Duration = Duration::from_millis(140);

#[derive(Clone, Copy, PartialEq)]
pub enum Fitting {
    No,
    /// As soon as the cells have been counted.
    Once,
    Always,
}

/// A smooth zoom in progress.
#[derive(Clone, Copy)]
struct ZoomAnimation {
    anchor: Pixel,
    /// How large cells were when it began, against how large they will be.
    factor: f64,
    began: Instant,
}

pub struct Canvas {
    pub fitting: Fitting,
    pub look: Look,
    /// The minimap's camera, while there is one.
    pub overview: Option<Camera>,
    /// The pixel under the pointer, while that is over the cells.
    pub pointer: Option<Pixel>,
    camera: Camera,
    zoom_animation: Option<ZoomAnimation>,
    /// What the camera was fitted to, until the user moves it. It is fitted again at a new size.
    framed: Option<Rect>,
}

impl Canvas {
    pub fn new(universe: Universe) -> Self {
        let camera = Camera::new(universe, Picture { width: 800, height: 600, display_scale: 1.0 }, 1.0);
        Self {
            fitting: Fitting::No,
            look: Look::default(),
            overview: None,
            pointer: None,
            camera,
            zoom_animation: None,
            framed: None,
        }
    }

    /// Where the view is, or will be when a zoom is over.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The view at an instant, which may be in the middle of a zoom.
    pub fn camera_at(&self, now: Instant) -> Camera {
        let Some(ZoomAnimation { anchor, factor, began }) = self.zoom_animation else { return self.camera };
        let left = 1.0 - now.saturating_duration_since(began).div_duration_f64(ZOOM_TIME);
        if left > 0.0 { self.camera.magnified(anchor, factor.powf(left * left)) } else { self.camera }
    }

    /// The camera, for the user to move. That ends any fitting.
    pub fn take_camera(&mut self) -> &mut Camera {
        (self.fitting, self.framed) = (Fitting::No, None);
        &mut self.camera
    }

    /// Zooms smoothly about the pointer, or the middle if that is elsewhere.
    pub fn zoom(&mut self, factor: f64) {
        let (anchor, began) = (self.pointer.unwrap_or(self.camera.middle()), Instant::now());
        let before = self.camera_at(began).pixels_per_cell();
        self.take_camera().zoom_about(anchor, factor);
        self.zoom_animation = Some(ZoomAnimation { anchor, factor: before / self.camera.pixels_per_cell(), began });
    }

    pub fn pan(&mut self, direction: Direction) {
        let middle = self.camera.middle();
        let stride = (middle.x.min(middle.y) / 4.0).ceil();
        self.take_camera().pan(match direction {
            Direction::Left => Pixel { x: stride, y: 0.0 },
            Direction::Right => Pixel { x: -stride, y: 0.0 },
            Direction::Up => Pixel { x: 0.0, y: stride },
            Direction::Down => Pixel { x: 0.0, y: -stride },
        });
    }

    /// Zooms in, if need be, until single cells show.
    pub fn close_up(&mut self) {
        let close = Camera::new(self.camera.universe(), self.camera.picture(), 5.0);
        if close.pixels_per_cell() > self.camera.pixels_per_cell() {
            *self.take_camera() = close;
        }
    }

    pub fn resize(&mut self, picture: Picture) {
        self.camera.resize(picture);
        if let Some(rect) = self.framed {
            self.camera.fit(rect);
        }
    }

    /// Shows these cells of a universe, or with none, its origin.
    pub fn frame(&mut self, universe: Universe, cells: Option<Rect>) {
        if universe != self.camera.universe() {
            self.overview = None;
        }
        (self.camera, self.zoom_animation) = (Camera::new(universe, self.camera.picture(), 1.0), None);
        self.camera.fit(*self.framed.insert(cells.unwrap_or(Rect::centred(1, 1))));
    }

    pub fn is_framing(&self, rect: Rect) -> bool {
        self.framed == Some(rect)
    }

    /// Fits what has been measured, if that is wanted, and says whether the cells themselves are
    /// needed for it: the box of a small pattern that lies over a seam spans the torus.
    pub fn follow(&mut self, Measurement { population, bounds }: Measurement) -> bool {
        let universe = self.camera.universe();
        let spans = |side: u64, whole: u64| side == whole && population < u128::from(whole / 8).max(64);
        let crossing = bounds.is_some_and(|rect| {
            spans(rect.width(), universe.rect().width()) || spans(rect.height(), universe.rect().height())
        });
        if self.fitting != Fitting::No && !crossing {
            self.frame(universe, bounds);
        }
        let once = self.fitting == Fitting::Once;
        if once {
            self.fitting = Fitting::No;
        }
        once && crossing
    }
}
