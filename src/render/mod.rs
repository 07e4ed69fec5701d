//! Drawing a universe.

mod camera;
mod renderer;

pub use camera::{Camera, Picture, Pixel};
pub use renderer::Renderer;
