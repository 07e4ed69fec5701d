//! The window.

#[cfg(target_family = "wasm")]
mod address;
mod application;
mod canvas;
pub mod compositor;
mod events;
mod frames;
mod history;
pub mod keys;
mod library;
mod mailbox;
mod panel;
mod playback;
mod request;
mod screen;
mod session;
mod slices;
mod speed;
mod status;

pub use application::{Opening, run};
pub use mailbox::Mailbox;
pub use request::{Command, Request};
pub use session::Session;
