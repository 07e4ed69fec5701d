//! Choosing an engine.

use std::time::Duration;

use super::{
    Change, CpuEngine, CpuOptions, Engine, EngineError, EngineKind, Gpu, GpuEngine, HashLifeEngine, ReferenceEngine,
    Result,
    auto::{self, AutoEngine},
    gpu::{Kernel, Options, Skipping},
    timing::{Clock, Trial, wall_clock},
};
use crate::{
    model::{Density, Rect, Rule, Soup, Torus, Universe},
    platform,
};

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
    /// Whether frames will be drawn as it runs, so that no call may wait for the device. Such a job
    /// stays on the engine that it starts on, and its caller must recover from a failure of the GPU.
    pub interactive: bool,
}

/// A GPU takes some 0.2 µs a generation however small the torus is, and so does a CPU at this size.
const TOO_SMALL_FOR_A_GPU: f64 = 256.0 * 256.0;
/// A job of unknown length needs a larger torus than this to be worth starting a GPU for.
const SMALL_TORUS: u64 = 512 * 512;
/// About what one core gets through while a GPU driver starts and compiles the shaders.
const UPDATES_IN_A_GPU_START: f64 = 5e10;
/// A sample of this many cells fills any GPU, and is larger than a processor's caches.
const LARGEST_SAMPLE: f64 = 16384.0 * 16384.0;
const SAMPLING_TIME: Duration = Duration::from_millis(15);

/// The kind of engine that was chosen for a workload. It can make any number of engines.
pub(crate) struct Choice {
    workload: Workload,
    kind: EngineKind,
    gpu: Option<Gpu>,
    /// Whether the GPU and the CPU would both do.
    can_use_either: bool,
}

impl Workload {
    /// A job of which nothing more is known.
    pub fn new(universe: impl Into<Universe>, rule: Rule) -> Self {
        Self { universe: universe.into(), rule, extent: None, generations: None, max_memory: None, interactive: false }
    }

    /// Makes an empty engine of the kind that is named, or else the fastest for the job. `open_gpu`
    /// is called only if a GPU may be the one.
    ///
    /// Where both the GPU and the CPU would do, each is timed on a sample. Unless the job is
    /// [interactive](Self::interactive), the engine then moves between them as their rates change,
    /// and if the GPU fails, it logs a warning and redoes its work on the CPU.
    pub fn engine(self, named: Option<EngineKind>, open_gpu: impl FnOnce() -> Result<Gpu>) -> Result<Box<dyn Engine>> {
        self.choose(named, open_gpu)?.engine()
    }

    /// Makes the choice for [`engine`](Self::engine). The CPU is timed on the current thread pool.
    pub(crate) fn choose(self, named: Option<EngineKind>, open_gpu: impl FnOnce() -> Result<Gpu>) -> Result<Choice> {
        let only = |kind| Choice { workload: self, kind, gpu: None, can_use_either: false };
        let torus = match (self.universe, named) {
            (Universe::Torus(_), Some(EngineKind::Gpu)) => {
                return Ok(Choice { gpu: Some(open_gpu()?), ..only(EngineKind::Gpu) });
            }
            (_, Some(kind)) => return Ok(only(kind)),
            (Universe::Plane, None) => return Ok(only(EngineKind::HashLife)),
            (Universe::Torus(torus), None) => torus,
        };
        if !self.deserves_a_gpu(torus, rayon::current_num_threads()) {
            return Ok(only(EngineKind::Cpu));
        }
        let Some(gpu) = open_gpu().ok().filter(|gpu| !gpu.is_software()) else { return Ok(only(EngineKind::Cpu)) };
        // A web page cannot wait for a timing, and has one slow thread.
        let faster = if platform::CAN_WAIT { self.faster_on_a_sample(torus, &gpu) } else { Ok(EngineKind::Gpu) };
        match faster {
            Ok(kind) => Ok(Choice { workload: self, kind, gpu: Some(gpu), can_use_either: true }),
            Err(error) => {
                auto::report_failure(&error);
                Ok(only(EngineKind::Cpu))
            }
        }
    }

    fn deserves_a_gpu(self, torus: Torus, cores: usize) -> bool {
        let Some(generations) = self.generations else { return torus.area() > SMALL_TORUS };
        let [width, height] = self.reach(torus);
        let area = width * height;
        area > TOO_SMALL_FOR_A_GPU && area * generations as f64 > UPDATES_IN_A_GPU_START * cores as f64
    }

    /// The width and height that live cells may come to cover.
    fn reach(self, torus: Torus) -> [f64; 2] {
        let whole = [torus.width(), torus.height()].map(f64::from);
        // Nothing spreads faster than a cell a generation, except where empty space comes alive.
        match (self.generations, self.extent) {
            _ if self.rule.fills_empty_space() => whole,
            (None, _) => whole,
            (Some(_), None) => [0.0; 2],
            (Some(generations), Some(extent)) => {
                let grown = |cells: u64| cells as f64 + generations as f64;
                [grown(extent.width()).min(whole[0]), grown(extent.height()).min(whole[1])]
            }
        }
    }

    /// A torus of the shape that live cells may cover, with its longer side halved until it fits [`LARGEST_SAMPLE`].
    fn sample(self, torus: Torus) -> Torus {
        let [mut width, mut height] = self.reach(torus);
        while width * height > LARGEST_SAMPLE {
            (width, height) = if width > height { (width / 2.0, height) } else { (width, height / 2.0) };
        }
        Torus::new(width as u64, height as u64).unwrap_or(torus)
    }

    fn faster_on_a_sample(self, torus: Torus, gpu: &Gpu) -> Result<EngineKind> {
        let sample = self.sample(torus);
        // A window cannot wait for any kernel but the one that has been compiled ahead.
        let kernel = self.interactive.then(|| Kernel::default_for(gpu.info()));
        let options = Options { kernel, tuning_share: 0.0, skipping: Skipping::Never, ..Options::default() };
        let make = |kind| -> Result<Box<dyn Engine>> {
            Ok(if kind == EngineKind::Gpu {
                Box::new(GpuEngine::with_options(gpu, sample, self.rule, options.clone())?)
            } else {
                let options = CpuOptions { skipping: Skipping::Never, ..CpuOptions::default() };
                Box::new(CpuEngine::with_options(sample, self.rule, options)?)
            })
        };
        faster_on_a_soup(make, &wall_clock())
    }
}

/// Times the GPU and the CPU. `make` gives an empty engine of each kind.
/// It fails only if the GPU does: an engine with no room for the soup just loses.
pub(super) fn faster_on_a_soup(
    make: impl Fn(EngineKind) -> Result<Box<dyn Engine>>,
    clock: &Clock,
) -> Result<EngineKind> {
    let time = |kind| {
        let mut engine = make(kind)?;
        let pass = engine.step_lengths(u128::MAX).pass;
        // This density is the quickest to sow.
        let density = Density::new(0.5).unwrap_or(Density::DEFAULT);
        engine.apply(&Change::Sow(Soup { density, seed: 1, rect: engine.universe().rect() }))?;
        Trial { first_request: pass, longest_request: u128::MAX, duration: SAMPLING_TIME }.rate_of(&mut *engine, clock)
    };
    let rate =
        |kind| time(kind).or_else(|error: EngineError| if error.is_gpu_failure() { Err(error) } else { Ok(0.0) });
    let (gpu, cpu) = (rate(EngineKind::Gpu)?, rate(EngineKind::Cpu)?);
    log::info!("on a sample, the GPU runs at {:.2} times the CPU", gpu / cpu);
    Ok(if gpu > cpu { EngineKind::Gpu } else { EngineKind::Cpu })
}

impl Choice {
    /// An empty engine.
    pub fn engine(&self) -> Result<Box<dyn Engine>> {
        let (workload, gpu) = (self.workload, self.gpu.clone());
        let make = move |kind, rule| make(Workload { rule, ..workload }, kind, gpu.as_ref());
        let Some(torus) = workload.universe.torus().filter(|_| self.can_use_either) else {
            return make(self.kind, workload.rule);
        };
        let engine = make(self.kind, workload.rule).or_else(|error| {
            if error.is_gpu_failure() {
                auto::report_failure(&error);
            }
            // The slower engine may have memory for the torus where the faster has none.
            make(auto::other(self.kind), workload.rule).map_err(|_| error)
        })?;
        if workload.interactive {
            return Ok(engine);
        }
        Ok(Box::new(AutoEngine::new(engine, torus, workload.rule, Box::new(make), wall_clock())))
    }
}

fn make(workload: Workload, kind: EngineKind, gpu: Option<&Gpu>) -> Result<Box<dyn Engine>> {
    let Workload { universe, rule, max_memory, .. } = workload;
    Ok(match (universe, kind) {
        (Universe::Plane, EngineKind::HashLife) => Box::new(HashLifeEngine::new(rule, max_memory)?),
        (Universe::Plane, _) | (_, EngineKind::HashLife) => return Err(EngineError::WrongUniverse { kind, universe }),
        (Universe::Torus(torus), EngineKind::Gpu) => {
            Box::new(GpuEngine::new(gpu.ok_or(EngineError::NoAdapter)?, torus, rule)?)
        }
        (Universe::Torus(torus), EngineKind::Cpu) => Box::new(CpuEngine::new(torus, rule)?),
        (Universe::Torus(torus), EngineKind::Reference) => Box::new(ReferenceEngine::new(torus, rule)?),
    })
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
        assert_eq!(engine.description().kind, EngineKind::Cpu);
    }
}
