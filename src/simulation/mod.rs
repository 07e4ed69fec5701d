//! An engine with its rule, its generation and the start that it can return to.

mod cell_editor;
mod error;
mod foreground;
mod run;
mod save;
mod setup;
mod start;

pub use cell_editor::CellEditor;
pub(crate) use error::Result;
pub use error::SimulationError;
pub use run::Simulation;
pub use setup::{EngineOptions, Setup, SetupOptions};
pub use start::Start;
