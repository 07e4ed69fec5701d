//! Compiling ahead, for a thread that must not wait.

use super::{
    device::Gpu,
    kernel::Kernel,
    shaders::{Chore, StepShader},
};
use crate::{model::Rule, platform::Background};

/// A thread that compiles the shaders that any [`GpuEngine`](super::GpuEngine) on a device starts
/// with. Dropping it waits for that thread.
pub struct WarmUp {
    _thread: Background<()>,
}

impl WarmUp {
    /// Starts the thread.
    pub fn start(gpu: &Gpu) -> Self {
        let gpu = gpu.clone();
        let compile = move || {
            let pipelines = gpu.pipelines();
            pipelines.acknowledge();
            for chore in Chore::ALL {
                pipelines.chore(chore);
            }
            let dense =
                StepShader { kernel: Kernel::default_for(gpu.info()), rule: Rule::LIFE, tracked: false, folded: false };
            // A failure is kept, for the engine that asks.
            let _ = pipelines.compile_step(&dense, &pipelines.step_entry(&dense));
        };
        Self { _thread: Background::start(compile) }
    }
}
