//! The GPU engine: bit-packed cells in ping-pong storage textures, stepped by `shaders/step.wgsl`.

mod commands;
mod device;
mod edit;
mod layout;
mod pacing;
mod programs;
mod readback;
mod schedule;
#[cfg(test)]
pub(crate) mod shader_tests;
mod slabs;
mod survey;
mod tuning;

use std::time::Duration;

pub use device::Gpu;
pub use survey::DeviceView;
pub use tuning::{Skipping, Tuning};
use web_time::Instant;

use self::{
    commands::{Commands, Job},
    edit::Editor,
    layout::Layout,
    pacing::{Flight, Pacing},
    schedule::{News, Pass, Schedule},
    slabs::{Side, Slabs},
};
use super::{Engine, EngineError, EngineKind, Ink, Pending, Result, Until, View, on_grid};
use crate::{
    memory,
    model::{Measurement, Rect, Rule, Soup, Tile, Torus, Universe, Viewport},
};

/// A torus that lives on a [`Gpu`], at little over two bits a cell.
pub struct GpuEngine {
    gpu: Gpu,
    rule: Rule,
    tuning: Tuning,
    layout: Layout,
    slabs: Slabs,
    editor: Editor,
    schedule: Schedule,
    pacing: Pacing,
    /// The jobs that renew the margins and halos, and the generations until those must run.
    renewal: Vec<Job>,
    copies_left: u32,
    /// A pass that has been started, and the next slab that it must step.
    underway: Option<(Pass, usize)>,
    /// Whether the other textures hold the generation before the current ones.
    other_is_previous: bool,
}

const MORE_THAN_ANY_CARD: u64 = 4 << 40;

fn too_large(gpu: &Gpu, torus: Torus, needed: u64) -> EngineError {
    EngineError::DeviceMemory { torus, needed, adapter: gpu.name() }
}

impl GpuEngine {
    /// An empty torus.
    pub fn new(gpu: &Gpu, torus: Torus, rule: Rule) -> Result<Self> {
        Self::tuned(gpu, torus, rule, Tuning::default())
    }

    /// An empty torus, stepped with other settings than the usual ones.
    #[doc(hidden)]
    pub fn tuned(gpu: &Gpu, torus: Torus, rule: Rule, tuning: Tuning) -> Result<Self> {
        tuning.validate()?;
        let ensure = |needed: u64| {
            // Any other adapter takes the machine's memory, and running out of that is fatal.
            if gpu.device_type() == wgpu::DeviceType::DiscreteGpu {
                return if needed < MORE_THAN_ANY_CARD { Ok(()) } else { Err(too_large(gpu, torus, needed)) };
            }
            memory::ensure(needed).map_err(|shortage| EngineError::Memory { torus, shortage })
        };
        // Roughly at first, because even the plan for an absurd size is large.
        ensure(torus.area() / 4)?;
        let layout = Layout::new(torus, &gpu.device().limits(), gpu.device_type(), &tuning)?;
        let needed = layout.bytes();
        ensure(needed)?;
        log::info!("{torus} torus: {} in {} slab(s)", bytesize::ByteSize(needed), layout.slabs.len());
        let slabs = Slabs::new(gpu, &layout, &tuning)?.ok_or_else(|| too_large(gpu, torus, needed))?;
        let editor = gpu.allocate(|| Editor::new(gpu, &layout))?.ok_or_else(|| too_large(gpu, torus, needed))?;
        Ok(Self {
            gpu: gpu.clone(),
            rule,
            schedule: Schedule::new(&layout, &tuning),
            pacing: Pacing::default(),
            renewal: editor.renewal(&layout),
            copies_left: 0,
            underway: None,
            other_is_previous: false,
            tuning,
            layout,
            slabs,
            editor,
        })
    }

    /// Forgets whatever rested on the cells or the rule staying as they were.
    fn disturb(&mut self) {
        if self.underway.take().is_some() {
            self.slabs.abandon_pass();
        }
        self.copies_left = 0;
        self.schedule.disturb();
        self.pacing.forget();
    }

    fn start_pass(&mut self, commands: &mut Commands, length: u32) -> Pass {
        if let Some(copies_last) = self.layout.copies_last {
            if self.copies_left < length {
                self.renewal.iter().for_each(|job| self.slabs.run(commands, job));
                self.copies_left = copies_last;
            }
            self.copies_left -= length;
        }
        self.schedule.next(self.rule, length)
    }

    /// Submits up to `most_sweeps` towards `generations`, and returns how many generations they finish.
    fn launch(&mut self, generations: u128, most_sweeps: usize) -> Result<u128> {
        if self.underway.is_some_and(|(pass, _)| u128::from(pass.generations) > generations) {
            self.disturb();
        }
        let (mut commands, slabs) = (Commands::new(&self.gpu), self.layout.slabs.len());
        let (mut done, mut sweeps, mut tracked) = (0, 0, None);
        // A submission that finishes a pass starts no part of one, so that its news is of a whole pass.
        while sweeps == 0 || done < generations && sweeps + slabs <= most_sweeps {
            let length = (generations - done).min(self.tuning.pass_generations.into()) as u32;
            let (pass, first) = self.underway.take().unwrap_or_else(|| (self.start_pass(&mut commands, length), 0));
            let end = slabs.min(first + most_sweeps);
            self.slabs.step(&mut commands, first..end, pass, self.rule, &self.tuning);
            sweeps += end - first;
            self.other_is_previous = end == slabs && pass.generations == 1;
            if end < slabs {
                self.underway = Some((pass, end));
                break;
            }
            if pass.wake.is_some() {
                tracked = (!pass.is_blind).then_some(pass.generations);
            }
            done += u128::from(pass.generations);
        }
        let news = commands.fetch(&self.slabs.news(), |bytes| {
            let add = |news: News, &[slots, stirred]: &[u32; 2]| News {
                slots: news.slots + u64::from(slots),
                stirred: news.stirred || stirred != 0,
            };
            bytemuck::cast_slice(bytes).iter().fold(News::default(), add)
        })?;
        self.pacing.launch(Flight { sweeps, tracked, news, submitted: Instant::now() });
        Ok(done)
    }
}

impl Engine for GpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn hardware(&self) -> String {
        self.gpu.name()
    }

    fn universe(&self) -> Universe {
        self.layout.torus.into()
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.rule = rule;
        self.disturb();
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        self.disturb();
        self.other_is_previous = false;
        self.schedule.expect_empty();
        self.editor.clear(&mut self.slabs)
    }

    fn sow(&mut self, soup: &Soup) -> Result<()> {
        let rect = on_grid(self.layout.torus, soup.rect)?;
        self.disturb();
        if 2 * rect.width() * rect.height() > self.layout.torus.area() {
            self.schedule.expect_soup();
        }
        self.editor.sow(&self.layout, &self.slabs, soup, rect)
    }

    fn write(&mut self, tile: &Tile) -> Result<()> {
        let rect = on_grid(self.layout.torus, tile.rect())?;
        self.disturb();
        self.editor.write(&self.layout, &self.slabs, tile, rect, None)
    }

    fn paint(&mut self, tile: &Tile, ink: Ink) -> Result<()> {
        let rect = on_grid(self.layout.torus, tile.rect())?;
        self.disturb();
        self.editor.write(&self.layout, &self.slabs, tile, rect, Some(ink))
    }

    fn fetch(&mut self, rect: Rect) -> Result<Pending<Tile>> {
        self.editor.fetch(&self.layout, &self.slabs, on_grid(self.layout.torus, rect)?)
    }

    fn advance(&mut self, generations: u128, budget: Duration) -> Result<u128> {
        self.pacing.land(&mut self.schedule, false)?;
        let repeats = self.schedule.period().map_or(0, |period| generations - generations % u128::from(period));
        if repeats == generations || self.pacing.is_full() {
            return Ok(repeats);
        }
        Ok(repeats + self.launch(generations - repeats, self.pacing.sweeps_in(budget))?)
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        // A rehearsal that is long enough to take in a probe, and the short pass at the end.
        let (mut schedule, length) = (self.schedule.clone(), self.tuning.pass_generations);
        let whole = std::iter::repeat_n(length, (generations / u128::from(length)).min(256) as usize);
        let rest = Some((generations % u128::from(length)) as u32).filter(|&rest| rest > 0);
        for length in whole.chain(rest) {
            for program in self.slabs.programs(schedule.next(self.rule, length), self.rule, &self.tuning) {
                self.gpu.programs().pipeline(self.gpu.device(), program);
            }
        }
        self.wait(Until::Finished)
    }

    fn measure(&mut self) -> Result<Pending<Measurement>> {
        survey::measure(&self.gpu, &self.layout, &mut self.slabs)
    }

    fn digest(&mut self) -> Result<Pending<u64>> {
        survey::digest(&self.gpu, &self.layout, &mut self.slabs)
    }

    fn view(&mut self, viewport: Viewport) -> Result<View> {
        survey::view(&self.gpu, &self.layout, &mut self.slabs, viewport, Side::Current).map(View::Device)
    }

    fn view_before(&mut self, viewport: Viewport) -> Result<Option<View>> {
        let view = || survey::view(&self.gpu, &self.layout, &mut self.slabs, viewport, Side::Other).map(View::Device);
        self.other_is_previous.then(view).transpose()
    }

    fn wait(&mut self, until: Until) -> Result<()> {
        if until == Until::Finished {
            self.gpu.poll(wgpu::PollType::wait_indefinitely())?;
        }
        let full = self.pacing.is_full();
        self.pacing.land(&mut self.schedule, full)
    }
}
