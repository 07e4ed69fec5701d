//! The small case on which a step shader is checked against the reference engine before it is used.
//!
//! The driver compiles each variant afresh, and drivers do miscompile such long shaders.

use super::{
    Skipping,
    device::Gpu,
    kernel::Kernel,
    layout::{Layout, TEXEL_CELLS},
    options::LOWEST_TILE,
    schedule::Schedule,
    shaders::{PARTS, StepShader},
    slabs::{self, Stepper},
    survey,
    torus::DeviceTorus,
};
use crate::{
    engine::{self, CellSource, Pending, ReferenceEngine, Result, editing::Editable},
    model::{Density, Rect, Soup, Tile, Torus},
};

/// Enough for several workgroups, and for a last tile and a last pair of rows that are not full.
const LEAST_ROWS: u32 = 203;
/// With textures this small, a torus of one more column needs panels.
const FOLDING_SIDE: u32 = 8;

pub(super) struct SampleCase {
    shader: StepShader,
    limits: wgpu::Limits,
    torus: Torus,
    soup: Soup,
    passes: u32,
    expected: Tile,
    last_pass_changes_torus: bool,
}

impl SampleCase {
    /// Works out the expected cells, which takes some milliseconds.
    pub fn new(gpu: &Gpu, shader: &StepShader) -> Result<Self> {
        let (kernel, mut limits) = (&shader.kernel, gpu.device().limits());
        let rows = if kernel.is_streaming() { LEAST_ROWS } else { LEAST_ROWS.max(2 * kernel.lanes) };
        let (columns, rows) = if shader.folded {
            limits.max_texture_dimension_2d = limits.max_texture_dimension_2d.min(FOLDING_SIDE);
            (FOLDING_SIDE + 1, rows)
        } else {
            (3, rows.min(limits.max_texture_dimension_2d))
        };
        let torus = Torus::new((columns * TEXEL_CELLS).into(), rows.into()).expect("the sides are small");
        // Some rows stay empty, so that a tracked pass has tiles to skip and to wake.
        let rect = Rect { bottom: torus.rect().bottom - i64::from(rows / 3), ..torus.rect() };
        let soup = Soup { density: Density::DEFAULT, seed: 1, rect };
        // The second of two tracked passes goes by the flags of the first.
        let passes = if shader.tracked { 2 } else { 1 };

        let mut reference = ReferenceEngine::new(torus, shader.rule)?;
        reference.sow(&soup)?;
        let (mut expected, mut last_pass_changes_torus) = (reference.read(torus.rect())?, false);
        for _ in 0..passes {
            engine::run(&mut reference, kernel.generations.into())?;
            let cells = reference.read(torus.rect())?;
            last_pass_changes_torus = cells != expected;
            expected = cells;
        }
        Ok(Self { shader: shader.clone(), limits, torus, soup, passes, expected, last_pass_changes_torus })
    }

    /// Starts the case on the device. The answer is whether its cells, count and flags are right.
    pub fn run(self, gpu: &Gpu, pipeline: &wgpu::ComputePipeline) -> Result<Pending<bool>> {
        let Self { shader, limits, torus, soup, passes, expected, last_pass_changes_torus } = self;
        let kernel = Kernel { strip_rows: Some(6), ..shader.kernel };
        let mut cells = DeviceTorus::new(gpu, Layout::new(torus, &limits, kernel.generations, LOWEST_TILE)?)?;
        let whole = torus.rect();
        cells.editor.sow(&cells.layout, &cells.slabs, &soup, soup.rect.relative_to(whole))?;

        let skipping = if shader.tracked { Skipping::Always } else { Skipping::Never };
        let mut schedule = Schedule::new(&cells.layout, &kernel, skipping);
        let stepper = Stepper { kernel, pipeline: pipeline.clone() };
        let mut commands = cells.slabs.commands(None);
        for _ in 0..passes {
            let pass = schedule.next(shader.rule, stepper.kernel.generations);
            // In two dispatches, as a long pass is.
            cells.step(&mut commands, pass, &stepper, 0..PARTS / 2);
            cells.step(&mut commands, pass, &stepper, PARTS / 2..PARTS);
        }

        let flags_are_right = commands.fetch(&cells.slabs.stats(), move |bytes| {
            !shader.tracked || slabs::decode_stats(bytes).changed_torus == last_pass_changes_torus
        })?;
        let expected_count = expected.measure();
        let count = survey::measure(&cells.layout, &mut cells.slabs, u64::MAX)?;
        let found = cells.editor.fetch(&cells.layout, &cells.slabs, whole.relative_to(whole))?;
        let verdicts = vec![
            flags_are_right,
            count.map(move |count| count == expected_count),
            found.map(move |found| found == expected),
        ];
        Ok(Pending::gathering(verdicts, |verdicts| verdicts.into_iter().all(|is_right| is_right)))
    }
}
