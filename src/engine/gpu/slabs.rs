//! The cells on the device: each slab's two textures and their flags.

use std::{ops::Range, sync::Arc};

use super::{
    commands::{Commands, Groups, Job},
    device::Gpu,
    kernel::Kernel,
    layout::{Grid, Layout, SlabLayout},
    proof::Proof,
    schedule::{Pass, PassStats, Wake},
    shaders::{PARTS, Utility},
    stopwatch::Stopwatch,
};
use crate::engine::Result;

/// `Launch` of step/pass.wgsl.
#[derive(Clone, Copy, Default, PartialEq, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Launch {
    pub first_group: u32,
    pub groups_across: u32,
    pub strip_rows: u32,
}

/// `Portion` of plan.wgsl.
#[derive(Clone, Copy, Default, PartialEq, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Portion {
    pub first_part: u32,
    pub end_part: u32,
    pub lanes: u32,
}

/// Where `length`, `occupied_tiles` and `changed_torus` are in a work list.
const STATS_BYTES: Range<u64> = 8..20;

/// A kernel, compiled for one rule and kind of pass.
pub(super) struct Stepper {
    pub kernel: Kernel,
    pub pipeline: wgpu::ComputePipeline,
}

struct Slab {
    index: usize,
    grid: Grid,
    /// For reading each texture and writing the other.
    bindings: [wgpu::BindGroup; 2],
    work_list: wgpu::Buffer,
    dispatch_size: wgpu::Buffer,
    /// The latest parameters and what binds them, since most passes have those of the one before.
    launch: (Launch, wgpu::BindGroup),
    portion: (Portion, Job),
}

/// One texture of each pair.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Current,
    /// What the last pass started from.
    Other,
}

pub(super) struct Slabs {
    pub gpu: Gpu,
    /// Covers all work on these cells.
    pub proof: Arc<Proof>,
    slabs: Vec<Slab>,
    /// Which texture of each pair holds the present generation.
    current: usize,
    /// Whether passes have gone by that did not update the flags.
    flags_are_stale: bool,
}

impl Slab {
    fn new(gpu: &Gpu, index: usize, &SlabLayout { grid, texture, .. }: &SlabLayout) -> Self {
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
                &gpu.pipelines().slab_layout,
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
        let launch = bind_launch(gpu, Launch::default());
        let portion = bind_portion(gpu, index, &dispatch_size, Portion::default());
        Self { index, grid, bindings, work_list, dispatch_size, launch, portion }
    }

    /// A utility of plan.wgsl that takes each word of flags.
    fn flags_job(&self, utility: Utility) -> Job {
        self.portion.1.with_utility(utility).with_invocations(self.grid.flag_words())
    }

    /// Steps these parts of all its texels.
    fn step_dense(&mut self, gpu: &Gpu, commands: &mut Commands, side: usize, stepper: &Stepper, parts: Range<u32>) {
        let Grid { columns, rows, .. } = self.grid;
        let all_groups = u64::from(stepper.kernel.groups(columns, rows));
        let groups_before = |part: u32| (all_groups * u64::from(part) / u64::from(PARTS)) as u32;
        let (first_group, end_group) = (groups_before(parts.start), groups_before(parts.end));
        if first_group == end_group {
            return;
        }
        // A few groups to spare do no harm: they write what the next part will write again.
        let down = (end_group - first_group).div_ceil(gpu.pipelines().groups_across);
        let across = (end_group - first_group).div_ceil(down);
        let launch = Launch { first_group, groups_across: across, strip_rows: stepper.kernel.strip_rows_in(rows) };
        if self.launch.0 != launch {
            self.launch = bind_launch(gpu, launch);
        }
        commands.dispatch(&stepper.pipeline, &[&self.bindings[side], &self.launch.1], Groups::Known { across, down });
    }

    /// Steps these parts of its work list.
    fn step_listed(&mut self, gpu: &Gpu, commands: &mut Commands, side: usize, stepper: &Stepper, parts: Range<u32>) {
        let portion = Portion { first_part: parts.start, end_part: parts.end, lanes: stepper.kernel.lanes };
        if self.portion.0 != portion {
            self.portion = bind_portion(gpu, self.index, &self.dispatch_size, portion);
        }
        commands.run(&self.portion.1, &self.bindings[side]);
        let groups = Groups::Planned(&self.dispatch_size);
        commands.dispatch(&stepper.pipeline, &[&self.bindings[side], &self.launch.1], groups);
    }
}

fn bind_launch(gpu: &Gpu, launch: Launch) -> (Launch, wgpu::BindGroup) {
    (launch, gpu.bind(&gpu.pipelines().launch_layout, [gpu.uniform(&launch).as_entire_binding()]))
}

fn bind_portion(gpu: &Gpu, slab: usize, dispatch_size: &wgpu::Buffer, portion: Portion) -> (Portion, Job) {
    (portion, Job::new(gpu, Utility::SizeDispatch, slab, 1, &portion, dispatch_size))
}

impl Slabs {
    /// Stops at the first slab that the device has no memory for.
    pub fn new(gpu: &Gpu, layout: &Layout) -> Result<Option<Self>> {
        let Some(proof) = gpu.allocate(|| Arc::new(Proof::new(gpu)))? else { return Ok(None) };
        let slabs = layout.slabs.iter().enumerate().map(|(index, slab)| gpu.allocate(|| Slab::new(gpu, index, slab)));
        let slabs = slabs.collect::<Result<Option<_>>>()?;
        Ok(slabs.map(|slabs| Self { gpu: gpu.clone(), proof, slabs, current: 0, flags_are_stale: false }))
    }

    pub fn commands<'a>(&self, stopwatch: Option<&'a Stopwatch>) -> Commands<'a> {
        Commands::new(&self.gpu, &self.proof, stopwatch)
    }

    /// Runs a job on the present generation.
    pub fn run(&self, commands: &mut Commands, job: &Job) {
        // Shaders write only to `after`, so a change in place takes the textures the other way round.
        self.run_on(if job.utility == Utility::Commit { Side::Other } else { Side::Current }, commands, job);
    }

    pub fn run_on(&self, side: Side, commands: &mut Commands, job: &Job) {
        commands.run(job, &self.slabs[job.slab].bindings[self.current ^ usize::from(side == Side::Other)]);
    }

    /// Runs a utility of plan.wgsl on the flags of every slab.
    pub fn run_on_flags(&self, commands: &mut Commands, utility: Utility) {
        self.slabs.iter().for_each(|slab| self.run(commands, &slab.flags_job(utility)));
    }

    /// Wakes every tile if the flags are stale, so that they can be relied on.
    pub fn refresh_flags(&mut self, commands: &mut Commands) {
        if std::mem::take(&mut self.flags_are_stale) {
            self.run_on_flags(commands, Utility::WakeAll);
        }
    }

    /// Does some of a pass's [`PARTS`]. They must come in order, and the last ends the pass.
    ///
    /// All parts cost the same, so that timing one says how long the next will take.
    pub fn step(&mut self, commands: &mut Commands, pass: Pass, stepper: &Stepper, parts: Range<u32>) {
        match pass.wake {
            None => self.step_dense(commands, stepper, &parts),
            Some(wake) => self.step_tracked(commands, wake, stepper, &parts),
        }
        if parts.end == PARTS {
            self.flags_are_stale |= pass.wake.is_none();
            self.current ^= 1;
        }
    }

    /// Slabs cost alike, so they go one after another, in dispatches that are as large as can be.
    fn step_dense(&mut self, commands: &mut Commands, stepper: &Stepper, parts: &Range<u32>) {
        let slabs = self.slabs.len() as u64;
        for (index, slab) in (0..).zip(&mut self.slabs) {
            let in_slab = |part: u32| (u64::from(part) * slabs).saturating_sub(index * u64::from(PARTS));
            let [start, end] = [parts.start, parts.end].map(|part| in_slab(part).min(PARTS.into()) as u32);
            slab.step_dense(&self.gpu, commands, self.current, stepper, start..end);
        }
    }

    /// One slab may have all the activity, so a part takes the same share of every slab's list.
    fn step_tracked(&mut self, commands: &mut Commands, wake: Wake, stepper: &Stepper, parts: &Range<u32>) {
        if parts.start == 0 {
            self.flags_are_stale |= wake == Wake::All;
            self.refresh_flags(commands);
            self.run_on_flags(
                commands,
                if wake == Wake::Occupied { Utility::PlanOccupied } else { Utility::PlanChanged },
            );
        }
        for slab in &mut self.slabs {
            slab.step_listed(&self.gpu, commands, self.current, stepper, parts.clone());
        }
    }

    /// Gives up a pass of which only some parts are done.
    pub fn abandon_pass(&mut self) {
        self.flags_are_stale = true;
    }

    /// Where the latest tracked pass left its statistics, for [`decode_stats`].
    pub fn stats(&self) -> Vec<wgpu::BufferSlice<'_>> {
        self.slabs.iter().map(|slab| slab.work_list.slice(STATS_BYTES)).collect()
    }
}

pub(super) fn decode_stats(bytes: &[u8]) -> PassStats {
    let mut total = PassStats::default();
    for &[slots, occupied_tiles, changed_torus] in bytemuck::cast_slice::<_, [u32; 3]>(bytes) {
        total.slots += u64::from(slots);
        total.occupied_tiles += u64::from(occupied_tiles);
        total.changed_torus |= changed_torus != 0;
    }
    total
}
