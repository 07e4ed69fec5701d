//! Putting shaders together from their files.

use std::hash::Hash;

use super::kernel::{Circuit, Kernel, LONGEST_STREAMED_PASS, Method};
use crate::{engine::polynomial::Polynomial, model::Rule};

/// Invocations in a workgroup of a utility.
pub(super) const GROUP_SIZE: u32 = 64;
/// Rows that an invocation of count.wgsl or digest.wgsl takes.
pub(super) const COUNT_ROWS: u32 = 64;
/// A pass has this many equal parts, so that it can be spread over several submissions.
pub(super) const PARTS: u32 = 4096;

macro_rules! shader {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),+)
    };
}

pub(super) const ACKNOWLEDGE: &str = shader!("acknowledge");

/// A kernel with all else that its shader is specialised to. The torus's size is not part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepShader {
    /// Has no strip height, since that is a parameter of a dispatch.
    pub kernel: Kernel,
    pub rule: Rule,
    /// Whether it steps a work list and flags the tiles, which only a streaming kernel can.
    pub tracked: bool,
    /// Whether `address` in cells.wgsl has its long form.
    pub folded: bool,
}

impl StepShader {
    pub fn source(&self) -> String {
        let Self { kernel: Kernel { method, circuit, generations, lanes, unrolling, .. }, rule, tracked, folded } =
            self;
        let three_input_gates = !matches!(circuit, Circuit::Selection | Circuit::TwoInput);
        let selection_gate = *circuit == Circuit::Selection;
        let terms = Polynomial::of(*rule).terms;
        let constants = format!(
            "const GENERATIONS = {generations}u; const LANES = {lanes}u; const UNROLLING = {unrolling}u; \
             const THREE_INPUT_GATES = {three_input_gates}; const SELECTION_GATE = {selection_gate}; \
             const TRACKED = {tracked}; const FOLDED = {folded}; const TERMS = {terms}u;\n"
        );
        let circuit = if *rule == Rule::LIFE { life_source(circuit) } else { ANY_RULE };
        [&constants, STEP_COMMON, circuit, method_source(*method)].concat()
    }
}

const STEP_COMMON: &str = shader!("cells", "step/pass");
const ANY_RULE: &str = shader!("circuits/any_rule");

fn life_source(circuit: &Circuit) -> &str {
    match circuit {
        Circuit::Majority => shader!("circuits/majority"),
        Circuit::Searched => shader!("circuits/searched"),
        Circuit::Selection => shader!("circuits/selection"),
        Circuit::TwoInput => shader!("circuits/two_input"),
        Circuit::Custom(source) => source,
    }
}

fn method_source(method: Method) -> &'static str {
    match method {
        Method::RowsFirst => shader!("step/rows_first", "step/stream"),
        Method::ColumnsFirst => shader!("step/columns_first", "step/stream"),
        Method::Block => shader!("step/block"),
    }
}

/// All the text that kernels are made from. Timings hold only while it stays the same.
pub(super) fn kernel_sources() -> impl Hash {
    static CIRCUITS: [Circuit; 4] = Circuit::BUILT_IN;
    (STEP_COMMON, ANY_RULE, CIRCUITS.each_ref().map(life_source), Method::ALL.map(method_source))
}

/// An entry point of a shader that works on a slab without stepping it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Utility {
    Sow,
    Insert,
    Commit,
    Extract,
    FillMargin,
    Clear,
    ClearFlags,
    WakeAll,
    PlanChanged,
    PlanOccupied,
    SizeDispatch,
    Count,
    Tally,
    Digest,
}

impl Utility {
    pub const ALL: [Self; 14] = [
        Self::Sow,
        Self::Insert,
        Self::Commit,
        Self::Extract,
        Self::FillMargin,
        Self::Clear,
        Self::ClearFlags,
        Self::WakeAll,
        Self::PlanChanged,
        Self::PlanOccupied,
        Self::SizeDispatch,
        Self::Count,
        Self::Tally,
        Self::Digest,
    ];

    /// The entry point's name, and the source that holds it.
    fn location(self) -> (&'static str, &'static str) {
        const EDIT: &str = shader!("soup", "edit");
        const PLAN: &str = shader!("plan");
        match self {
            Self::Sow => ("sow", EDIT),
            Self::Insert => ("insert", EDIT),
            Self::Commit => ("commit", EDIT),
            Self::Extract => ("extract", EDIT),
            Self::FillMargin => ("fill_margin", EDIT),
            Self::Clear => ("clear", EDIT),
            Self::ClearFlags => ("clear_flags", PLAN),
            Self::WakeAll => ("wake_all", PLAN),
            Self::PlanChanged => ("plan_changed", PLAN),
            Self::PlanOccupied => ("plan_occupied", PLAN),
            Self::SizeDispatch => ("size_dispatch", PLAN),
            Self::Count => ("count", shader!("count")),
            Self::Tally => ("tally", shader!("view")),
            Self::Digest => ("digest", shader!("soup", "digest")),
        }
    }

    pub fn entry_point(self) -> &'static str {
        self.location().0
    }

    /// The whole shader, for dispatches that are folded into rows of so many workgroups.
    pub fn source(self, groups_across: u32) -> String {
        let constants = format!(
            "const GROUP_SIZE = {GROUP_SIZE}u; const GROUPS_ACROSS = {groups_across}u; const FOLDED = true; \
             const LONGEST_STREAMED_PASS = {LONGEST_STREAMED_PASS}u; const COUNT_ROWS = {COUNT_ROWS}u; \
             const PARTS = {PARTS}u;\n"
        );
        [&constants, shader!("cells", "utility"), self.location().1].concat()
    }
}
