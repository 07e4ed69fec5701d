//! Choosing an engine.

use std::fmt;

use super::{CpuEngine, Engine, EngineError, Gpu, GpuEngine, HashLifeEngine, ReferenceEngine, Result, gpu::Tuning};
use crate::model::{Rect, Rule, Torus, Universe};

/// One of the engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineKind {
    /// [`GpuEngine`]
    Gpu,
    /// [`CpuEngine`]
    Cpu,
    /// [`HashLifeEngine`]
    HashLife,
    /// [`ReferenceEngine`]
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

/// What an engine is wanted for.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// Where the cells will live.
    pub universe: Universe,
    /// The rule to start with.
    pub rule: Rule,
    /// Where the first live cells are.
    pub extent: Option<Rect>,
    /// How far it will run, if that is known.
    pub generations: Option<u128>,
    /// The most bytes that HashLife may use, if not half of the machine's.
    pub max_memory: Option<u64>,
    /// Whether frames will be drawn as it runs, and must not wait long for the device.
    pub interactive: bool,
}

/// A GPU takes about 2 µs a generation however small the torus is, and so does a CPU at this size.
const SMALL_TORUS: u64 = 512 * 512;
/// About what one core gets through while a GPU driver starts and compiles the shaders.
const UPDATES_IN_A_GPU_START: f64 = 5e10;

impl Workload {
    /// A job of which nothing more is known.
    pub fn new(universe: impl Into<Universe>, rule: Rule) -> Self {
        Self { universe: universe.into(), rule, extent: None, generations: None, max_memory: None, interactive: false }
    }

    /// Makes an empty engine of the kind that is named, or else the fastest for the job. `open_gpu`
    /// is called only if a GPU may be the one.
    pub fn engine(self, named: Option<EngineKind>, open_gpu: impl FnOnce() -> Result<Gpu>) -> Result<Box<dyn Engine>> {
        let Self { universe, rule, .. } = self;
        let on_gpu = |gpu: &Gpu, torus| {
            GpuEngine::tuned(gpu, torus, rule, Tuning { short_dispatches: self.interactive, ..Tuning::default() })
        };
        Ok(match (universe, named) {
            (Universe::Plane, None | Some(EngineKind::HashLife)) => {
                Box::new(HashLifeEngine::new(rule, self.max_memory)?)
            }
            (Universe::Plane, Some(kind)) | (_, Some(kind @ EngineKind::HashLife)) => {
                return Err(EngineError::WrongUniverse { kind, universe });
            }
            (Universe::Torus(torus), Some(EngineKind::Gpu)) => Box::new(on_gpu(&open_gpu()?, torus)?),
            (Universe::Torus(torus), Some(EngineKind::Cpu)) => Box::new(CpuEngine::new(torus, rule)?),
            (Universe::Torus(torus), Some(EngineKind::Reference)) => Box::new(ReferenceEngine::new(torus, rule)?),
            (Universe::Torus(torus), None) => {
                let gpu = self.deserves_a_gpu(torus, rayon::current_num_threads()).then(open_gpu);
                let engine = gpu
                    .and_then(|gpu| gpu.ok())
                    .filter(|gpu| !gpu.is_software())
                    .and_then(|gpu| on_gpu(&gpu, torus).inspect_err(|error| log::info!("using the CPU: {error}")).ok());
                match engine {
                    Some(engine) => Box::new(engine),
                    None => Box::new(CpuEngine::new(torus, rule)?),
                }
            }
        })
    }

    fn deserves_a_gpu(self, torus: Torus, cores: usize) -> bool {
        let Some(generations) = self.generations else { return torus.area() > SMALL_TORUS };
        let generations = generations as f64;
        // Nothing spreads faster than a cell a generation, except where empty space comes alive.
        let extent = if self.rule.fills_empty_space() { Some(torus.rect()) } else { self.extent };
        let reach = |cells: u64, side: u32| (cells as f64 + generations).min(side.into());
        let area = extent.map_or(0.0, |rect| reach(rect.width(), torus.width()) * reach(rect.height(), torus.height()));
        area > SMALL_TORUS as f64 && area * generations > UPDATES_IN_A_GPU_START * cores as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn workload(side: u64, extent: u64, generations: u128) -> Workload {
        Workload {
            extent: Some(Rect::centred(extent, extent)),
            generations: Some(generations),
            ..Workload::new(Torus::new(side, side).unwrap(), Rule::LIFE)
        }
    }

    fn deserves_a_gpu(side: u64, extent: u64, generations: u128) -> bool {
        workload(side, extent, generations).deserves_a_gpu(Torus::new(side, side).unwrap(), 8)
    }

    #[test]
    fn only_large_and_long_jobs_deserve_a_gpu() {
        assert!(deserves_a_gpu(16384, 16384, 10_000));
        assert!(!deserves_a_gpu(16384, 16384, 10));
        assert!(!deserves_a_gpu(65536, 3, 1000));
        assert!(!deserves_a_gpu(256, 256, 1 << 40));
    }

    #[test]
    fn a_small_job_never_opens_the_gpu() {
        let engine = workload(64, 3, 4).engine(None, || panic!("the GPU was opened")).unwrap();
        assert_eq!(engine.kind(), EngineKind::Cpu);
    }
}
