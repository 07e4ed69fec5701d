//! The CPU engine: bit-sliced SIMD on tiles that fit the cache, on every core.

mod activity;

mod kernel;
mod layout;
mod planes;
mod store;

use std::time::Duration;

use fearless_simd::{Level, Simd, SimdBase, dispatch};
use rayon::prelude::*;
use web_time::Instant;

use self::{
    activity::{Activity, Outcome},
    kernel::{Block, Pass},
    layout::{HALO, Layout, TILE_ROWS, TileColumn},
    store::Store,
};
use super::{
    Engine, EngineError, EngineKind, Pending, Result, View,
    circuit::{AnyRule, Life},
    on_grid,
    polynomial::Polynomial,
};
use crate::{
    memory,
    model::{Measurement, Rect, Rule, Soup, Tile, Torus, Universe, Viewport},
};

/// Fewer tiles than this are done sooner on one thread than handed to several.
const WORTH_SHARING: usize = 4;

/// A torus in the machine's memory, stepped on rayon's current thread pool.
pub struct CpuEngine {
    torus: Torus,
    rule: Rule,
    level: Level,
    skips: bool,
    layout: Layout,
    columns: Vec<TileColumn>,
    current: Store,
    other: Store,
    activity: Activity,
    /// Each tile's, unless it has changed since.
    measurements: Vec<Option<Measurement>>,
}

impl CpuEngine {
    /// An empty torus.
    pub fn new(torus: Torus, rule: Rule) -> Result<Self> {
        let layout = Layout::new(torus);
        let a_tile =
            4 * layout.tile_words() + size_of::<Option<Measurement>>() + size_of::<(usize, &[u16], usize, Outcome)>();
        let needed =
            layout.tiles() as u64 * a_tile as u64 + layout.across.tiles as u64 * size_of::<TileColumn>() as u64;
        memory::ensure(needed).map_err(|shortage| EngineError::Memory { torus, shortage })?;
        Ok(Self {
            torus,
            rule,
            level: Level::new(),
            skips: true,
            layout,
            current: store(torus, layout)?,
            other: store(torus, layout)?,
            columns: (0..layout.across.tiles).map(|index| layout.tile_column(index)).collect(),
            activity: Activity::new(layout),
            measurements: vec![None; layout.tiles()],
        })
    }

    /// Steps settled tiles too, so that a rate is that of the kernel alone.
    #[must_use]
    pub fn without_skipping(self) -> Self {
        Self { skips: false, ..self }
    }

    /// Uses only the instructions that every processor of this architecture has.
    #[must_use]
    pub fn with_baseline_instructions(self) -> Self {
        Self { level: Level::baseline(), ..self }
    }

    fn pass(&mut self, generations: usize) {
        let Self { rule, level, layout, .. } = *self;
        let awake = self.activity.start_pass(rule, generations);
        let pass = Pass { layout, columns: &self.columns, before: self.current.words(), generations };
        let outcomes: Vec<_> = self
            .other
            .tiles_mut(awake.ones())
            .into_par_iter()
            .with_min_len(if awake.count_ones(..) < WORTH_SHARING { WORTH_SHARING } else { 1 })
            .map_init(Block::new, |block, (tile, after)| {
                (tile, dispatch!(level, simd => step_tile(simd, rule, block, pass, tile, after)))
            })
            .collect();
        std::mem::swap(&mut self.current, &mut self.other);
        self.record(outcomes);
    }

    fn record(&mut self, outcomes: Vec<(usize, Outcome)>) {
        for (tile, outcome) in outcomes {
            self.activity.record(tile, outcome);
            if outcome.change.is_some() {
                self.measurements[tile] = None;
            }
        }
        if !self.skips {
            self.activity.wake_all();
        }
    }

    fn run(&mut self, generations: u128, budget: Duration) -> u128 {
        let start = Instant::now();
        let mut left = generations;
        loop {
            if let Some(period) = self.activity.period(self.rule) {
                left %= period as u128;
            }
            if left == 0 || left < generations && start.elapsed() >= budget {
                return generations - left;
            }
            let length = left.min(HALO as u128);
            self.pass(length as usize);
            left -= length;
        }
    }

    /// Takes a large edit right across the torus as a sign that all of its memory will be used.
    fn expect_filling(&self, rect: Rect) {
        if rect.width() > u64::from(self.torus.width() / 2) && rect.width().saturating_mul(rect.height()) >= 1 << 20 {
            self.current.expect_dense_use();
            self.other.expect_dense_use();
        }
    }

    /// Replaces the cells of `rect` tile by tile, with what `import` makes of each tile's part.
    fn edit(&mut self, rect: Rect, import: impl Fn(&mut [u16], Rect, Rect) -> Outcome + Sync) -> Result<()> {
        let (layout, corner) = (self.layout, self.torus.rect().corner());
        let tiles = self.current.tiles_mut(layout.tiles_in(on_grid(self.torus, rect)?));
        let edit_tile = |(tile, planes)| {
            let whole = layout.rect(tile).moved(corner.x, corner.y);
            Some((tile, import(planes, whole, whole.intersection(rect)?)))
        };
        let outcomes = tiles.into_par_iter().with_min_len(WORTH_SHARING).filter_map(edit_tile).collect();
        self.record(outcomes);
        Ok(())
    }

    /// The live cells of a rectangle, tile by tile, with some of those to either side of it.
    #[inline(always)]
    fn export(&self, rect: Rect) -> impl Iterator<Item = Tile> {
        self.layout.tiles_in(rect).filter(|&tile| self.activity.occupied().contains(tile)).filter_map(move |tile| {
            let whole = self.layout.rect(tile);
            let part = whole.intersection(rect)?;
            Some(dispatch!(self.level, _ => planes::export(self.current.tile(tile), whole, part)))
        })
    }
}

fn store(torus: Torus, layout: Layout) -> Result<Store> {
    Store::new(layout).map_err(|error| EngineError::Allocation { torus, error })
}

#[inline(always)]
fn step_tile<S: Simd>(
    simd: S,
    rule: Rule,
    block: &mut Block,
    pass: Pass<'_>,
    tile: usize,
    after: &mut [u16],
) -> Outcome {
    if rule == Rule::LIFE {
        block.step_tile::<S, S::u16s>(simd, &Life, pass, tile, after)
    } else {
        block.step_tile::<S, S::u16s>(simd, &AnyRule::new(Polynomial::of(rule)), pass, tile, after)
    }
}

pub(super) fn processor_name() -> String {
    let Ok(mut system) = sysinfo::System::new() else { return "CPU".into() };
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    system.cpus().first().map_or("CPU", |cpu| cpu.brand().trim()).to_owned()
}

impl Engine for CpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn hardware(&self) -> String {
        fn vector_bits<S: Simd>(_: S) -> usize {
            16 * S::u16s::LEN
        }
        let bits = dispatch!(self.level, simd => vector_bits(simd));
        let threads = rayon::current_num_threads();
        format!("{}, {threads} thread{}, {bits}-bit vectors", processor_name(), if threads == 1 { "" } else { "s" })
    }

    fn universe(&self) -> Universe {
        self.torus.into()
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.rule = rule;
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        self.current = store(self.torus, self.layout)?;
        self.other = store(self.torus, self.layout)?;
        self.activity = Activity::new(self.layout);
        self.measurements.fill(None);
        Ok(())
    }

    fn sow(&mut self, soup: &Soup) -> Result<()> {
        self.expect_filling(soup.rect);
        let level = self.level;
        self.edit(
            soup.rect,
            |planes, whole, part| dispatch!(level, _ => planes::import(planes, whole, part, &soup.tile(part))),
        )
    }

    fn write(&mut self, tile: &Tile) -> Result<()> {
        self.expect_filling(tile.rect());
        let level = self.level;
        self.edit(tile.rect(), |planes, whole, part| dispatch!(level, _ => planes::import(planes, whole, part, tile)))
    }

    fn read(&mut self, rect: Rect) -> Result<Tile> {
        let corner = self.torus.rect().corner();
        let mut whole = Tile::empty(on_grid(self.torus, rect)?);
        self.export(whole.rect()).for_each(|tile| whole.overlay(&tile));
        Ok(whole.moved(corner.x, corner.y))
    }

    fn advance(&mut self, generations: u128, budget: Duration) -> Result<u128> {
        // From inside the pool, a pass starts without waking a thread.
        let many_passes = generations > HALO as u128 && self.layout.tiles() >= WORTH_SHARING;
        Ok(if many_passes { rayon::scope(|_| self.run(generations, budget)) } else { self.run(generations, budget) })
    }

    fn measure(&mut self) -> Result<Pending<Measurement>> {
        let Self { level, layout, ref current, .. } = *self;
        let corner = self.torus.rect().corner();
        let occupied = || self.activity.occupied().ones();
        let unknown: Vec<_> = occupied().filter(|&tile| self.measurements[tile].is_none()).collect();
        let measure = |&tile: &usize| dispatch!(level, _ => planes::measure(current.tile(tile), layout.rect(tile).moved(corner.x, corner.y)));
        let measured: Vec<_> = unknown.par_iter().with_min_len(16 * WORTH_SHARING).map(measure).collect();
        for (tile, measurement) in unknown.into_iter().zip(measured) {
            self.measurements[tile] = Some(measurement);
        }
        Ok(Pending::known(occupied().filter_map(|tile| self.measurements[tile]).sum()))
    }

    fn view(&mut self, viewport: Viewport) -> Result<View> {
        let mut populations = vec![0; viewport.area()];
        let (width, rows) = (viewport.blocks.width(), (TILE_ROWS as u64 >> viewport.scale).max(1));
        let bands: Vec<_> = viewport.blocks.pieces(width, rows).collect();
        populations.par_chunks_mut((width * rows) as usize).zip(bands).for_each(|(populations, blocks)| {
            let band = Viewport { blocks, ..viewport };
            for part in band.parts(self.torus) {
                for tile in self.export(part.cells) {
                    dispatch!(self.level, _ => band.tally(part, &tile, populations));
                }
            }
        });
        Ok(View::Host(populations))
    }
}
