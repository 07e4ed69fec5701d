//! Recording dispatches.

use std::sync::Arc;

use super::{
    device::Gpu,
    proof::Proof,
    readback,
    shaders::{GROUP_SIZE, Utility},
    stopwatch::Stopwatch,
};
use crate::engine::{Pending, Result};

/// A utility with its parameters, ready to be dispatched any number of times.
#[derive(Clone)]
pub(super) struct Job {
    pub utility: Utility,
    pub slab: usize,
    invocations: u32,
    bindings: wgpu::BindGroup,
}

impl Job {
    pub fn new(
        gpu: &Gpu,
        utility: Utility,
        slab: usize,
        invocations: u32,
        parameters: &impl bytemuck::NoUninit,
        buffer: &wgpu::Buffer,
    ) -> Self {
        let parameters = gpu.uniform(parameters);
        let bindings =
            gpu.bind(&gpu.pipelines().utility_layout, [parameters.as_entire_binding(), buffer.as_entire_binding()]);
        Self { utility, slab, invocations, bindings }
    }

    /// Another utility with the same parameters.
    pub fn with_utility(&self, utility: Utility) -> Self {
        Self { utility, ..self.clone() }
    }

    pub fn with_invocations(self, invocations: u32) -> Self {
        Self { invocations, ..self }
    }
}

/// How many workgroups a dispatch has.
#[derive(Clone, Copy)]
pub(super) enum Groups<'a> {
    Known {
        across: u32,
        down: u32,
    },
    /// A shader has written the numbers into this buffer.
    Planned(&'a wgpu::Buffer),
}

/// A submission that is being recorded. It is a single compute pass, so that it runs or fails as a whole.
pub(super) struct Commands<'a> {
    gpu: Gpu,
    proof: Arc<Proof>,
    stopwatch: Option<&'a Stopwatch>,
    pass: wgpu::ComputePass<'static>,
    encoder: wgpu::CommandEncoder,
    /// How many cells its jobs work on, as told to [`make_room`](Self::make_room).
    cells: u64,
}

impl<'a> Commands<'a> {
    pub fn new(gpu: &Gpu, proof: &Arc<Proof>, stopwatch: Option<&'a Stopwatch>) -> Self {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let timestamp_writes = stopwatch.map(Stopwatch::timestamp_writes);
        let pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        Self { gpu: gpu.clone(), proof: proof.clone(), stopwatch, pass: pass.forget_lifetime(), encoder, cells: 0 }
    }

    pub fn dispatch(&mut self, pipeline: &wgpu::ComputePipeline, bindings: &[&wgpu::BindGroup], groups: Groups<'_>) {
        self.pass.set_pipeline(pipeline);
        for (index, &group) in (0..).zip(bindings) {
            self.pass.set_bind_group(index, group, &[]);
        }
        match groups {
            Groups::Known { across, down } => self.pass.dispatch_workgroups(across, down, 1),
            Groups::Planned(buffer) => self.pass.dispatch_workgroups_indirect(buffer, 0),
        }
    }

    pub fn run(&mut self, job: &Job, slab: &wgpu::BindGroup) {
        let gpu = self.gpu.clone();
        let (count, most_across) = (job.invocations.div_ceil(GROUP_SIZE), gpu.pipelines().groups_across);
        let groups = Groups::Known { across: count.min(most_across), down: count.div_ceil(most_across) };
        self.dispatch(gpu.pipelines().utility(job.utility), &[slab, &job.bindings], groups);
    }

    /// Allows for a job on `cells` more cells. If that would exceed `most_cells`, it first submits what
    /// has been recorded.
    pub fn make_room(&mut self, cells: u64, most_cells: u64) -> Result<()> {
        if self.cells > 0 && self.cells + cells > most_cells {
            let next = Self::new(&self.gpu, &self.proof, None);
            std::mem::replace(self, next).submit()?;
        }
        self.cells += cells;
        Ok(())
    }

    pub fn submit(self) -> Result<wgpu::SubmissionIndex> {
        let (gpu, proof, encoder) = self.finish();
        let submission = proof.submit(&gpu, [encoder.finish()]);
        gpu.check().map(|()| submission.index)
    }

    /// Submits, and decodes what the slices hold afterwards.
    pub fn fetch<T>(
        self,
        sources: &[wgpu::BufferSlice<'_>],
        decode: impl Fn(&[u8]) -> T + Send + 'static,
    ) -> Result<Pending<T>> {
        let (gpu, proof, encoder) = self.finish();
        gpu.check()?;
        let pending = readback::submit_and_fetch(&gpu, &proof, encoder, sources, decode);
        gpu.check().map(|()| pending)
    }

    fn finish(mut self) -> (Gpu, Arc<Proof>, wgpu::CommandEncoder) {
        let (gpu, proof) = (self.gpu.clone(), self.proof.clone());
        self.dispatch(gpu.pipelines().acknowledge(), &[&proof.bindings], Groups::Known { across: 1, down: 1 });
        drop(self.pass);
        if let Some(stopwatch) = self.stopwatch {
            stopwatch.resolve(&mut self.encoder);
        }
        (gpu, proof, self.encoder)
    }
}
