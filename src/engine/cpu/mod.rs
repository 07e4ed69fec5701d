//! The CPU engine: bit-sliced SIMD on tiles that fit the cache, on every core.

mod activity;
mod kernel;
mod layout;
mod options;
mod planes;
mod store;

use std::time::Duration;

use fearless_simd::{Level, Simd, SimdBase, dispatch};
use rayon::prelude::*;
use web_time::Instant;

pub use self::options::{CpuOptions, Instructions};
use self::{
    activity::{Activity, Outcome},
    kernel::{Block, Pass},
    layout::{HALO, Layout, TILE_ROWS, TileColumn},
    store::Store,
};
use super::{
    Advance, CellSource, Change, Description, Engine, EngineError, EngineKind, Hardware, Pending, Result, Skipping,
    StepLengths, View,
    circuit::{AnyRule, Life},
    editing::{self, Editable},
    hashing::hash,
    on_grid,
    polynomial::Polynomial,
};
use crate::{
    memory,
    model::{Measurement, Rect, Rule, Soup, Tile, Torus, Universe, Viewport},
};

/// Fewer tiles than this are done sooner on one thread than handed to several.
const WORTH_SHARING: usize = 4;
/// A pass is short if it has at most this many tiles for each thread.
const LONGEST_SHARE: usize = 16;
/// How many tiles each thread steps between checks of the clock: a few milliseconds' worth.
const TILES_PER_CLOCK_CHECK: usize = 2048;
/// From this scale up, a tile meets so few blocks that it is quickest to count each in place.
const COARSE: u32 = 6;

/// A pass that has been started. It writes only to the other store, so it can be given up.
struct Underway {
    generations: usize,
    tiles: Vec<usize>,
    /// One for each tile that has been stepped so far.
    outcomes: Vec<(usize, Outcome)>,
}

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
    /// Whether `other` holds the generation before `current`.
    other_is_previous: bool,
    underway: Option<Underway>,
    activity: Activity,
    /// Cached for each tile, until the tile changes.
    measurements: Vec<Option<Measurement>>,
    digests: Vec<Option<u64>>,
}

impl CpuEngine {
    /// An empty torus.
    pub fn new(torus: Torus, rule: Rule) -> Result<Self> {
        Self::with_options(torus, rule, CpuOptions::default())
    }

    /// An empty torus, stepped with other settings than the usual ones.
    pub fn with_options(torus: Torus, rule: Rule, options: CpuOptions) -> Result<Self> {
        let layout = Layout::new(torus);
        let bytes_per_tile = 4 * layout.tile_words()
            + size_of::<(Option<Measurement>, Option<u64>)>()
            + size_of::<(usize, &[u16], usize, Outcome)>();
        // In `u64`, since `layout.tiles()` may overflow a 32-bit `usize` until memory has been checked.
        let needed = layout.across.tiles as u64
            * (layout.down.tiles as u64 * bytes_per_tile as u64 + size_of::<TileColumn>() as u64);
        memory::ensure(needed).map_err(|shortage| EngineError::Memory { torus, shortage })?;
        Ok(Self {
            torus,
            rule,
            level: if options.instructions == Instructions::Widest { Level::new() } else { Level::baseline() },
            skips: options.skipping != Skipping::Never,
            layout,
            current: store(torus, layout)?,
            other: store(torus, layout)?,
            other_is_previous: false,
            underway: None,
            columns: (0..layout.across.tiles).map(|index| layout.tile_column(index)).collect(),
            activity: Activity::new(layout),
            measurements: vec![None; layout.tiles()],
            digests: vec![None; layout.tiles()],
        })
    }

    /// Steps some more tiles, in a pass of at most so many generations. Returns the pass's
    /// generations if that finishes it, and 0 if not.
    fn continue_pass(&mut self, most: usize) -> usize {
        let Self { rule, level, layout, .. } = *self;
        let Underway { generations, tiles, mut outcomes } =
            self.underway.take().filter(|pass| pass.generations <= most).unwrap_or_else(|| Underway {
                generations: most,
                tiles: self.activity.start_pass(rule, most),
                outcomes: Vec::new(),
            });
        let pass = Pass { layout, columns: &self.columns, before: self.current.words(), generations };
        let most_tiles =
            if tiles.len() < WORTH_SHARING { usize::MAX } else { TILES_PER_CLOCK_CHECK * rayon::current_num_threads() };
        let mut next = self.other.tiles_mut(tiles[outcomes.len()..].iter().copied().take(most_tiles));
        let (done, piece) = (outcomes.len(), piece_length(next.len()));
        outcomes.extend(next.iter().map(|&(tile, _)| (tile, Outcome::default())));
        let pieces = next.par_chunks_mut(piece).zip(outcomes[done..].par_chunks_mut(piece));
        pieces.for_each_init(Block::new, |block, (tiles, outcomes)| {
            for ((tile, after), (_, outcome)) in tiles.iter_mut().zip(outcomes) {
                *outcome = dispatch!(level, simd => step_tile(simd, rule, block, pass, *tile, after));
            }
        });
        self.other_is_previous = outcomes.len() == tiles.len() && generations == 1;
        if outcomes.len() < tiles.len() {
            self.underway = Some(Underway { generations, tiles, outcomes });
            return 0;
        }
        std::mem::swap(&mut self.current, &mut self.other);
        self.activity.finish_pass();
        self.record(outcomes);
        generations
    }

    fn record(&mut self, outcomes: Vec<(usize, Outcome)>) {
        for (tile, outcome) in outcomes {
            self.activity.record(tile, outcome);
            if outcome.change.is_some() {
                (self.measurements[tile], self.digests[tile]) = (None, None);
            }
        }
        if !self.skips {
            self.activity.wake_all();
        }
    }

    fn run(&mut self, generations: u128, budget: Duration) -> u128 {
        let start = Instant::now();
        let mut left = generations;
        for round in 0_u64.. {
            if let Some(period) = self.activity.period(self.rule) {
                left %= period as u128;
            }
            let is_out_of_time = || round > 0 && start.elapsed() >= budget;
            if left == 0 || is_out_of_time() {
                break;
            }
            left -= self.continue_pass(left.min(HALO as u128) as usize) as u128;
        }
        generations - left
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
        self.underway = None;
        let tiles = self.current.tiles_mut(layout.tiles_in(on_grid(self.torus, rect)?));
        let edit_tile = |(tile, planes)| {
            let whole = layout.rect(tile).moved(corner.x, corner.y);
            Some((tile, import(planes, whole, whole.intersection(rect)?)))
        };
        let outcomes = tiles.into_par_iter().with_min_len(WORTH_SHARING).filter_map(edit_tile).collect();
        self.record(outcomes);
        Ok(())
    }

    /// The tiles that may have live cells in a rectangle: each one's number, its own rectangle, and the overlap.
    #[inline(always)]
    fn occupied_in(&self, rect: Rect) -> impl Iterator<Item = (usize, Rect, Rect)> {
        self.layout.tiles_in(rect).filter(|&tile| self.activity.is_or_was_occupied(tile)).filter_map(move |tile| {
            let whole = self.layout.rect(tile);
            Some((tile, whole, whole.intersection(rect)?))
        })
    }

    fn view_of(&self, store: &Store, viewport: Viewport) -> View {
        let mut populations = vec![0; viewport.area()];
        let (width, rows) = (viewport.blocks.width(), (TILE_ROWS as u64 >> viewport.scale).max(1));
        let bands: Vec<_> = viewport.blocks.pieces(width, rows).collect();
        populations.par_chunks_mut((width * rows) as usize).zip(bands).for_each(|(populations, blocks)| {
            let band = Viewport { blocks, ..viewport };
            for part in band.parts(self.torus) {
                for (tile, whole, shown) in self.occupied_in(part.cells) {
                    let planes = store.tile(tile);
                    dispatch!(self.level, _ => if band.scale >= COARSE {
                        band.tally_pieces(part, shown, populations, #[inline(always)] |piece| planes::count(planes, whole, piece))
                    } else {
                        band.tally(part, &planes::export(planes, whole, shown), populations)
                    });
                }
            }
        });
        View::Host(populations)
    }
}

/// How many tiles a thread takes at a time. In a short pass each takes one equal share, because
/// handing work over costs more than waiting does, and a share stays in its core's cache.
fn piece_length(tiles: usize) -> usize {
    match tiles.div_ceil(rayon::current_num_threads()) {
        _ if tiles < WORTH_SHARING => WORTH_SHARING,
        share @ ..=LONGEST_SHARE => share,
        _ => 1,
    }
}

fn store(torus: Torus, layout: Layout) -> Result<Store> {
    Store::new(layout).map_err(|error| EngineError::Allocation { torus, error })
}

/// What `examine` finds in each occupied tile, which is worked out only where it is not known.
fn survey<'a, T: Copy + Send>(
    activity: &'a Activity,
    known: &'a mut [Option<T>],
    examine: impl Fn(usize) -> T + Sync,
) -> impl Iterator<Item = T> {
    let unknown: Vec<_> = activity.occupied().ones().filter(|&tile| known[tile].is_none()).collect();
    let found: Vec<_> = unknown.par_iter().with_min_len(16 * WORTH_SHARING).map(|&tile| examine(tile)).collect();
    unknown.into_iter().zip(found).for_each(|(tile, value)| known[tile] = Some(value));
    activity.occupied().ones().filter_map(|tile| known[tile])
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

impl Engine for CpuEngine {
    fn description(&self) -> Description {
        fn vector_bits<S: Simd>(_: S) -> usize {
            16 * S::u16s::LEN
        }
        let (threads, bits) = (rayon::current_num_threads(), dispatch!(self.level, simd => vector_bits(simd)));
        Description { kind: EngineKind::Cpu, hardware: Hardware::Processor { threads, vector_bits: Some(bits) } }
    }

    fn apply(&mut self, change: &Change) -> Result<()> {
        editing::apply(self, change)
    }

    fn advance(&mut self, generations: u128, budget: Duration) -> Result<Advance> {
        // From inside the pool, a pass starts without waking a thread.
        let many_passes = generations > HALO as u128 && self.layout.tiles() >= WORTH_SHARING;
        let done =
            if many_passes { rayon::scope(|_| self.run(generations, budget)) } else { self.run(generations, budget) };
        Ok(match &self.underway {
            Some(pass) if done == 0 && generations > 0 => {
                let share_of_pass = pass.outcomes.len() as f64 / pass.tiles.len() as f64;
                Advance::Working { share: share_of_pass * pass.generations as f64 / generations as f64 }
            }
            _ => Advance::Done(done),
        })
    }

    fn step_lengths(&self, _: u128) -> StepLengths {
        StepLengths::in_passes_of(HALO as u128)
    }
}

impl Editable for CpuEngine {
    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        (self.rule, self.underway) = (rule, None);
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        if self.activity.is_new() {
            return Ok(());
        }
        for old in [&mut self.current, &mut self.other] {
            if !old.wipe_if_small() {
                *old = store(self.torus, self.layout)?;
            }
        }
        self.activity = Activity::new(self.layout);
        (self.other_is_previous, self.underway) = (false, None);
        self.measurements.fill(None);
        self.digests.fill(None);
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
}

impl CellSource for CpuEngine {
    fn universe(&self) -> Universe {
        self.torus.into()
    }

    fn fetch(&mut self, rect: Rect) -> Result<Pending<Tile>> {
        let corner = self.torus.rect().corner();
        let mut cells = Tile::empty(on_grid(self.torus, rect)?);
        for (tile, whole, part) in self.occupied_in(cells.rect()) {
            cells.overlay(&dispatch!(self.level, _ => planes::export(self.current.tile(tile), whole, part)));
        }
        Ok(Pending::known(cells.moved(corner.x, corner.y)))
    }

    fn measure(&mut self) -> Result<Pending<Measurement>> {
        let Self { level, layout, ref current, .. } = *self;
        let corner = self.torus.rect().corner();
        let measure = |tile| dispatch!(level, _ => planes::measure(current.tile(tile), layout.rect(tile).moved(corner.x, corner.y)));
        Ok(Pending::known(survey(&self.activity, &mut self.measurements, measure).sum()))
    }

    fn digest(&mut self) -> Result<Pending<u64>> {
        let digest = |tile| hash((tile, self.current.tile(tile)));
        Ok(Pending::known(survey(&self.activity, &mut self.digests, digest).fold(0, u64::wrapping_add)))
    }

    fn view(&mut self, viewport: Viewport) -> Result<View> {
        Ok(self.view_of(&self.current, viewport))
    }

    fn view_before(&mut self, viewport: Viewport) -> Result<Option<View>> {
        Ok(self.other_is_previous.then(|| self.view_of(&self.other, viewport)))
    }
}
