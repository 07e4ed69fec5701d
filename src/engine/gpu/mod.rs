//! The GPU engine: bit-packed cells in ping-pong storage textures, stepped by the shaders of
//! `shaders/step`. The module's other types are mostly settings, of which
//! [`GpuEngine::new`] needs none.

mod commands;
mod device;
mod edit;
mod engine;
mod errors;
mod host_digest;
mod kernel;
mod kernels;
mod layout;
mod options;
mod pacing;
mod pipelines;
mod proof;
mod readback;
mod sample_case;
mod schedule;
#[cfg(test)]
pub(crate) mod shader_tests;
mod shaders;
mod slabs;
mod steppers;
mod stepping;
mod stopwatch;
mod survey;
#[cfg(test)]
mod testing;
mod torus;
mod tuner;
mod warm_up;

pub use device::Gpu;
pub use engine::GpuEngine;
pub(crate) use host_digest::host_digest;
pub use kernel::{Circuit, Kernel, Method};
pub use options::Options;
pub use survey::DeviceView;
pub use warm_up::WarmUp;

pub use super::Skipping;
