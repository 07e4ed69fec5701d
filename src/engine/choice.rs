//! Choosing an engine.

use std::fmt;

use super::{CpuEngine, Engine, Gpu, GpuEngine, ReferenceEngine, Result};
use crate::model::{Rect, Rule, Torus};

/// One of the engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineKind {
    /// [`GpuEngine`]
    Gpu,
    /// [`CpuEngine`]
    Cpu,
    /// [`ReferenceEngine`]
    Reference,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Reference => "reference",
        })
    }
}

/// What an engine is wanted for.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// The universe.
    pub torus: Torus,
    /// The rule to start with.
    pub rule: Rule,
    /// Where the first live cells are.
    pub extent: Option<Rect>,
    /// How far it will run, if that is known.
    pub generations: Option<u128>,
}

/// A GPU takes about 2 µs a generation however small the torus is, and so does a CPU at this size.
const SMALL_TORUS: u64 = 512 * 512;
/// About what one core gets through while a GPU driver starts and compiles the shaders.
const UPDATES_IN_A_GPU_START: f64 = 5e10;

impl Workload {
    /// Makes an empty engine of the kind that is named, or else the fastest for the job. `open_gpu`
    /// is called only if a GPU may be the one.
    pub fn engine(self, named: Option<EngineKind>, open_gpu: impl FnOnce() -> Result<Gpu>) -> Result<Box<dyn Engine>> {
        let Self { torus, rule, .. } = self;
        Ok(match named {
            Some(EngineKind::Gpu) => Box::new(GpuEngine::new(&open_gpu()?, torus, rule)?),
            Some(EngineKind::Cpu) => Box::new(CpuEngine::new(torus, rule)?),
            Some(EngineKind::Reference) => Box::new(ReferenceEngine::new(torus, rule)?),
            None => {
                let gpu = self.deserves_a_gpu(rayon::current_num_threads()).then(open_gpu);
                let engine = gpu.and_then(|gpu| gpu.ok()).filter(|gpu| !gpu.is_software()).and_then(|gpu| {
                    GpuEngine::new(&gpu, torus, rule).inspect_err(|error| log::info!("using the CPU: {error}")).ok()
                });
                match engine {
                    Some(engine) => Box::new(engine),
                    None => Box::new(CpuEngine::new(torus, rule)?),
                }
            }
        })
    }

    fn deserves_a_gpu(self, cores: usize) -> bool {
        let Some(generations) = self.generations else { return self.torus.area() > SMALL_TORUS };
        let generations = generations as f64;
        // Nothing spreads faster than a cell a generation, except where empty space comes alive.
        let extent = if self.rule.fills_empty_space() { Some(self.torus.rect()) } else { self.extent };
        let reach = |cells: u64, side: u32| (cells as f64 + generations).min(side.into());
        let area = extent
            .map_or(0.0, |rect| reach(rect.width(), self.torus.width()) * reach(rect.height(), self.torus.height()));
        area > SMALL_TORUS as f64 && area * generations > UPDATES_IN_A_GPU_START * cores as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn workload(side: u64, extent: u64, generations: u128) -> Workload {
        Workload {
            torus: Torus::new(side, side).unwrap(),
            rule: Rule::LIFE,
            extent: Some(Rect::centred(extent, extent)),
            generations: Some(generations),
        }
    }

    #[test]
    fn only_large_and_long_jobs_deserve_a_gpu() {
        assert!(workload(16384, 16384, 10_000).deserves_a_gpu(8));
        assert!(!workload(16384, 16384, 10).deserves_a_gpu(8));
        assert!(!workload(65536, 3, 1000).deserves_a_gpu(8));
        assert!(!workload(256, 256, 1 << 40).deserves_a_gpu(8));
    }

    #[test]
    fn a_small_job_never_opens_the_gpu() {
        let engine = workload(64, 3, 4).engine(None, || panic!("the GPU was opened")).unwrap();
        assert_eq!(engine.kind(), EngineKind::Cpu);
    }
}
