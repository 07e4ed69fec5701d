//! Putting shaders together from their files, and compiling each when it is first wanted.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use web_time::Instant;

use super::tuning::MOST_GENERATIONS;
use crate::{engine::polynomial::Polynomial, model::Rule};

/// Invocations in a workgroup of every shader but the step.
pub(super) const GROUP_SIZE: u32 = 64;
/// Rows that an invocation of count.wgsl or digest.wgsl takes.
pub(super) const COUNT_ROWS: u32 = 64;

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!("../../../shaders/", $name, ".wgsl"))
    };
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Program {
    Step(StepVariant),
    Chore(Chore),
}

/// What step.wgsl is specialised to. The grid's size is not among it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepVariant {
    pub generations: u32,
    pub lanes: u32,
    pub tracked: bool,
    pub folded: bool,
    pub rule: Rule,
    pub life_circuit: Option<Arc<str>>,
}

/// An entry point of one of the other shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Chore {
    PlanChanged,
    PlanOccupied,
    SizeDispatch,
    WakeAll,
    Commit,
    Extract,
    Insert,
    Sow,
    Stitch,
    Clear,
    Count,
    Digest,
    Tally,
}

impl Program {
    /// The file that holds the entry point, and its name.
    fn entry_point(&self) -> (&'static str, &'static str) {
        const EDIT: &str = concat!(shader!("soup"), shader!("edit"));
        match self {
            Self::Step(_) => (shader!("step"), "main"),
            Self::Chore(Chore::PlanChanged) => (shader!("plan"), "plan_changed"),
            Self::Chore(Chore::PlanOccupied) => (shader!("plan"), "plan_occupied"),
            Self::Chore(Chore::SizeDispatch) => (shader!("plan"), "size_dispatch"),
            Self::Chore(Chore::WakeAll) => (shader!("plan"), "wake_all"),
            Self::Chore(Chore::Commit) => (EDIT, "commit"),
            Self::Chore(Chore::Extract) => (EDIT, "extract"),
            Self::Chore(Chore::Insert) => (EDIT, "insert"),
            Self::Chore(Chore::Sow) => (EDIT, "sow"),
            Self::Chore(Chore::Stitch) => (EDIT, "stitch"),
            Self::Chore(Chore::Clear) => (EDIT, "clear"),
            Self::Chore(Chore::Count) => (shader!("count"), "count"),
            Self::Chore(Chore::Digest) => (concat!(shader!("soup"), shader!("digest")), "digest"),
            Self::Chore(Chore::Tally) => (shader!("view"), "tally"),
        }
    }

    pub fn source(&self) -> String {
        let particular = match self {
            Self::Step(StepVariant { generations, lanes, tracked, folded, rule, life_circuit }) => {
                let circuit = match *rule {
                    Rule::LIFE => life_circuit.as_deref().unwrap_or(shader!("life")),
                    _ => shader!("any_rule"),
                };
                format!(
                    "const GENERATIONS = {generations}u; const LANES = {lanes}u; const TRACKED = {tracked}; \
                     const FOLDED = {folded}; const TERMS = {}u;\n{circuit}",
                    Polynomial::of(*rule).terms
                )
            }
            Self::Chore(_) => {
                format!(
                    "const FOLDED = true; const MOST_GENERATIONS = {MOST_GENERATIONS}u; const COUNT_ROWS = {COUNT_ROWS}u;"
                )
            }
        };
        format!("const GROUP_SIZE = {GROUP_SIZE}u; {particular}\n{}{}", shader!("cells"), self.entry_point().0)
    }
}

#[derive(Debug)]
pub(super) struct Programs {
    /// Group 0: a slab, as cells.wgsl declares it.
    pub slab_layout: wgpu::BindGroupLayout,
    /// Group 1, for chores: parameters, and a buffer to work in.
    pub chore_layout: wgpu::BindGroupLayout,
    compiled: Mutex<HashMap<Program, wgpu::ComputePipeline>>,
}

impl Programs {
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
            slab_layout: layout(&[uniform, before, after, storage, storage, storage]),
            chore_layout: layout(&[uniform, storage]),
            compiled: Mutex::default(),
        }
    }

    pub fn pipeline(&self, device: &wgpu::Device, program: Program) -> wgpu::ComputePipeline {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        compiled.entry(program).or_insert_with_key(|program| self.compile(device, program)).clone()
    }

    fn compile(&self, device: &wgpu::Device, program: &Program) -> wgpu::ComputePipeline {
        let start = Instant::now();
        let (_, name) = program.entry_point();
        let is_chore = matches!(program, Program::Chore(_));
        let groups = [Some(&self.slab_layout), Some(&self.chore_layout)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(name),
            bind_group_layouts: if is_chore { &groups } else { &groups[..1] },
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Wgsl(program.source().into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(&layout),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source }),
            entry_point: Some(name),
            // The step writes its workgroup memory before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: is_chore,
                ..Default::default()
            },
            cache: None,
        });
        log::debug!("compiled {program:?} in {:.0?}", start.elapsed());
        pipeline
    }
}
