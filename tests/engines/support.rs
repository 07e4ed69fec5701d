//! The engines under test, and a way to do the same to all of them at once.

use std::{sync::LazyLock, time::Duration};

use proptest::test_runner::{Config, RngSeed};
use toruslife::{
    catalog, check,
    engine::{
        CellSource, Change, CpuEngine, CpuOptions, Engine, Gpu, GpuEngine, Instructions, ReferenceEngine, Until,
        gpu::{Options, Skipping},
    },
    model::{Density, Point, Rect, Rule, Soup, Tile, Torus, Viewport},
};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap_or_else(|error| panic!("{error}")));

/// A device on which small tori need panels, pages, slabs, chunks and folded dispatches.
pub static CRAMPED_GPU: LazyLock<Gpu> = LazyLock::new(|| {
    let opened = pollster::block_on(Gpu::request(&Gpu::instance(), None, check::cramped_limits));
    opened.unwrap_or_else(|error| panic!("{error}"))
});

/// The adapter's default kernel, whatever the user's cache says. With no budget, even a small
/// torus's passes are cut up.
pub fn untuned() -> Options {
    Options { tuning_share: 0.0, cache_folder: None, shortest_submission: Duration::ZERO, ..Options::default() }
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

pub fn torus(width: u64, height: u64) -> Torus {
    Torus::new(width, height).unwrap()
}

pub fn soup(density: f64, seed: u64, rect: Rect) -> Soup {
    Soup { density: Density::new(density).unwrap(), seed, rect }
}

pub fn built_in(name: &str) -> Tile {
    let pattern = catalog::find(name).unwrap().document().cells;
    pattern.to_tile(pattern.measure().bounds.unwrap())
}

/// A glider in the 3×3 cells about the origin, heading this way.
pub fn glider(dx: i64, dy: i64) -> Tile {
    let south_east = built_in("glider");
    Tile::from_cells(south_east.rect(), |Point { x, y }| south_east.get(Point { x: x * dx, y: y * dy }))
}

pub fn run(engine: &mut dyn Engine, mut generations: u128) {
    while generations > 0 {
        engine.wait(Until::Ready).unwrap();
        generations -= engine.advance(generations, Duration::from_millis(20)).unwrap().generations();
    }
}

#[derive(Clone, Debug)]
pub enum Contender {
    Gpu(Options),
    CrampedGpu(Skipping),
    Cpu,
    BaselineCpu,
}

impl Contender {
    pub fn gpu(skipping: Skipping) -> Self {
        Self::Gpu(Options { skipping, ..untuned() })
    }

    /// Each way of stepping that a large device has.
    pub fn roomy() -> Vec<Self> {
        let gpus = [Skipping::Auto, Skipping::Always, Skipping::Never].map(Self::gpu);
        gpus.into_iter().chain([Self::Cpu, Self::BaselineCpu]).collect()
    }

    pub fn all() -> Vec<Self> {
        Self::roomy().into_iter().chain([Skipping::Always, Skipping::Never].map(Self::CrampedGpu)).collect()
    }

    pub fn engine(&self, torus: Torus, rule: Rule) -> Box<dyn Engine> {
        let on = |gpu: &Gpu, options| Box::new(GpuEngine::with_options(gpu, torus, rule, options).unwrap());
        match self {
            Self::Gpu(options) => on(&GPU, options.clone()),
            &Self::CrampedGpu(skipping) => on(&CRAMPED_GPU, Options { skipping, ..untuned() }),
            Self::Cpu => Box::new(CpuEngine::new(torus, rule).unwrap()),
            Self::BaselineCpu => {
                let options = CpuOptions { instructions: Instructions::Baseline, ..CpuOptions::default() };
                Box::new(CpuEngine::with_options(torus, rule, options).unwrap())
            }
        }
    }
}

/// Engines that are kept in step with the reference.
pub struct Field {
    pub reference: ReferenceEngine,
    engines: Vec<(Contender, Box<dyn Engine>)>,
    generation: u128,
}

impl Field {
    pub fn new(torus: Torus) -> Self {
        Self::of(Contender::all(), torus, Rule::LIFE)
    }

    pub fn of(mut contenders: Vec<Contender>, torus: Torus, rule: Rule) -> Self {
        // An emulated processor has no Vulkan driver.
        if std::env::var_os("TEST_ONLY_THE_CPU").is_some() {
            contenders.retain(|contender| matches!(contender, Contender::Cpu | Contender::BaselineCpu));
        }
        assert!(!contenders.is_empty(), "there is no engine to test");
        let engines =
            contenders.into_iter().map(|contender| (contender.clone(), contender.engine(torus, rule))).collect();
        Self { reference: ReferenceEngine::new(torus, rule).unwrap(), engines, generation: 0 }
    }

    pub fn rect(&self) -> Rect {
        self.reference.universe().rect()
    }

    pub fn each(&mut self, act: impl Fn(&mut dyn Engine)) {
        act(&mut self.reference);
        self.engines.iter_mut().for_each(|(_, engine)| act(&mut **engine));
    }

    pub fn sow(&mut self, soup: Soup) {
        self.each(|engine| engine.apply(&Change::Sow(soup)).unwrap());
    }

    /// Writes a tile that lies about the origin at a place counted from the torus's top-left cell.
    pub fn put(&mut self, tile: &Tile, x: i64, y: i64) {
        let whole = self.rect();
        let tile = tile.clone().moved(whole.left + x, whole.top + y);
        for piece in self.reference.universe().pieces(tile.rect()) {
            let piece = piece.cut_from(&tile);
            self.each(|engine| engine.apply(&Change::Write(piece.clone())).unwrap());
        }
    }

    /// Advances, and asserts that all cells, counts and boxes agree.
    #[track_caller]
    pub fn run(&mut self, generations: u128) {
        self.each(|engine| run(engine, generations));
        self.generation += generations;
        self.assert_reads(self.rect());
        self.assert_same(|engine| engine.measure().unwrap().wait().unwrap());
    }

    pub fn population(&mut self) -> u128 {
        self.reference.measure().unwrap().wait().unwrap().population
    }

    #[track_caller]
    pub fn assert_reads(&mut self, rect: Rect) {
        let expected = self.reference.read(rect).unwrap();
        for (contender, engine) in &mut self.engines {
            let found = engine.read(rect).unwrap();
            if found != expected {
                let wrong = rect.points().find(|&point| found.get(point) != expected.get(point));
                let Point { x, y } = wrong.expect("the cells agree, but the padding is not clear");
                let near = Rect::new(x - 20, y - 5, 40, 11).intersection(rect).unwrap();
                panic!(
                    "{contender:?} is wrong at ({x}, {y}) of {} in generation {}\nfound {:?}expected {:?}",
                    engine.universe(),
                    self.generation,
                    found.cropped(near),
                    expected.cropped(near),
                );
            }
        }
    }

    #[track_caller]
    pub fn assert_views(&mut self, viewport: Viewport) {
        self.assert_same(|engine| engine.view(viewport).unwrap().into_populations().unwrap().wait().unwrap());
    }

    /// After a step of one generation.
    #[track_caller]
    pub fn assert_views_before(&mut self, viewport: Viewport) {
        self.assert_same(|engine| {
            engine.view_before(viewport).unwrap().unwrap().into_populations().unwrap().wait().unwrap()
        });
    }

    #[track_caller]
    fn assert_same<T: PartialEq + std::fmt::Debug>(&mut self, ask: impl Fn(&mut dyn Engine) -> T) {
        let expected = ask(&mut self.reference);
        for (contender, engine) in &mut self.engines {
            assert_eq!(
                ask(&mut **engine),
                expected,
                "{contender:?} on {} in generation {}",
                engine.universe(),
                self.generation
            );
        }
    }
}
