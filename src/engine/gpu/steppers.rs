//! Getting step shaders ready: each is compiled in the background, and then checked against the reference.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    device::Gpu, kernel::Kernel, pipelines::StepEntry, sample_case::SampleCase, shaders::StepShader, slabs::Stepper,
};
use crate::{
    engine::{EngineError, Pending, Result},
    model::Rule,
    platform::Background,
};

/// What a pass needs compiled.
#[derive(Clone, PartialEq)]
pub(super) struct Request {
    pub kernel: Kernel,
    pub rule: Rule,
    pub tracked: bool,
}

/// A shader that is being compiled or checked.
struct Preparation {
    entry: Arc<StepEntry>,
    stage: Stage,
}

enum Stage {
    Compiling(Background<Result<SampleCase>>),
    Checking(Pending<bool>),
}

/// Gives one engine its device's step shaders, each only after it has been checked.
pub(super) struct Steppers {
    gpu: Gpu,
    folded: bool,
    underway: HashMap<StepShader, Preparation>,
}

impl Steppers {
    pub fn new(gpu: &Gpu, folded: bool) -> Self {
        Self { gpu: gpu.clone(), folded, underway: HashMap::default() }
    }

    /// The stepper if it is ready. If not, this takes it as far as it can go without waiting.
    pub fn poll(&mut self, request: &Request) -> Result<Option<Stepper>> {
        self.get(request, false)
    }

    pub fn wait_for(&mut self, request: &Request) -> Result<()> {
        self.get(request, true).map(drop)
    }

    /// Compiles a shader on this thread. The check, and any failure, wait until the shader is asked for.
    pub fn compile(&self, request: &Request) {
        let shader = self.shader(request);
        let _ = self.gpu.pipelines().compile_step(&shader, &self.gpu.pipelines().step_entry(&shader));
    }

    /// Drops the shaders of other rules, except those still compiling, since dropping them would block.
    pub fn keep_only(&mut self, rule: Rule) {
        self.underway.retain(|shader, Preparation { stage, .. }| {
            shader.rule == rule || matches!(stage, Stage::Compiling(job) if !job.is_finished())
        });
    }

    fn shader(&self, Request { kernel, rule, tracked }: &Request) -> StepShader {
        let kernel = Kernel { strip_rows: None, ..kernel.clone() };
        StepShader { kernel, rule: *rule, tracked: *tracked, folded: self.folded }
    }

    fn get(&mut self, request: &Request, may_wait: bool) -> Result<Option<Stepper>> {
        let shader = self.shader(request);
        let entry = match self.underway.remove(&shader) {
            Some(preparation) => self.continue_preparing(&shader, preparation, may_wait)?,
            None => self.begin(&shader, may_wait)?,
        };
        match entry.is_exact.get() {
            None => Ok(None),
            Some(false) => Err(EngineError::WrongCells { adapter: self.gpu.name(), kernel: shader.kernel.to_string() }),
            Some(true) => {
                let pipeline = self.gpu.pipelines().compile_step(&shader, &entry)?.clone();
                Ok(Some(Stepper { kernel: request.kernel.clone(), pipeline }))
            }
        }
    }

    fn begin(&mut self, shader: &StepShader, may_wait: bool) -> Result<Arc<StepEntry>> {
        let entry = self.gpu.pipelines().step_entry(shader);
        if entry.is_exact.get().is_some() {
            return Ok(entry);
        }
        let job = {
            let (gpu, shader, entry) = (self.gpu.clone(), shader.clone(), entry.clone());
            Background::start(move || {
                gpu.pipelines().compile_step(&shader, &entry)?;
                SampleCase::new(&gpu, &shader)
            })
        };
        self.continue_preparing(shader, Preparation { entry, stage: Stage::Compiling(job) }, may_wait)
    }

    fn continue_preparing(
        &mut self,
        shader: &StepShader,
        preparation: Preparation,
        may_wait: bool,
    ) -> Result<Arc<StepEntry>> {
        let Preparation { entry, stage } = preparation;
        let mut verdict = match stage {
            Stage::Checking(verdict) => verdict,
            Stage::Compiling(job) if may_wait || job.is_finished() => {
                job.wait()?.run(&self.gpu, self.gpu.pipelines().compile_step(shader, &entry)?)?
            }
            stage @ Stage::Compiling(_) => return Ok(self.keep_for_later(shader, entry, stage)),
        };
        if !may_wait && !verdict.is_ready()? {
            return Ok(self.keep_for_later(shader, entry, Stage::Checking(verdict)));
        }
        let is_exact = verdict.wait()?;
        entry.is_exact.get_or_init(|| is_exact);
        Ok(entry)
    }

    fn keep_for_later(&mut self, shader: &StepShader, entry: Arc<StepEntry>, stage: Stage) -> Arc<StepEntry> {
        self.underway.insert(shader.clone(), Preparation { entry: entry.clone(), stage });
        entry
    }
}
