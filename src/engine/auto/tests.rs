//! The choice and the recovery, on engines whose rates and failures are made up.

use std::sync::{Arc, Mutex, MutexGuard};

use super::*;
use crate::{
    engine::{CpuEngine, Gpu, GpuEngine, Ink, choice, run},
    model::{Density, Soup},
};

/// What all the made-up engines of a test share.
#[derive(Clone)]
struct World(Arc<Mutex<Conditions>>);

struct Conditions {
    now: Duration,
    /// In generations a second.
    gpu_rate: f64,
    cpu_rate: f64,
    /// How many more calls the GPU answers.
    gpu_calls_left: u64,
}

impl World {
    fn get(&self) -> MutexGuard<'_, Conditions> {
        self.0.lock().unwrap()
    }
}

/// A real engine that takes made-up time, and as the GPU may fail.
struct FakeEngine {
    kind: EngineKind,
    cells: CpuEngine,
    world: World,
}

impl FakeEngine {
    fn cells(&mut self) -> Result<&mut CpuEngine> {
        if self.kind == EngineKind::Gpu {
            let calls_left = &mut self.world.get().gpu_calls_left;
            *calls_left = calls_left.checked_sub(1).ok_or(EngineError::WorkNotDone { adapter: "a fake".into() })?;
        }
        Ok(&mut self.cells)
    }
}

impl Engine for FakeEngine {
    fn description(&self) -> Description {
        Description { kind: self.kind, ..self.cells.description() }
    }
    fn apply(&mut self, change: &Change) -> Result<()> {
        self.cells()?.apply(change)
    }
    fn advance(&mut self, generations: u128, budget: Duration) -> Result<Advance> {
        let rate = if self.kind == EngineKind::Gpu { self.world.get().gpu_rate } else { self.world.get().cpu_rate };
        let done = generations.min((rate * budget.as_secs_f64()).ceil() as u128);
        run(self.cells()?, done)?;
        self.world.get().now += Duration::from_secs_f64(done as f64 / rate);
        Ok(Advance::Done(done))
    }
    fn step_lengths(&self, run: u128) -> StepLengths {
        self.cells.step_lengths(run)
    }
}

impl CellSource for FakeEngine {
    fn universe(&self) -> Universe {
        self.cells.universe()
    }
    fn fetch(&mut self, rect: Rect) -> Result<Pending<Tile>> {
        self.cells()?.fetch(rect)
    }
    fn measure(&mut self) -> Result<Pending<Measurement>> {
        self.cells()?.measure()
    }
    fn view(&mut self, viewport: Viewport) -> Result<View> {
        self.cells()?.view(viewport)
    }
    fn view_before(&mut self, viewport: Viewport) -> Result<Option<View>> {
        self.cells()?.view_before(viewport)
    }
}

fn torus() -> Torus {
    Torus::new(40, 33).unwrap()
}

fn soup(seed: u64, side: u64) -> Soup {
    Soup { density: Density::DEFAULT, seed, rect: Rect::centred(side, side) }
}

fn world(gpu_rate: f64, cpu_rate: f64) -> World {
    World(Arc::new(Mutex::new(Conditions { now: Duration::ZERO, gpu_rate, cpu_rate, gpu_calls_left: u64::MAX })))
}

fn maker(world: &World) -> Maker {
    let world = world.clone();
    Box::new(move |kind, rule| {
        Ok(Box::new(FakeEngine { kind, cells: CpuEngine::new(torus(), rule)?, world: world.clone() }))
    })
}

fn clock(world: &World) -> Clock {
    let world = world.clone();
    Box::new(move || world.get().now)
}

fn auto(first: EngineKind, world: &World) -> AutoEngine {
    AutoEngine::new(maker(world)(first, Rule::LIFE).unwrap(), torus(), Rule::LIFE, maker(world), clock(world))
}

/// Runs for about so long at the faster engine's rate, and returns the time taken as a multiple of that.
fn slowdown(engine: &mut AutoEngine, world: &World, seconds: f64) -> f64 {
    let Conditions { now: start, gpu_rate, cpu_rate, .. } = *world.get();
    let best_rate = gpu_rate.max(cpu_rate);
    run(engine, (best_rate * seconds) as u128).unwrap();
    (world.get().now - start).as_secs_f64() / seconds
}

#[test]
fn the_first_engine_is_the_one_that_is_measured_to_be_faster() {
    for (gpu_rate, faster) in
        [(1e2, EngineKind::Cpu), (9e3, EngineKind::Cpu), (11e3, EngineKind::Gpu), (1e5, EngineKind::Gpu)]
    {
        let world = world(gpu_rate, 1e4);
        let sample = |kind| maker(&world)(kind, Rule::LIFE);
        assert_eq!(choice::faster_on_a_soup(sample, &clock(&world)).unwrap(), faster, "{gpu_rate}");
    }
}

#[test]
fn from_either_engine_a_run_ends_within_a_fifth_of_the_faster() {
    for gpu_rate in [200.0, 1500.0, 1900.0, 2100.0, 2600.0, 9000.0] {
        for first in [EngineKind::Gpu, EngineKind::Cpu] {
            let world = world(gpu_rate, 2000.0);
            let mut engine = auto(first, &world);
            let slowdown = slowdown(&mut engine, &world, 40.0);
            assert!(slowdown < 1.2, "{slowdown} from the {first} at {gpu_rate}");
        }
    }
}

#[test]
fn it_switches_engines_when_the_rates_change_and_keeps_its_cells() {
    let world = world(4000.0, 1000.0);
    let (mut engine, mut plain) = (auto(EngineKind::Gpu, &world), CpuEngine::new(torus(), Rule::LIFE).unwrap());
    let restless = "B35/S236".parse().unwrap();
    for engine in [&mut engine as &mut dyn Engine, &mut plain] {
        engine.apply(&Change::Rule(restless)).unwrap();
        engine.apply(&Change::Sow(soup(1, 30))).unwrap();
    }
    for (cpu_rate, faster) in [(1000.0, EngineKind::Gpu), (8000.0, EngineKind::Cpu), (1000.0, EngineKind::Gpu)] {
        world.get().cpu_rate = cpu_rate;
        run(&mut engine, 100_001).unwrap();
        run(&mut plain, 100_001).unwrap();
        assert_eq!(engine.kind(), faster);
        assert_eq!(engine.read(torus().rect()).unwrap(), plain.read(torus().rect()).unwrap());
    }
    assert!(plain.measure().unwrap().wait().unwrap().population > 100);
}

/// Does a little of everything, and returns every answer.
fn exercise(engine: &mut dyn Engine) -> Result<impl PartialEq + std::fmt::Debug + use<>> {
    let brush = |seed| soup(seed, 9).tile(Rect::centred(9, 9));
    engine.apply(&Change::Sow(soup(1, 30)))?;
    run(engine, 5)?;
    let early = engine.measure()?.wait()?;
    engine.apply(&Change::clear())?;
    engine.apply(&Change::Replace(soup(2, 33).tile(Rect::centred(33, 33)).into()))?;
    run(engine, 20)?;
    engine.apply(&Change::Rule(Rule::from_masks(0b100_1000, 0b1100)))?;
    engine.apply(&Change::Write(brush(3)))?;
    run(engine, 7)?;
    engine.apply(&Change::Stamp(brush(4).into(), Ink::Dead))?;
    engine.apply(&Change::Erase(Rect::new(3, 3, 5, 5)))?;
    run(engine, 6)?;
    run(engine, 1)?;
    let viewport = Viewport::whole(torus(), 1);
    let populations = |view: View| view.into_populations()?.wait();
    let views = (populations(engine.view(viewport)?)?, engine.view_before(viewport)?.map(populations).transpose()?);
    Ok((early, views, engine.read(torus().rect())?))
}

#[test]
fn wherever_the_gpu_fails_every_answer_is_right() {
    let expected = exercise(&mut CpuEngine::new(torus(), Rule::LIFE).unwrap()).unwrap();
    for calls in 0.. {
        let world = world(1e4, 1e4);
        world.get().gpu_calls_left = calls;
        let mut engine = auto(EngineKind::Gpu, &world);
        assert_eq!(exercise(&mut engine).unwrap(), expected, "after {calls} calls");
        if engine.kind() == EngineKind::Gpu {
            assert!(calls > 12);
            break;
        }
    }
}

#[test]
fn a_gpu_that_fails_its_trial_is_not_tried_again() {
    let world = world(1e5, 1e3);
    world.get().gpu_calls_left = 0;
    let mut engine = auto(EngineKind::Cpu, &world);
    run(&mut engine, 5000).unwrap();
    world.get().gpu_calls_left = u64::MAX;
    run(&mut engine, 50_000).unwrap();
    assert_eq!(engine.kind(), EngineKind::Cpu);
}

#[test]
fn a_journal_of_endless_edits_stays_small() {
    let world = world(1e4, 1e4);
    let mut engine = auto(EngineKind::Gpu, &world);
    for seed in 0..10_000 {
        engine.apply(&Change::Write(soup(seed, 33).tile(Rect::centred(33, 33)))).unwrap();
        assert!(engine.journal.as_ref().unwrap().bytes() < 2 * JOURNAL_ALLOWANCE);
    }
    let cells = engine.read(torus().rect()).unwrap();
    world.get().gpu_calls_left = 0;
    assert_eq!((engine.read(torus().rect()).unwrap(), engine.kind()), (cells, EngineKind::Cpu));
}

#[test]
fn digests_still_compare_after_a_real_device_is_lost() {
    let gpu = Gpu::open().unwrap();
    let first = Box::new(GpuEngine::new(&gpu, torus(), Rule::LIFE).unwrap());
    let world = world(1e4, 1e4);
    let mut engine = AutoEngine::new(first, torus(), Rule::LIFE, maker(&world), clock(&world));
    engine.apply(&Change::Sow(soup(1, 30))).unwrap();
    run(&mut engine, 12).unwrap();
    let before = engine.digest().unwrap().wait().unwrap();
    gpu.device().destroy();
    assert_eq!((engine.digest().unwrap().wait().unwrap(), engine.kind()), (before, EngineKind::Cpu));
}
