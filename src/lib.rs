//! Conway's Game of Life, and every other B/S rule, on very large tori and on the unbounded plane.
//!
//! ```
//! use toruslife::{catalog, engine::CpuEngine, model::{Rule, Torus}, simulation::{Simulation, Start}};
//!
//! let engine = CpuEngine::new(Torus::new(1024, 1024)?, Rule::LIFE)?;
//! let start = Start::Document(catalog::find("r-pentomino").unwrap().document());
//! let mut simulation = Simulation::new(Box::new(engine), Rule::LIFE, start)?;
//! simulation.run(1103)?;
//! assert_eq!(simulation.measure()?.population, 116);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each module imports only from those above it.
pub mod memory;

pub mod model;

pub mod format;

pub mod catalog;

pub mod engine;

pub mod simulation;

pub mod analysis;

pub mod render;
