//! What can go wrong in an engine.

use bytesize::ByteSize;

use crate::{
    memory::OutOfMemory,
    model::{Rect, Torus},
};

/// Why an engine could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    /// There is no GPU, nor a software stand-in for one.
    #[error(
        "no GPU adapter was found; install your card's Vulkan driver, or software Vulkan \
         (Debian: apt-get install mesa-vulkan-drivers libvulkan1)"
    )]
    NoAdapter,
    /// The torus does not fit in the machine's memory.
    #[error("a {torus} torus is too large: {shortage}; choose a smaller size")]
    Memory {
        /// The size that was asked for.
        torus: Torus,
        /// What it needs, and what there is.
        shortage: OutOfMemory,
    },
    /// The system refused memory that it seemed to have.
    #[error("cannot get memory for a {torus} torus: {error}; choose a smaller size")]
    Allocation {
        /// The size that was asked for.
        torus: Torus,
        /// What the system said.
        error: std::io::Error,
    },
    /// The torus does not fit in the device's memory.
    #[error("a {torus} torus is too large: it needs {} of memory, which {adapter} does not have free; choose a smaller size", ByteSize(*.needed))]
    DeviceMemory {
        /// The size that was asked for.
        torus: Torus,
        /// In bytes.
        needed: u64,
        /// The device's name.
        adapter: String,
    },
    /// Not even a few rows of the torus fit in one of the device's textures.
    #[error("the rows of a {0} torus are too long for this device; swap its width and height")]
    TooWide(Torus),
    /// A rectangle is not all on the torus.
    #[error("the {}x{} cells at ({}, {}) do not lie on a {torus} torus", .rect.width(), .rect.height(), .rect.left, .rect.top)]
    Outside {
        /// The cells that were asked for.
        rect: Rect,
        /// The engine's size.
        torus: Torus,
    },
    /// A setting of the GPU kernel is out of range.
    #[error("{0}")]
    Tuning(&'static str),
    /// The device or its driver failed.
    #[error("the GPU failed: {0}")]
    Device(String),
}
