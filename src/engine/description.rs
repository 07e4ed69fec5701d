//! What an engine is, and what it runs on.

use std::fmt;

use crate::{model::Universe, platform};

/// What to tell people about an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    /// Which engine it is.
    pub kind: EngineKind,
    /// What it runs on.
    pub hardware: Hardware,
}

/// What an engine runs on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hardware {
    /// A GPU of this name. If it is lost, so are the cells.
    Device(String),
    /// This machine's processor.
    Processor {
        /// How many threads share the work.
        threads: usize,
        /// The width of the vectors, if the rate depends on it.
        vector_bits: Option<usize>,
    },
}

impl Hardware {
    pub(super) const ONE_THREAD: Self = Self::Processor { threads: 1, vector_bits: None };
}

impl fmt::Display for Hardware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Device(name) => f.write_str(name),
            Self::Processor { threads, vector_bits } => {
                write!(f, "{}, {threads} thread{}", platform::processor_name(), if *threads == 1 { "" } else { "s" })?;
                vector_bits.map_or(Ok(()), |bits| write!(f, ", {bits}-bit vectors"))
            }
        }
    }
}

/// One of the engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineKind {
    /// [`GpuEngine`](super::GpuEngine)
    Gpu,
    /// [`CpuEngine`](super::CpuEngine)
    Cpu,
    /// [`HashLifeEngine`](super::HashLifeEngine)
    HashLife,
    /// [`ReferenceEngine`](super::ReferenceEngine)
    Reference,
}

impl EngineKind {
    /// Whether it has such a universe.
    pub fn runs_on(self, universe: Universe) -> bool {
        universe.is_bounded() != (self == Self::HashLife)
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::HashLife => "hashlife",
            Self::Reference => "reference",
        })
    }
}
