//! The kernels worth trying. Each changes one thing about the fastest so far.

use crate::engine::gpu::kernel::{Circuit, Kernel, Method};

/// Above this size class, streaming fills any GPU, and wastes far less than blocks do.
const LARGEST_FOR_BLOCKS: u32 = 12;

#[derive(Clone)]
enum Change {
    Circuit(Circuit),
    Block { generations: u32, lanes: u32 },
    Stream { method: Method, generations: u32 },
    HigherStrips,
    LowerStrips,
    Lanes(u32),
    Unrolling(u32),
}

/// Those that may gain most come first, since a short run gets to try only a few.
const CHANGES: [Change; 19] = [
    Change::Block { generations: 32, lanes: 128 },
    Change::Block { generations: 48, lanes: 256 },
    Change::Circuit(Circuit::Searched),
    // Longer passes move less memory, which is what limits most GPUs.
    Change::Stream { method: Method::ColumnsFirst, generations: 8 },
    Change::Stream { method: Method::ColumnsFirst, generations: 12 },
    Change::Stream { method: Method::RowsFirst, generations: 8 },
    Change::Stream { method: Method::RowsFirst, generations: 6 },
    Change::Stream { method: Method::RowsFirst, generations: 4 },
    Change::HigherStrips,
    Change::LowerStrips,
    Change::LowerStrips,
    Change::Circuit(Circuit::Majority),
    Change::Circuit(Circuit::Selection),
    Change::Circuit(Circuit::TwoInput),
    Change::Lanes(32),
    Change::Lanes(64),
    Change::Lanes(128),
    Change::Unrolling(1),
    Change::Unrolling(3),
];

/// One walk through the changes.
#[derive(Clone)]
pub(in crate::engine::gpu) struct Candidates {
    default: Kernel,
    size_class: u32,
    /// As long as the torus's margins and halos allow.
    longest_pass: u32,
    next_change: usize,
}

impl Candidates {
    pub fn new(default: Kernel, size_class: u32, longest_pass: u32) -> Self {
        Self { default, size_class, longest_pass, next_change: 0 }
    }

    pub fn default_kernel(&self) -> &Kernel {
        &self.default
    }

    /// The next kernel to set against the best so far.
    pub fn next(&mut self, best: &Kernel) -> Option<Kernel> {
        while let Some(change) = CHANGES.get(self.next_change) {
            self.next_change += 1;
            if let Some(kernel) = self.changed(best, change).filter(|kernel| kernel != best && self.allows(kernel)) {
                return Some(kernel);
            }
        }
        None
    }

    fn allows(&self, kernel: &Kernel) -> bool {
        let suits_size = kernel.is_streaming() || self.size_class <= LARGEST_FOR_BLOCKS;
        suits_size && kernel.generations <= self.longest_pass && kernel.validate().is_ok()
    }

    fn changed(&self, best: &Kernel, change: &Change) -> Option<Kernel> {
        let best = best.clone();
        let fresh = Kernel { circuit: best.circuit.clone(), ..self.default.clone() };
        Some(match *change {
            Change::Circuit(ref circuit) => Kernel { circuit: circuit.clone(), ..best },
            Change::Block { generations, lanes } => Kernel { method: Method::Block, generations, lanes, ..fresh },
            Change::Stream { method, generations } => Kernel { method, generations, ..fresh },
            Change::Lanes(lanes) => Kernel { lanes, ..best },
            _ if !best.is_streaming() => return None,
            Change::HigherStrips => Kernel { strip_rows: Some(2 * best.strip_rows?), ..best },
            Change::LowerStrips => Kernel { strip_rows: Some((best.strip_rows? / 2).next_multiple_of(2)), ..best },
            Change::Unrolling(unrolling) => Kernel { unrolling, ..best },
        })
    }
}
