//! Everything that the window does, apart from being a window.
//!
//! A [`Session`] owns a part for each job, and `dispatch.rs` hands each request to the right one.

mod beginnings;
mod clipboard;
mod controls;
mod dispatch;
mod edited_cells;
mod editor;
mod feedback;
mod files;
mod held;
mod identifying;
mod queue;
mod shown;
mod state;
mod summary;
#[cfg(test)]
pub mod tests;
mod turn;

pub use controls::Controls;
use editor::Editor;
pub use feedback::Effect;
use feedback::Feedback;
pub use files::File;
use files::Files;
pub use held::Held;
pub use shown::Dialog;
use shown::Shown;
pub use state::Session;
