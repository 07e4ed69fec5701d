//! The variants of the step shader. All give the same cells, and no one is the fastest everywhere.

use std::{fmt, sync::Arc};

use crate::{
    engine::{EngineError, Result},
    model::Torus,
};

/// The longest pass that stream.wgsl has stages for.
pub(super) const LONGEST_STREAMED_PASS: u32 = 12;
/// The width of block.wgsl's halo.
const LONGEST_BLOCK_PASS: u32 = 64;

const NVIDIA: u32 = 0x10de;
const AMD: u32 = 0x1002;

/// One way to take a torus through a pass.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// How cells move through registers.
    pub method: Method,
    /// The logic gates that compute the rule.
    pub circuit: Circuit,
    /// Generations in a pass.
    pub generations: u32,
    /// Invocations in a workgroup.
    pub lanes: u32,
    /// How many times the body of a streaming kernel's loop is written out.
    pub unrolling: u32,
    /// Rows that a lane streams down when it skips nothing, or `None` to go by the torus's size.
    pub strip_rows: Option<u32>,
}

/// How cells move through registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// Streams down a strip, summing along rows first. It takes the fewest instructions.
    RowsFirst,
    /// Streams down a strip, summing down columns first. It takes the fewest registers.
    ColumnsFirst,
    /// Holds a block, and loops over many generations. It suits a small torus on a large GPU.
    Block,
}

/// The logic gates that compute the rule. For a rule other than Life, this chooses only the adders.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Circuit {
    /// For GPUs that have every three-input gate.
    Majority,
    /// Also for GPUs that have every three-input gate. A SAT search found it.
    Searched,
    /// For GPUs that have a bitwise selection.
    Selection,
    /// For GPUs that have only two-input gates.
    TwoInput,
    /// WGSL that defines `next_cells`, as the files of `shaders/circuits` do.
    Custom(Arc<str>),
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 3] = [Self::RowsFirst, Self::ColumnsFirst, Self::Block];

    /// What it is called in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::RowsFirst => "rows-first",
            Self::ColumnsFirst => "columns-first",
            Self::Block => "block",
        }
    }
}

impl Circuit {
    /// Every circuit that is built in.
    pub const BUILT_IN: [Self; 4] = [Self::Searched, Self::Majority, Self::Selection, Self::TwoInput];

    /// What it is called in reports.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Majority => "majority",
            Self::Searched => "searched",
            Self::Selection => "selection",
            Self::TwoInput => "two-input",
            Self::Custom(_) => "custom",
        }
    }
}

impl Kernel {
    /// The kernel that an adapter starts with: the one that its vendor's compiler makes the fewest
    /// instructions of, without spilling registers. Each has passes of six generations, so that
    /// ash of periods 1, 2, 3 and 6 sleeps.
    pub fn default_for(adapter: &wgpu::AdapterInfo) -> Self {
        let (method, circuit, lanes, unrolling) = match adapter.vendor {
            // Unrolling would only slow its compiler down.
            _ if adapter.device_type == wgpu::DeviceType::Cpu => (Method::RowsFirst, Circuit::Searched, 32, 1),
            NVIDIA => (Method::RowsFirst, Circuit::Majority, 32, 2),
            AMD => (Method::ColumnsFirst, Circuit::Selection, 64, 2),
            // Apple and Intel have 128 registers, and a browser does not name the vendor.
            _ => (Method::ColumnsFirst, Circuit::TwoInput, 32, 2),
        };
        Self { method, circuit, generations: 6, lanes, unrolling, strip_rows: None }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let refuse = |reason| Err(EngineError::Tuning(reason));
        if !self.lanes.is_power_of_two() || !(4..=256).contains(&self.lanes) {
            return refuse("lanes are a power of two from 4 to 256");
        }
        if self.is_streaming() && !(1..=LONGEST_STREAMED_PASS).contains(&self.generations) {
            return refuse("a streamed pass is 1 to 12 generations");
        }
        if !self.is_streaming() && !(1..=LONGEST_BLOCK_PASS.min(self.lanes - 1)).contains(&self.generations) {
            return refuse("a block's pass is 1 to 64 generations, and fewer than its lanes");
        }
        if !(1..=3).contains(&self.unrolling) {
            return refuse("a loop is written out 1 to 3 times");
        }
        if self.strip_rows.is_some_and(|rows| !rows.is_multiple_of(2) || !(2..=4096).contains(&rows)) {
            return refuse("a strip is an even number of rows from 2 to 4096");
        }
        Ok(())
    }

    pub(super) fn is_streaming(&self) -> bool {
        self.method != Method::Block
    }

    /// This kernel, with its strips as high as suits a torus unless it names a height.
    pub(super) fn sized_for(self, torus: Torus, device: wgpu::DeviceType) -> Self {
        // High strips waste less on filling the pipeline, and low ones give a small torus enough
        // workgroups. These are for size classes 10 to 18; the even ones were timed on an H100.
        const BY_SIZE: [u32; 9] = [2, 8, 16, 24, 32, 96, 256, 512, 1024];
        // An adapter that is not a discrete card is filled by a far smaller torus.
        let extra_classes = if device == wgpu::DeviceType::DiscreteGpu { 0 } else { 3 };
        let suited = BY_SIZE[(size_class(torus) + extra_classes).clamp(10, 18) as usize - 10];
        Self { strip_rows: self.strip_rows.or(Some(suited)), ..self }
    }

    /// How many rows a workgroup writes, in a pass over everything.
    pub(super) fn strip_rows_in(&self, slab_rows: u32) -> u32 {
        if !self.is_streaming() {
            return 2 * (self.lanes - self.generations);
        }
        // Evened out, so that the last strip is not mostly idle.
        let strips = slab_rows.div_ceil(self.strip_rows.unwrap_or(slab_rows));
        slab_rows.div_ceil(strips).next_multiple_of(2)
    }

    /// The workgroups of a pass over all the texels of a slab.
    pub(super) fn groups(&self, columns: u32, slab_rows: u32) -> u32 {
        let strips = slab_rows.div_ceil(self.strip_rows_in(slab_rows));
        if self.is_streaming() { (strips * (columns + 2)).div_ceil(self.lanes - 2) } else { strips * columns }
    }
}

/// Tori of one class suit the same kernel. Class n has about as many cells as a square of side 2^n.
pub(crate) fn size_class(torus: Torus) -> u32 {
    ((torus.area() as f64).log2() / 2.0).round() as u32
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { method, circuit, generations, lanes, unrolling, strip_rows } = self;
        write!(f, "{}, {} circuit, {generations} generations, {lanes} lanes", method.name(), circuit.name())?;
        if self.is_streaming() {
            write!(f, ", unrolling {unrolling}")?;
            if let Some(rows) = strip_rows {
                write!(f, ", {rows}-row strips")?;
            }
        }
        Ok(())
    }
}
