//! The kernels worth trying. Each changes one thing about the fastest so far.

use crate::engine::gpu::kernel::{Circuit, Kernel, Method};

/// Above this size class, streaming fills any GPU, and wastes far less than blocks do.
const LARGEST_FOR_BLOCKS: u32 = 12;

#[derive(Clone)]
enum Variation {
    Circuit(Circuit),
    Block { generations: u32, lanes: u32 },
    Stream { method: Method, generations: u32 },
    HigherStrips,
    LowerStrips,
    Lanes(u32),
    Unrolling(u32),
}

/// The variations that may gain most come first, since a short run gets to try only a few.
const VARIATIONS: [Variation; 19] = [
    Variation::Block { generations: 32, lanes: 128 },
    Variation::Block { generations: 48, lanes: 256 },
    Variation::Circuit(Circuit::Searched),
    // Longer passes move less memory, which is what limits most GPUs.
    Variation::Stream { method: Method::ColumnsFirst, generations: 8 },
    Variation::Stream { method: Method::ColumnsFirst, generations: 12 },
    Variation::Stream { method: Method::RowsFirst, generations: 8 },
    Variation::Stream { method: Method::RowsFirst, generations: 6 },
    Variation::Stream { method: Method::RowsFirst, generations: 4 },
    Variation::HigherStrips,
    Variation::LowerStrips,
    Variation::LowerStrips,
    Variation::Circuit(Circuit::Majority),
    Variation::Circuit(Circuit::Selection),
    Variation::Circuit(Circuit::TwoInput),
    Variation::Lanes(32),
    Variation::Lanes(64),
    Variation::Lanes(128),
    Variation::Unrolling(1),
    Variation::Unrolling(3),
];

/// Goes once through [`VARIATIONS`].
#[derive(Clone)]
pub(in crate::engine::gpu) struct Candidates {
    default: Kernel,
    size_class: u32,
    /// The most generations that the torus's margins and halos allow in a pass.
    longest_pass: u32,
    next_variation: usize,
}

impl Candidates {
    pub fn new(default: Kernel, size_class: u32, longest_pass: u32) -> Self {
        Self { default, size_class, longest_pass, next_variation: 0 }
    }

    pub fn default_kernel(&self) -> &Kernel {
        &self.default
    }

    /// The next kernel to compare with the best so far.
    pub fn next(&mut self, best: &Kernel) -> Option<Kernel> {
        while let Some(variation) = VARIATIONS.get(self.next_variation) {
            self.next_variation += 1;
            if let Some(kernel) = self.varied(best, variation).filter(|kernel| kernel != best && self.allows(kernel)) {
                return Some(kernel);
            }
        }
        None
    }

    fn allows(&self, kernel: &Kernel) -> bool {
        let suits_size = kernel.is_streaming() || self.size_class <= LARGEST_FOR_BLOCKS;
        suits_size && kernel.generations <= self.longest_pass && kernel.validate().is_ok()
    }

    fn varied(&self, best: &Kernel, variation: &Variation) -> Option<Kernel> {
        let best = best.clone();
        let fresh = Kernel { circuit: best.circuit.clone(), ..self.default.clone() };
        Some(match *variation {
            Variation::Circuit(ref circuit) => Kernel { circuit: circuit.clone(), ..best },
            Variation::Block { generations, lanes } => Kernel { method: Method::Block, generations, lanes, ..fresh },
            Variation::Stream { method, generations } => Kernel { method, generations, ..fresh },
            Variation::Lanes(lanes) => Kernel { lanes, ..best },
            _ if !best.is_streaming() => return None,
            Variation::HigherStrips => Kernel { strip_rows: Some(2 * best.strip_rows?), ..best },
            Variation::LowerStrips => Kernel { strip_rows: Some((best.strip_rows? / 2).next_multiple_of(2)), ..best },
            Variation::Unrolling(unrolling) => Kernel { unrolling, ..best },
        })
    }
}
