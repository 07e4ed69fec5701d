//! Conway's Game of Life, and every other B/S rule, on very large tori and on the unbounded plane.
//!
//! ```
//! let pattern = toruslife::load("acorn")?; // a built-in name, an apgcode or a file
//! let mut life = toruslife::Simulation::of(pattern)?;
//! life.run(5206)?;
//! assert_eq!(life.measure()?.population, 633);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Simulation`] picks the fastest engine: a compute shader or SIMD on a torus, and HashLife on
//! the plane. All give the same cells. The names at the top of this crate are all that most
//! programs need; the modules are for going further.
//!
//! | to | use |
//! | --- | --- |
//! | identify a pattern, find when it settles, count ash, compare rules | [`analysis`] |
//! | choose an engine, edit its cells, or run on a wgpu device of your own | [`engine`], [`Gpu::from_device`](engine::Gpu::from_device) |
//! | check this machine's engines against the reference | [`check`] |
//! | draw into your own texture, or into memory | [`render`] |
//! | read and write pattern files | [`mod@format`] |
//!
//! With `default-features = false`, the crate builds without the `life` program's winit, egui and clap.

// Each module imports only from those above it.
mod platform;

pub mod memory;

pub mod model;

pub mod format;

pub mod catalog;

pub mod engine;

pub mod check;

mod simulation;

pub mod analysis;

pub mod render;

pub use catalog::{LoadError, load};
pub use format::{Document, Format};
pub use memory::OutOfMemory;
pub use model::{Density, Measurement, Rect, Rule, Soup, Torus, Universe};
pub use simulation::{CellEditor, EngineOptions, Setup, SetupOptions, Simulation, SimulationError, Start};
/// The version of wgpu that devices and textures must come from.
pub use wgpu;
