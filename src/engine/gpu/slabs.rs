//! The cells on the device: each slab's two textures and their flags.

use std::ops::Range;

use super::{
    Gpu,
    commands::{Commands, Groups, Job},
    layout::{Grid, Layout, SlabLayout},
    programs::{Chore, Program, StepVariant},
    schedule::{Pass, Wake},
    tuning::Tuning,
};
use crate::{engine::Result, model::Rule};

/// `Launch` of plan.wgsl.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Launch {
    pub most_groups: u32,
    pub lanes: u32,
}

struct Slab {
    grid: Grid,
    /// For reading each texture and writing the other.
    bindings: [wgpu::BindGroup; 2],
    flags: [wgpu::Buffer; 2],
    work_list: wgpu::Buffer,
    dispatch_size: wgpu::Buffer,
    /// Has the parameters of every chore of plan.wgsl.
    plan: Job,
}

/// One texture of each pair.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Current,
    /// What the last pass started from.
    Other,
}

pub(super) struct Slabs {
    slabs: Vec<Slab>,
    /// Which texture of each pair holds the present generation.
    current: usize,
    /// Whether passes have gone by that did not keep the flags.
    flags_are_stale: bool,
}

impl Slab {
    fn new(gpu: &Gpu, index: usize, &SlabLayout { grid, texture, .. }: &SlabLayout, tuning: &Tuning) -> Self {
        let textures = [(); 2].map(|()| {
            let descriptor = wgpu::TextureDescriptor {
                label: Some("cells"),
                size: texture,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Rgba32Uint,
                usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING,
                view_formats: &[],
            };
            let dimension = Some(wgpu::TextureViewDimension::D2Array);
            gpu.device()
                .create_texture(&descriptor)
                .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
        });
        let flags = [(); 2].map(|()| gpu.storage("flags", grid.flag_bytes()));
        let work_list = gpu.storage("work list", grid.work_list_bytes());
        let uniform = gpu.uniform(&grid);
        let bindings = [(0, 1), (1, 0)].map(|(before, after)| {
            gpu.bind(
                &gpu.programs().slab_layout,
                [
                    uniform.as_entire_binding(),
                    wgpu::BindingResource::TextureView(&textures[before]),
                    wgpu::BindingResource::TextureView(&textures[after]),
                    flags[before].as_entire_binding(),
                    flags[after].as_entire_binding(),
                    work_list.as_entire_binding(),
                ],
            )
        });
        let dispatch_size = gpu.buffer("dispatch size", 12, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT);
        let launch =
            Launch { most_groups: gpu.device().limits().max_compute_workgroups_per_dimension, lanes: tuning.lanes };
        let plan = Job::new(gpu, Chore::PlanChanged, index, grid.flag_words(), &launch, &dispatch_size);
        Self { grid, bindings, flags, work_list, dispatch_size, plan }
    }

    fn program(&self, pass: Pass, rule: Rule, tuning: &Tuning) -> Program {
        Program::Step(StepVariant {
            generations: pass.generations,
            lanes: tuning.lanes,
            tracked: pass.wake.is_some(),
            folded: self.grid.is_folded(),
            rule,
            life_circuit: tuning.circuit.clone(),
        })
    }
}

impl Slabs {
    /// Stops at the first slab that the device has no memory for.
    pub fn new(gpu: &Gpu, layout: &Layout, tuning: &Tuning) -> Result<Option<Self>> {
        let slabs =
            layout.slabs.iter().enumerate().map(|(index, slab)| gpu.allocate(|| Slab::new(gpu, index, slab, tuning)));
        Ok(slabs.collect::<Result<Option<_>>>()?.map(|slabs| Self { slabs, current: 0, flags_are_stale: false }))
    }

    /// Runs a job on the present generation.
    pub fn run(&self, commands: &mut Commands, job: &Job) {
        // Shaders write only to `after`, so a change in place takes the textures the other way round.
        self.run_on(if job.chore == Chore::Commit { Side::Other } else { Side::Current }, commands, job);
    }

    pub fn run_on(&self, side: Side, commands: &mut Commands, job: &Job) {
        commands.run(job, &self.slabs[job.slab].bindings[self.current ^ usize::from(side == Side::Other)]);
    }

    /// Makes the flags safe to go by.
    pub fn refresh_flags(&mut self, commands: &mut Commands) {
        if std::mem::take(&mut self.flags_are_stale) {
            self.slabs.iter().for_each(|slab| self.run(commands, &slab.plan.then(Chore::WakeAll)));
        }
    }

    /// Empties both textures, so that every tile sleeps. `any_edit` lends its bindings.
    pub fn clear(&mut self, commands: &mut Commands, any_edit: &Job) {
        self.refresh_flags(commands);
        for slab in &self.slabs {
            let job = any_edit.then(Chore::Clear).with_invocations(slab.grid.tiles());
            slab.bindings.iter().for_each(|side| commands.run(&job, side));
            slab.flags.iter().for_each(|flags| commands.zero(flags));
        }
    }

    /// The step shaders that a pass needs.
    pub fn programs(&self, pass: Pass, rule: Rule, tuning: &Tuning) -> impl Iterator<Item = Program> {
        self.slabs.iter().map(move |slab| slab.program(pass, rule, tuning))
    }

    /// Takes some of the slabs through a pass. They must come in order, and the last ends the pass.
    pub fn step(&mut self, commands: &mut Commands, slabs: Range<usize>, pass: Pass, rule: Rule, tuning: &Tuning) {
        if slabs.start == 0 && pass.wake.is_some() {
            self.flags_are_stale |= pass.wake == Some(Wake::All);
            self.refresh_flags(commands);
        }
        for slab in &self.slabs[slabs.clone()] {
            let groups = match pass.wake {
                None => Groups::Known(slab.grid.dense_slots().div_ceil(tuning.lanes - 2)),
                Some(wake) => {
                    let plan = if wake == Wake::Occupied { Chore::PlanOccupied } else { Chore::PlanChanged };
                    self.run(commands, &slab.plan.then(plan));
                    self.run(commands, &slab.plan.then(Chore::SizeDispatch).with_invocations(1));
                    Groups::Planned(&slab.dispatch_size)
                }
            };
            commands.dispatch(slab.program(pass, rule, tuning), &[&slab.bindings[self.current]], groups);
        }
        if slabs.end == self.slabs.len() {
            self.flags_are_stale |= pass.wake.is_none();
            self.current ^= 1;
        }
    }

    /// Gives up a pass that only some slabs have been through.
    pub fn abandon_pass(&mut self) {
        self.flags_are_stale = true;
    }

    /// Each slab's `length` and `stirred`, from its latest tracked pass.
    pub fn news(&self) -> Vec<wgpu::BufferSlice<'_>> {
        self.slabs.iter().map(|slab| slab.work_list.slice(4..12)).collect()
    }
}
