//! A device's compute pipelines, each compiled once by whichever thread first wants it.

use std::{
    num::NonZeroUsize,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use lru::LruCache;
use web_time::Instant;

use super::{
    errors::{failure, outcome_of},
    shaders::{self, StepShader, Utility},
};
use crate::engine::Result;

/// Each rule and length of pass has shaders of its own, so a sweep of rules would keep thousands.
const MOST_STEP_PIPELINES: NonZeroUsize = NonZeroUsize::new(64).unwrap();
/// A large dispatch is folded into rows of this many workgroups. Its last row may have nearly as many
/// to spare, which costs little.
const MOST_GROUPS_ACROSS: u32 = 1024;

#[derive(Debug)]
pub(super) struct Pipelines {
    device: wgpu::Device,
    /// Workgroups in a row of a folded dispatch.
    pub groups_across: u32,
    /// A slab, as cells.wgsl declares it.
    pub slab_layout: wgpu::BindGroupLayout,
    /// A step's parameters.
    pub launch_layout: wgpu::BindGroupLayout,
    /// A utility's parameters, and a buffer to work in.
    pub utility_layout: wgpu::BindGroupLayout,
    acknowledge: OnceLock<wgpu::ComputePipeline>,
    utilities: [OnceLock<wgpu::ComputePipeline>; Utility::ALL.len()],
    steps: Mutex<LruCache<StepShader, Arc<StepEntry>>>,
}

/// What is known of a step shader on this device.
#[derive(Debug, Default)]
pub(super) struct StepEntry {
    /// Set once it has been compiled, or has failed to be.
    pub pipeline: OnceLock<Result<wgpu::ComputePipeline, String>>,
    /// Set once it has been compared with the reference engine.
    pub is_exact: OnceLock<bool>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let uniform = buffer(wgpu::BufferBindingType::Uniform);
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: false });
        let view_dimension = wgpu::TextureViewDimension::D2Array;
        let before = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension,
            multisampled: false,
        };
        let after = wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba32Uint,
            view_dimension,
        };
        let layout = |types: &[wgpu::BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty,
                count: None,
            };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        Self {
            device: device.clone(),
            groups_across: device.limits().max_compute_workgroups_per_dimension.min(MOST_GROUPS_ACROSS),
            slab_layout: layout(&[uniform, before, after, storage, storage, storage]),
            launch_layout: layout(&[uniform]),
            utility_layout: layout(&[uniform, storage]),
            acknowledge: OnceLock::new(),
            utilities: Default::default(),
            steps: Mutex::new(LruCache::new(MOST_STEP_PIPELINES)),
        }
    }

    pub fn acknowledge(&self) -> &wgpu::ComputePipeline {
        self.acknowledge.get_or_init(|| self.compile("acknowledge", shaders::ACKNOWLEDGE, &[&self.utility_layout]))
    }

    pub fn utility(&self, utility: Utility) -> &wgpu::ComputePipeline {
        self.utilities[utility as usize].get_or_init(|| {
            let source = utility.source(self.groups_across);
            self.compile(utility.entry_point(), &source, &[&self.slab_layout, &self.utility_layout])
        })
    }

    /// A shader's entry in the cache, which is empty if it is new. Never waits for a compiler.
    pub fn step_entry(&self, shader: &StepShader) -> Arc<StepEntry> {
        let mut steps = self.steps.lock().unwrap_or_else(PoisonError::into_inner);
        steps.get_or_insert(shader.clone(), Arc::default).clone()
    }

    /// Compiles a step shader into its entry, or waits for the thread that is doing so. A failure
    /// leaves the device usable, since another kernel may do.
    pub fn compile_step<'a>(&self, shader: &StepShader, entry: &'a StepEntry) -> Result<&'a wgpu::ComputePipeline> {
        let compiled = entry.pipeline.get_or_init(|| {
            let compile = || self.compile(STEP, &shader.source(), &[&self.slab_layout, &self.launch_layout]);
            outcome_of(&self.device, compile).map_err(|error| error.to_string())
        });
        compiled.as_ref().map_err(failure)
    }

    fn compile(&self, entry_point: &str, source: &str, groups: &[&wgpu::BindGroupLayout]) -> wgpu::ComputePipeline {
        let (start, label) = (Instant::now(), Some(entry_point));
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups,
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: Some(entry_point),
            // A step writes its workgroup memory before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: entry_point != STEP,
                ..Default::default()
            },
            cache: None,
        });
        log::debug!("compiled {entry_point} in {:.0?}", start.elapsed());
        pipeline
    }
}

/// The entry point of every step shader.
const STEP: &str = "main";

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::gpu::{Gpu, Kernel},
        model::Rule,
    };

    #[test]
    fn the_step_shaders_that_were_used_longest_ago_are_forgotten() {
        let gpu = Gpu::open().unwrap();
        let entry = |births| {
            let (kernel, rule) = (Kernel::default_for(gpu.info()), Rule::from_masks(births, 0));
            gpu.pipelines().step_entry(&StepShader { kernel, rule, tracked: false, folded: false })
        };
        let (in_use, idle) = (entry(0), Arc::downgrade(&entry(1)));
        for births in 2..200 {
            entry(births);
            assert!(Arc::ptr_eq(&entry(0), &in_use));
        }
        assert!(idle.upgrade().is_none());
    }
}
