//! Compiling ahead, for a thread that must not wait.

use super::{
    device::Gpu,
    kernel::Kernel,
    shaders::{StepShader, Utility},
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
            for utility in Utility::ALL {
                pipelines.utility(utility);
            }
            let dense =
                StepShader { kernel: Kernel::default_for(gpu.info()), rule: Rule::LIFE, tracked: false, folded: false };
            // A failure stays in the entry, and is reported when an engine asks for this shader.
            let _ = pipelines.compile_step(&dense, &pipelines.step_entry(&dense));
        };
        Self { _thread: Background::start(compile) }
    }
}
