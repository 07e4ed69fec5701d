//! The engine under test, the sizes that suit it, and the stopwatch.

use std::time::{Duration, Instant};

use anyhow::Result;
use toruslife::{
    Simulation, Start, check,
    engine::{
        CpuEngine, CpuOptions, Engine, EngineError, EngineKind, Gpu, GpuEngine, HashLifeEngine, ReferenceEngine, Until,
        gpu::{Kernel, Options, Skipping},
    },
    model::{Density, Rule, Soup, Torus},
};

/// For each size of torus.
const TUNING_TIME: Duration = Duration::from_secs(30);

pub struct Harness {
    pub kind: EngineKind,
    pub gpu: Option<Gpu>,
    pub options: Options,
    /// The sizes that the user asked for, if any.
    pub sizes: Vec<Torus>,
    pub runs: u32,
}

/// Sides of square tori that an engine gets through in reasonable time.
struct Sides {
    dense: &'static [u64],
    /// For the figures that are taken at one size.
    usual: u64,
    /// For small patterns.
    vast: u64,
}

pub fn soup(torus: Torus) -> Start {
    Start::Soup(Soup { density: Density::DEFAULT, seed: 1, rect: torus.rect() })
}

impl Harness {
    fn sides(&self) -> Sides {
        match self.kind {
            EngineKind::Gpu if self.gpu.as_ref().is_some_and(Gpu::is_software) => {
                Sides { dense: &[1024, 4096], usual: 2048, vast: 16384 }
            }
            EngineKind::Gpu => Sides { dense: &[1024, 4096, 16384, 65536], usual: 16384, vast: 65536 },
            EngineKind::Cpu => Sides { dense: &[1024, 4096, 16384, 32768], usual: 16384, vast: 65536 },
            EngineKind::HashLife | EngineKind::Reference => Sides { dense: &[256], usual: 128, vast: 256 },
        }
    }

    /// Squares, an odd neighbour of the largest, and two long thin shapes.
    pub fn dense_sizes(&self) -> Result<Vec<Torus>> {
        if !self.sizes.is_empty() {
            return Ok(self.sizes.clone());
        }
        let Sides { dense, usual, .. } = self.sides();
        let (largest, long) = (dense[dense.len() - 1], usual * usual / 100);
        let others = [(largest - 3, largest + 1), (long, 100), (100, long)];
        Ok(dense
            .iter()
            .map(|&side| (side, side))
            .chain(others)
            .map(|(width, height)| Torus::new(width, height))
            .collect::<Result<_, _>>()?)
    }

    pub fn usual_sizes(&self) -> Result<Vec<Torus>> {
        self.sizes_or(self.sides().usual)
    }

    pub fn vast_sizes(&self) -> Result<Vec<Torus>> {
        self.sizes_or(self.sides().vast)
    }

    fn sizes_or(&self, side: u64) -> Result<Vec<Torus>> {
        Ok(if self.sizes.is_empty() { vec![Torus::new(side, side)?] } else { self.sizes.clone() })
    }

    pub fn engine(&self, torus: Torus, skipping: Skipping) -> Result<Box<dyn Engine>> {
        Ok(match self.kind {
            EngineKind::Gpu => {
                let gpu = self.gpu.as_ref().ok_or(EngineError::NoAdapter)?;
                Box::new(GpuEngine::with_options(gpu, torus, Rule::LIFE, Options { skipping, ..self.options.clone() })?)
            }
            EngineKind::Cpu => {
                Box::new(CpuEngine::with_options(torus, Rule::LIFE, CpuOptions { skipping, ..CpuOptions::default() })?)
            }
            EngineKind::HashLife => Box::new(HashLifeEngine::new(Rule::LIFE, None)?),
            EngineKind::Reference => Box::new(ReferenceEngine::new(torus, Rule::LIFE)?),
        })
    }

    /// The GPU kernel that a young soup gets. On hardware, the search for the fastest is finished first.
    pub fn tuned_kernel(&self, torus: Torus) -> Result<Option<Kernel>> {
        let Some(gpu) = self.gpu.as_ref().filter(|_| self.kind == EngineKind::Gpu) else { return Ok(None) };
        if self.options.kernel.is_none() && !gpu.is_software() {
            return Ok(Some(check::tune(gpu, torus, TUNING_TIME)?));
        }
        Ok(Some(GpuEngine::with_options(gpu, torus, Rule::LIFE, self.options.clone())?.kernel().clone()))
    }

    /// A Life simulation as users get it.
    pub fn simulation(&self, torus: Torus, start: Start) -> Result<Simulation> {
        Ok(Simulation::new(self.engine(torus, Skipping::Auto)?, Rule::LIFE, start)?)
    }

    /// The median of what `run` returns, after one run to warm up.
    pub fn median(&self, mut run: impl FnMut() -> Result<f64>) -> Result<f64> {
        run()?;
        let mut values = (0..self.runs).map(|_| run()).collect::<Result<Vec<_>>>()?;
        values.sort_by(f64::total_cmp);
        Ok(values[values.len() / 2])
    }
}

/// The seconds that `work` takes, from an idle device to an idle device.
pub fn seconds<T, E: Into<anyhow::Error>>(
    simulation: &mut Simulation,
    work: impl FnOnce(&mut Simulation) -> Result<T, E>,
) -> Result<f64> {
    simulation.wait(Until::Finished)?;
    let start = Instant::now();
    work(simulation).map_err(Into::into)?;
    simulation.wait(Until::Finished)?;
    Ok(start.elapsed().as_secs_f64())
}
