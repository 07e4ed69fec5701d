//! Naming an engine.

use std::fmt;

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
