//! Where the window looks, and drawing that.

use anyhow::Result;
use toruslife::{
    engine::Gpu,
    model::{Measurement, Rect, Universe},
    render::{Camera, Picture, Pixel, Renderer},
    simulation::Simulation,
};
use web_time::Instant;

use super::{frames::Frames, keys::Direction};

#[derive(Clone, Copy, PartialEq)]
pub enum Fitting {
    No,
    /// As soon as the cells have been counted.
    Once,
    Always,
}

pub struct Canvas {
    pub fitting: Fitting,
    pub frames: Frames,
    camera: Camera,
    renderer: Renderer,
    /// Software does its work while a frame is presented. Hardware only waits for the display.
    presenting_is_work: bool,
}

impl Canvas {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, universe: Universe, picture: Picture) -> Self {
        Self {
            fitting: Fitting::No,
            frames: Frames::new(),
            camera: Camera::new(universe, picture, 1.0),
            renderer: Renderer::new(gpu, format),
            presenting_is_work: gpu.is_software(),
        }
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The camera, for the user to move. That ends any fitting.
    pub fn steer(&mut self) -> &mut Camera {
        self.fitting = Fitting::No;
        self.frames.invalidate();
        &mut self.camera
    }

    /// Zooms about the pointer, or the middle if that is not in the window.
    pub fn zoom(&mut self, pointer: Option<Pixel>, factor: f64) {
        let anchor = pointer.unwrap_or(self.camera.middle());
        self.steer().zoom_about(anchor, factor);
    }

    pub fn look(&mut self, direction: Direction) {
        let middle = self.camera.middle();
        let stride = (middle.x.min(middle.y) / 4.0).ceil();
        self.steer().pan(match direction {
            Direction::Left => Pixel { x: stride, y: 0.0 },
            Direction::Right => Pixel { x: -stride, y: 0.0 },
            Direction::Up => Pixel { x: 0.0, y: stride },
            Direction::Down => Pixel { x: 0.0, y: -stride },
        });
    }

    /// Zooms in, if need be, until single cells show.
    pub fn close_up(&mut self) {
        let close = Camera::new(self.camera.universe(), self.camera.picture(), 4.0);
        if close.pixels_per_cell() > self.camera.pixels_per_cell() {
            *self.steer() = close;
        }
    }

    pub fn resize(&mut self, picture: Picture) {
        self.camera.resize(picture);
        self.frames.invalidate();
    }

    pub fn toggle_grid_lines(&mut self) {
        self.renderer.grid_lines ^= true;
        self.frames.invalidate();
    }

    /// Shows these cells of a universe, or with none, all of a torus or the plane's origin.
    pub fn frame(&mut self, universe: Universe, cells: Option<Rect>) {
        let mut camera = Camera::new(universe, self.camera.picture(), 1.0);
        camera.fit(cells.unwrap_or(universe.torus().map_or(Rect::centred(1, 1), |torus| torus.rect())));
        if std::mem::replace(&mut self.camera, camera) != camera {
            self.frames.invalidate();
        }
    }

    /// Fits what has been measured, if that is wanted.
    pub fn follow(&mut self, Measurement { population, bounds }: Measurement) {
        let universe = self.camera.universe();
        let spans = |side: u64, whole: u64| side == whole && population < u128::from(whole / 8);
        let crossing =
            |rect: Rect| spans(rect.width(), universe.rect().width()) || spans(rect.height(), universe.rect().height());
        match self.fitting {
            Fitting::No => {}
            // The box of a small pattern that is crossing a seam spans the torus. Wait until it is over.
            Fitting::Always if bounds.is_some_and(crossing) => {}
            Fitting::Always => self.frame(universe, bounds),
            Fitting::Once => {
                self.frame(universe, bounds);
                self.fitting = Fitting::No;
            }
        }
    }

    /// Draws a frame, and has `present` show it.
    pub fn draw(
        &mut self,
        simulation: &mut Simulation,
        target: &wgpu::TextureView,
        present: impl FnOnce(),
    ) -> Result<()> {
        let start = Instant::now();
        self.renderer.draw(simulation.engine(), &self.camera, target)?;
        let drawing = start.elapsed();
        present();
        self.frames.record(
            simulation.generation(),
            start,
            if self.presenting_is_work { start.elapsed() } else { drawing },
        );
        Ok(())
    }
}
