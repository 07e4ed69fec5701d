//! Drawing a universe.

mod camera;
mod image;
mod look;
mod renderer;
mod scene;

pub use camera::{Camera, Picture, Pixel};
pub use image::Image;
pub use look::{Colour, Look, Palette};
pub use renderer::Renderer;
