//! Checking this machine's engines against the reference engine, and finding how fast they are.

mod cases;
mod error;
mod spot;

use std::time::Duration;

use web_time::Instant;

use self::cases::Case;
pub use self::{error::CheckError, spot::spot_check};
use crate::{
    engine::{
        self, Change, CpuEngine, CpuOptions, Engine, EngineError, Gpu, GpuEngine, HashLifeEngine,
        gpu::{Kernel, Options, Skipping},
        timing::{Trial, wall_clock},
    },
    model::{Density, Rule, Soup, Torus},
};

/// How long an engine warms up, and then how long it is timed.
const TIMING: Duration = Duration::from_millis(250);
/// A whole number of passes for every kernel.
const ROUND: u128 = 96;

/// What is known of an engine that has passed.
#[derive(Debug)]
pub struct Passed {
    /// How many cases it got right.
    pub cases: usize,
    /// Cell updates a second on a young soup, with none skipped. HashLife has no such rate.
    pub rate: Option<f64>,
    /// The GPU's fastest kernel for that soup.
    pub kernel: Option<Kernel>,
}

/// Checks the GPU engine on an adapter, tunes it to a size of torus for up to so long, and times it.
pub fn gpu(adapter: &wgpu::Adapter, torus: Torus, tuning_time: Duration) -> Result<Passed, CheckError> {
    let open = |limit: fn(_) -> _| pollster::block_on(Gpu::on_adapter(adapter.clone(), limit));
    let (roomy, cramped) = (open(|limits| limits)?, open(cramped_limits)?);
    let texture_side = roomy.device().limits().max_texture_dimension_2d;
    let on_roomy = cases::ordinary().into_iter().chain(cases::larger_than_a_texture(texture_side));
    let all: Vec<_> = on_roomy.map(|case| (&roomy, case)).chain(cases::split().map(|case| (&cramped, case))).collect();
    for (gpu, case) in &all {
        for skipping in [Skipping::Never, Skipping::Always] {
            let options = Options { kernel: Some(Kernel::default_for(gpu.info())), skipping, ..Options::default() };
            case.check(&mut GpuEngine::with_options(gpu, case.torus, case.rule, options)?)?;
        }
    }

    let kernel = tune(&roomy, torus, tuning_time)?;
    let options = Options { kernel: Some(kernel.clone()), skipping: Skipping::Never, ..Options::default() };
    let rate = checked_rate(&mut GpuEngine::with_options(&roomy, torus, Rule::LIFE, options)?, torus)?;
    Ok(Passed { cases: all.len(), rate: Some(rate), kernel: Some(kernel) })
}

/// Checks the CPU engine, and times it on a torus.
pub fn cpu(torus: Torus) -> Result<Passed, CheckError> {
    let all: Vec<_> = cases::ordinary().into_iter().chain(cases::split()).collect();
    for case in &all {
        case.check(&mut CpuEngine::new(case.torus, case.rule)?)?;
    }
    let options = CpuOptions { skipping: Skipping::Never, ..CpuOptions::default() };
    let rate = checked_rate(&mut CpuEngine::with_options(torus, Rule::LIFE, options)?, torus)?;
    Ok(Passed { cases: all.len(), rate: Some(rate), kernel: None })
}

/// Checks HashLife.
pub fn hashlife() -> Result<Passed, CheckError> {
    let all: [Case; _] = cases::clear_of_the_edges();
    for case in &all {
        case.check(&mut HashLifeEngine::new(case.rule, None)?)?;
    }
    Ok(Passed { cases: all.len(), rate: None, kernel: None })
}

/// Tries kernels for Life on a size of torus, for up to so long, and returns the fastest. The
/// user's cache keeps the result, and a search that is cut short carries on in later runs.
pub fn tune(gpu: &Gpu, torus: Torus, time: Duration) -> Result<Kernel, EngineError> {
    let options = Options { tuning_share: f64::INFINITY, skipping: Skipping::Never, ..Options::default() };
    let (mut engine, start) = (GpuEngine::with_options(gpu, torus, Rule::LIFE, options)?, Instant::now());
    engine.apply(&Change::Sow(soup(torus)))?;
    while engine.is_tuning() && start.elapsed() < time {
        engine.wait(engine::Until::Ready)?;
        let _ = engine.advance(u128::MAX, TIMING / 16)?;
    }
    Ok(engine.kernel().clone())
}

/// Limits under which a small torus needs panels, pages, slabs, chunks and folded dispatches.
pub fn cramped_limits(limits: wgpu::Limits) -> wgpu::Limits {
    wgpu::Limits {
        max_texture_dimension_2d: 8,
        max_texture_array_layers: 16,
        max_compute_workgroups_per_dimension: 24,
        max_storage_buffer_binding_size: 1 << 12,
        ..limits
    }
}

fn soup(torus: Torus) -> Soup {
    Soup { density: Density::DEFAULT, seed: 1, rect: torus.rect() }
}

fn checked_rate(engine: &mut dyn Engine, torus: Torus) -> Result<f64, CheckError> {
    engine.apply(&Change::Sow(soup(torus)))?;
    let trial = Trial { first_request: ROUND, longest_request: u128::MAX, duration: TIMING };
    let generations_a_second = trial.rate_of(engine, &wall_clock())?;
    spot_check(engine, Rule::LIFE)?;
    Ok(generations_a_second * torus.area() as f64)
}
