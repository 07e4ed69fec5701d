//! The GPU's implementation of [`Engine`].

use std::time::Duration;

use super::{
    device::Gpu,
    kernel::Kernel,
    kernels::basic_kernel,
    layout::Layout,
    options::Options,
    slabs::Side,
    stepping::Stepping,
    survey,
    torus::{self, DeviceTorus},
};
use crate::{
    engine::{
        Advance, CellSource, Change, Description, Engine, EngineKind, Hardware, Ink, Pending, Result, StepLengths,
        Until, View,
        editing::{self, Editable},
        on_grid,
    },
    model::{Measurement, Rect, Rule, Soup, Tile, Torus, Universe, Viewport},
};

/// A torus that lives on a [`Gpu`], at little over two bits a cell.
///
/// Every result comes with proof that the device did the work, or else is an error. Shaders are
/// compiled and checked in the background, and until then [`advance`](Engine::advance) does nothing.
pub struct GpuEngine {
    torus: DeviceTorus,
    stepping: Stepping,
}

impl GpuEngine {
    /// An empty torus.
    pub fn new(gpu: &Gpu, torus: Torus, rule: Rule) -> Result<Self> {
        Self::with_options(gpu, torus, rule, Options::default())
    }

    /// An empty torus, stepped with other settings than the usual ones.
    pub fn with_options(gpu: &Gpu, torus: Torus, rule: Rule, options: Options) -> Result<Self> {
        options.validate()?;
        // A rough check comes first, because for an absurd size even the layout takes much memory.
        torus::ensure_room(gpu, torus, torus.area() / 4)?;
        let named_pass = options.kernel.as_ref().map_or(0, |kernel| kernel.generations);
        let longest_pass = basic_kernel(gpu, torus, &options).generations.max(named_pass);
        let layout = Layout::new(torus, &gpu.device().limits(), longest_pass, options.tile_rows)?;
        log::info!("{torus} torus: {} in {} slab(s)", bytesize::ByteSize(layout.bytes()), layout.slabs.len());
        let torus = DeviceTorus::new(gpu, layout)?;
        Ok(Self { stepping: Stepping::new(&torus, rule, options), torus })
    }

    /// The kernel that steps a young soup: the fastest that is known so far.
    pub fn kernel(&self) -> &Kernel {
        self.stepping.kernels.dense()
    }

    /// Whether there are kernels that it has yet to try.
    pub fn is_tuning(&self) -> bool {
        self.stepping.kernels.is_tuning()
    }

    /// Prepares for a change to a rectangle, and returns the rectangle counted from the torus's top-left cell.
    fn begin_edit(&mut self, rect: Rect) -> Result<Rect> {
        let rect = on_grid(self.torus.layout.torus, rect)?;
        self.stepping.invalidate(&mut self.torus);
        self.stepping.schedule.expect_cells_in(rect);
        Ok(rect)
    }

    fn view_of(&mut self, side: Side, viewport: Viewport) -> Result<View> {
        let most_cells = self.stepping.most_cells_at_once();
        survey::view(&self.torus.layout, &mut self.torus.slabs, most_cells, viewport, side).map(View::Device)
    }
}

impl Engine for GpuEngine {
    fn description(&self) -> Description {
        Description { kind: EngineKind::Gpu, hardware: Hardware::Device(self.torus.slabs.gpu.name()) }
    }

    fn apply(&mut self, change: &Change) -> Result<()> {
        editing::apply(self, change)
    }

    fn advance(&mut self, generations: u128, budget: Duration) -> Result<Advance> {
        let done = self.stepping.advance(&mut self.torus, generations, budget)?;
        Ok(if done == 0 && generations > 0 { Advance::DeviceBusy } else { Advance::Done(done) })
    }

    fn step_lengths(&self, _: u128) -> StepLengths {
        StepLengths::in_passes_of(self.stepping.kernels.basic().generations.into())
    }

    fn wait(&mut self, until: Until) -> Result<()> {
        match until {
            Until::Ready => self.stepping.wait_for_room(),
            Until::Finished => self.stepping.finish(),
            Until::Prepared(generations) => self.stepping.prepare(generations),
        }
    }
}

impl Editable for GpuEngine {
    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.stepping.invalidate(&mut self.torus);
        self.stepping.kernels.set_rule(rule);
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        self.stepping.invalidate(&mut self.torus);
        let DeviceTorus { layout, slabs, editor, .. } = &mut self.torus;
        editor.clear(layout, slabs, self.stepping.most_cells_at_once())?;
        self.stepping.other_is_previous = false;
        self.stepping.schedule.expect_empty();
        Ok(())
    }

    fn sow(&mut self, soup: &Soup) -> Result<()> {
        let rect = self.begin_edit(soup.rect)?;
        let DeviceTorus { layout, slabs, editor, .. } = &self.torus;
        if 2 * rect.width() * rect.height() > layout.torus.area() {
            self.stepping.schedule.expect_soup();
        }
        editor.sow(layout, slabs, soup, rect)
    }

    fn write(&mut self, tile: &Tile) -> Result<()> {
        let rect = self.begin_edit(tile.rect())?;
        let DeviceTorus { layout, slabs, editor, .. } = &mut self.torus;
        editor.write(layout, slabs, tile, rect, None)
    }

    fn paint(&mut self, tile: &Tile, ink: Ink) -> Result<()> {
        let rect = self.begin_edit(tile.rect())?;
        let DeviceTorus { layout, slabs, editor, .. } = &mut self.torus;
        editor.write(layout, slabs, tile, rect, Some(ink))
    }
}

impl CellSource for GpuEngine {
    fn universe(&self) -> Universe {
        self.torus.layout.torus.into()
    }

    fn fetch(&mut self, rect: Rect) -> Result<Pending<Tile>> {
        let DeviceTorus { layout, slabs, editor, .. } = &self.torus;
        editor.fetch(layout, slabs, on_grid(layout.torus, rect)?)
    }

    fn measure(&mut self) -> Result<Pending<Measurement>> {
        survey::measure(&self.torus.layout, &mut self.torus.slabs, self.stepping.most_cells_at_once())
    }

    fn digest(&mut self) -> Result<Pending<u64>> {
        survey::digest(&self.torus.layout, &mut self.torus.slabs, self.stepping.most_cells_at_once())
    }

    fn view(&mut self, viewport: Viewport) -> Result<View> {
        self.view_of(Side::Current, viewport)
    }

    fn view_before(&mut self, viewport: Viewport) -> Result<Option<View>> {
        self.stepping.other_is_previous.then(|| self.view_of(Side::Other, viewport)).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::EngineError, model::Density};

    fn soup_on(gpu: &Gpu, side: u64) -> GpuEngine {
        let torus = Torus::new(side, side).unwrap();
        let mut engine = GpuEngine::new(gpu, torus, Rule::LIFE).unwrap();
        engine.sow(&Soup { density: Density::DEFAULT, seed: 1, rect: torus.rect() }).unwrap();
        engine
    }

    #[test]
    fn one_lost_submission_spoils_every_later_result() {
        let gpu = Gpu::open().unwrap();
        let (mut engine, mut bystander) = (soup_on(&gpu, 100), soup_on(&gpu, 100));
        engine.wait(Until::Prepared(6)).unwrap();
        engine.measure().unwrap().wait().unwrap();

        // Its ticket is issued, and none of its commands run.
        engine.torus.slabs.proof.submit(&gpu, []);
        let viewport = Viewport::whole(engine.torus.layout.torus, 0);
        let outcomes = [
            engine.measure().unwrap().wait().map(drop),
            engine.digest().unwrap().wait().map(drop),
            engine.read(Rect::centred(9, 9)).map(drop),
            engine.view(viewport).unwrap().into_populations().unwrap().wait().map(drop),
            engine.advance(6, Duration::MAX).and_then(|_| engine.wait(Until::Finished)),
        ];
        assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(EngineError::WorkNotDone { .. }))), "{outcomes:?}");
        assert!(bystander.measure().unwrap().wait().is_ok());
    }

    #[test]
    fn counting_viewing_and_clearing_in_bands_change_no_result() {
        let mut engine = soup_on(&Gpu::open().unwrap(), 300);
        let DeviceTorus { layout, slabs, editor, .. } = &mut engine.torus;
        let [whole, in_bands] = [u64::MAX, 7000].map(|most_cells| {
            let view = survey::view(layout, slabs, most_cells, Viewport::whole(layout.torus, 5), Side::Current);
            (
                survey::measure(layout, slabs, most_cells).unwrap().wait().unwrap(),
                survey::digest(layout, slabs, most_cells).unwrap().wait().unwrap(),
                view.unwrap().fetch().unwrap().wait().unwrap(),
            )
        });
        assert!(whole == in_bands && whole.0.population > 30_000);
        editor.clear(layout, slabs, 7000).unwrap();
        assert!(engine.read(Rect::centred(300, 300)).unwrap().is_empty());
    }
}
