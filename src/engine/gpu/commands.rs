//! Recording dispatches.

use super::{
    Gpu,
    programs::{Chore, GROUP_SIZE, Program},
    readback,
};
use crate::engine::{Pending, Result};

/// A chore with its parameters, ready to be dispatched any number of times.
#[derive(Clone)]
pub(super) struct Job {
    pub chore: Chore,
    pub slab: usize,
    invocations: u32,
    bindings: wgpu::BindGroup,
}

impl Job {
    pub fn new(
        gpu: &Gpu,
        chore: Chore,
        slab: usize,
        invocations: u32,
        parameters: &impl bytemuck::NoUninit,
        buffer: &wgpu::Buffer,
    ) -> Self {
        let parameters = gpu.uniform(parameters);
        let bindings =
            gpu.bind(&gpu.programs().chore_layout, [parameters.as_entire_binding(), buffer.as_entire_binding()]);
        Self { chore, slab, invocations, bindings }
    }

    /// Another chore with the same parameters.
    pub fn then(&self, chore: Chore) -> Self {
        Self { chore, ..self.clone() }
    }

    pub fn with_invocations(self, invocations: u32) -> Self {
        Self { invocations, ..self }
    }
}

/// How many workgroups a dispatch has.
#[derive(Clone, Copy)]
pub(super) enum Groups<'a> {
    Known(u32),
    /// A shader has written the number into this buffer.
    Planned(&'a wgpu::Buffer),
}

/// One submission in the making.
pub(super) struct Commands {
    gpu: Gpu,
    most_groups: u32,
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
}

impl Commands {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            most_groups: gpu.device().limits().max_compute_workgroups_per_dimension,
            pass: None,
            encoder: gpu.device().create_command_encoder(&Default::default()),
        }
    }

    pub fn dispatch(&mut self, program: Program, bindings: &[&wgpu::BindGroup], groups: Groups<'_>) {
        let pass =
            self.pass.get_or_insert_with(|| self.encoder.begin_compute_pass(&Default::default()).forget_lifetime());
        pass.set_pipeline(&self.gpu.programs().pipeline(self.gpu.device(), program));
        for (index, &group) in (0..).zip(bindings) {
            pass.set_bind_group(index, group, &[]);
        }
        match groups {
            Groups::Known(count) => {
                let down = count.div_ceil(self.most_groups).max(1);
                pass.dispatch_workgroups(count.div_ceil(down), down, 1);
            }
            Groups::Planned(buffer) => pass.dispatch_workgroups_indirect(buffer, 0),
        }
    }

    pub fn run(&mut self, job: &Job, slab: &wgpu::BindGroup) {
        let groups = Groups::Known(job.invocations.div_ceil(GROUP_SIZE));
        self.dispatch(Program::Chore(job.chore), &[slab, &job.bindings], groups);
    }

    pub fn zero(&mut self, buffer: &wgpu::Buffer) {
        self.pass = None;
        self.encoder.clear_buffer(buffer, 0, None);
    }

    pub fn submit(mut self) -> Result<wgpu::SubmissionIndex> {
        self.pass = None;
        let submission = self.gpu.queue().submit([self.encoder.finish()]);
        self.gpu.check().map(|()| submission)
    }

    /// Submits, and decodes what the slices hold afterwards.
    pub fn fetch<T>(
        mut self,
        sources: &[wgpu::BufferSlice<'_>],
        decode: impl Fn(&[u8]) -> T + 'static,
    ) -> Result<Pending<T>> {
        self.pass = None;
        self.gpu.check()?;
        let pending = readback::submit_and_fetch(&self.gpu, self.encoder, sources, decode);
        self.gpu.check().map(|()| pending)
    }
}
