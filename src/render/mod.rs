//! Drawing a universe.

mod camera;
#[cfg(feature = "image")]
mod files;
mod framing;
mod image;
mod look;
mod renderer;
mod scene;

pub use camera::{Camera, Picture, Pixel};
#[cfg(feature = "image")]
pub use files::{Film, PictureError, write_png};
pub use framing::{Framing, FramingError, Scale};
pub use image::Image;
pub use look::{Colour, Look, Palette};
pub use renderer::Renderer;
