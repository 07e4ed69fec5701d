//! Which kernel each pass gets.

use std::time::Duration;

use super::{
    device::Gpu,
    kernel::{Kernel, size_class},
    layout::Layout,
    options::Options,
    slabs::Stepper,
    steppers::{Request, Steppers},
    stopwatch::Stopwatch,
    tuner::{Candidates, Conditions, TRIAL, Tuner},
};
use crate::{
    engine::{EngineError, Result},
    model::{Rule, Torus},
};

/// About how long a driver takes to compile a kernel.
const COMPILING: Duration = Duration::from_millis(500);

pub(super) struct Kernels {
    gpu: Gpu,
    options: Options,
    torus: Torus,
    longest_pass: u32,
    rule: Rule,
    /// A streaming kernel, for tracked passes and for those that are too short for the dense one.
    basic: Kernel,
    /// Absent if the options name a kernel.
    tuner: Option<Tuner>,
    /// The challenger that has been found worth compiling.
    worth_compiling: Option<Kernel>,
    steppers: Steppers,
}

/// The kernel for tracked passes, before any tuning.
pub(super) fn basic_kernel(gpu: &Gpu, torus: Torus, options: &Options) -> Kernel {
    let named = options.kernel.clone().filter(Kernel::is_streaming);
    named.unwrap_or_else(|| Kernel::default_for(gpu.info())).sized_for(torus, gpu.info().device_type)
}

impl Kernels {
    pub fn new(gpu: &Gpu, layout: &Layout, rule: Rule, mut options: Options) -> Self {
        let torus = layout.torus;
        options.kernel = options.kernel.map(|kernel| kernel.sized_for(torus, gpu.info().device_type));
        let mut kernels = Self {
            gpu: gpu.clone(),
            basic: basic_kernel(gpu, torus, &options),
            options,
            torus,
            longest_pass: layout.copies_last.unwrap_or(u32::MAX),
            rule,
            tuner: None,
            worth_compiling: None,
            steppers: Steppers::new(gpu, layout.is_folded()),
        };
        kernels.start_tuner();
        kernels
    }

    fn start_tuner(&mut self) {
        if self.options.kernel.is_some() {
            return;
        }
        let (default, size_class) = (basic_kernel(&self.gpu, self.torus, &self.options), size_class(self.torus));
        let conditions = Conditions { adapter: self.gpu.info().clone(), size_class, is_life: self.rule == Rule::LIFE };
        let can_time = self.gpu.device().features().contains(Stopwatch::FEATURE);
        let share = if can_time { self.options.tuning_share } else { 0.0 };
        let candidates = Candidates::new(default.clone(), size_class, self.longest_pass);
        let tuner = Tuner::new(candidates, &conditions, self.options.cache_folder.as_deref(), share);
        // Which circuit suits a compiler does not depend on the kind of pass.
        self.basic = Kernel { circuit: tuner.best().circuit.clone(), ..default };
        self.tuner = Some(tuner);
    }

    pub fn set_rule(&mut self, rule: Rule) {
        let old = std::mem::replace(&mut self.rule, rule);
        if rule == old {
            return;
        }
        self.worth_compiling = None;
        self.steppers.keep_only(rule);
        if rule == Rule::LIFE || old == Rule::LIFE {
            self.start_tuner();
        } else if let Some(tuner) = &mut self.tuner {
            tuner.restart_contest();
        }
    }

    pub fn basic(&self) -> &Kernel {
        &self.basic
    }

    /// The kernel for passes that skip nothing.
    pub fn dense(&self) -> &Kernel {
        self.tuner.as_ref().map(Tuner::best).or(self.options.kernel.as_ref()).unwrap_or(&self.basic)
    }

    pub fn tuner(&mut self) -> Option<&mut Tuner> {
        self.tuner.as_mut()
    }

    pub fn is_tuning(&self) -> bool {
        self.tuner.as_ref().is_some_and(|tuner| tuner.challenger().is_some())
    }

    /// What the next pass needs, with so many generations to go.
    pub fn request(&self, tracked: bool, generations: u128) -> Request {
        let kernel = if !tracked && generations >= self.dense().generations.into() {
            self.dense().clone()
        } else {
            Kernel { generations: generations.min(self.basic.generations.into()) as u32, ..self.basic.clone() }
        };
        Request { kernel, rule: self.rule, tracked }
    }

    pub fn poll(&mut self, request: &Request) -> Result<Option<Stepper>> {
        self.steppers.poll(request).or_else(|error| self.return_to_default(error).map(|()| None))
    }

    pub fn wait_for(&mut self, request: &Request) -> Result<()> {
        self.steppers.wait_for(request).or_else(|error| self.return_to_default(error))
    }

    /// Compiles and checks the requested shaders. A fault in one does not keep the others from being compiled.
    pub fn prepare(&mut self, requests: &[Request]) -> Result<()> {
        requests.iter().for_each(|request| self.steppers.compile(request));
        requests.iter().try_for_each(|request| self.wait_for(request))
    }

    /// A kernel that tuning chose may fail under a new rule. That is fatal only for the default.
    fn return_to_default(&mut self, error: EngineError) -> Result<()> {
        let default = basic_kernel(&self.gpu, self.torus, &self.options);
        let Some(tuner) = self.tuner.as_mut().filter(|tuner| *tuner.best() != default) else { return Err(error) };
        self.gpu.check()?;
        log::warn!("{error}; going back to the default kernel");
        tuner.return_to_default();
        self.basic = default;
        Ok(())
    }

    /// The kernel to time on the next dense passes, if a trial is due.
    pub fn trial(&mut self, generations: u128) -> Result<Option<Request>> {
        let Some(tuner) = &mut self.tuner else { return Ok(None) };
        let Some(challenger) = tuner.challenger().cloned() else { return Ok(None) };
        let time_for = |generations| self.gpu.time_for(self.torus.area() as f64 * generations);
        // A poor kernel may take twice as long as the best.
        let cost = time_for(challenger.generations.into()).max(TRIAL) * 2;
        let longer_pass = challenger.generations.max(tuner.best().generations);
        if generations < longer_pass.into() || !tuner.can_afford(cost) {
            return Ok(None);
        }
        if self.worth_compiling.as_ref() != Some(&challenger) {
            // Compiling is free only if it has a core to itself, and is over before the run is.
            if self.gpu.is_software() || time_for(generations as f64) < COMPILING {
                if !tuner.can_afford(COMPILING) {
                    return Ok(None);
                }
                tuner.charge(COMPILING);
            }
            self.worth_compiling = Some(challenger.clone());
        }

        let request = |kernel| Request { kernel, rule: self.rule, tracked: false };
        match self.steppers.poll(&request(challenger)) {
            Ok(stepper) => Ok(stepper.and(tuner.next_trial()).cloned().map(request)),
            Err(error) => {
                self.gpu.check()?;
                log::warn!("{error}; that kernel will not be used");
                tuner.disqualify_challenger();
                Ok(None)
            }
        }
    }
}
