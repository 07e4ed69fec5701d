//! HashLife, against the reference on a torus that is too large to tell from the plane.

use std::time::Duration;

use proptest::prelude::*;
use toruslife::{
    Simulation, Start,
    engine::{Advance, CellSource, Change, CpuEngine, Engine, EngineError, HashLifeEngine, ReferenceEngine},
    model::{Measurement, Point, Rect, Rule, Tile, Universe, Viewport},
};

use crate::support::{built_in, glider, run, seeded, soup, torus};

/// Room for about 500 squares.
const TIGHT: Option<u64> = Some(20_000);

fn plane(rule: Rule, max_memory: Option<u64>, cells: &Tile) -> HashLifeEngine {
    let mut engine = HashLifeEngine::new(rule, max_memory).unwrap();
    engine.apply(&Change::Write(cells.clone())).unwrap();
    engine
}

fn measure(engine: &mut dyn Engine) -> Measurement {
    engine.measure().unwrap().wait().unwrap()
}

fn patch(seed: u64, rect: Rect) -> Tile {
    soup(0.4, seed, rect).tile(rect)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_rule_any_count_and_any_place_under_any_cap(
        rule in prop_oneof![Just(Rule::LIFE), any::<(u16, u16)>().prop_map(|(b, s)| Rule::from_masks(b & !1, s))],
        (width, height, seed) in (1..50_u64, 1..50_u64, any::<u64>()),
        runs in [0..45_u128, 0..25, 0..5],
        [x, y] in prop::array::uniform2(prop_oneof![-40..40_i64, -1000..1000_i64]),
        max_memory in prop_oneof![Just(None), Just(Some(40_000))],
    ) {
        let cells = patch(seed, Rect::centred(width, height));
        let mut reference = ReferenceEngine::new(torus(200, 200), rule).unwrap();
        reference.apply(&Change::Write(cells.clone())).unwrap();
        let mut engine = plane(rule, max_memory, &cells.moved(x, y));
        for generations in runs {
            run(&mut reference, generations);
            run(&mut engine, generations);
            let expected = reference.read(torus(200, 200).rect()).unwrap().moved(x, y);
            prop_assert_eq!(&engine.read(expected.rect()).unwrap(), &expected);
            prop_assert_eq!(measure(&mut engine), expected.measure());
        }
    }

    #[test]
    fn any_viewport_is_counted_from_the_tree(
        scale in prop_oneof![0..9_u32, 9..62_u32],
        [x, y] in prop::array::uniform2(prop_oneof![-100..100_i64, Just(1_000_000_000_000_000)]),
        [left, top] in [-6..2_i64, -6..2],
    ) {
        let cells = patch(1, Rect::new(x, y, 90, 70));
        let blocks = Rect::new((x >> scale) + left, (y >> scale) + top, 9, 7);
        let anchor = Universe::Plane.anchor();
        let block_of = |cell: Point| Point { x: (cell.x - anchor.x) >> scale, y: (cell.y - anchor.y) >> scale };
        let expected: Vec<_> = blocks.points().map(|block| cells.live_cells().filter(|&cell| block_of(cell) == block).count() as u128).map(|count| count.div_ceil(Viewport { scale, blocks }.plane_unit()) as u32).collect();
        let view = plane(Rule::LIFE, None, &cells).view(Viewport { scale, blocks }).unwrap();
        prop_assert_eq!(view.into_populations().unwrap().wait().unwrap(), expected);
    }
}

#[test]
fn a_tight_cap_collects_in_the_middle_of_a_step_and_stays_exact() {
    // Uncapped, this one step makes tens of thousands of squares.
    let (cells, torus) = (patch(7, Rect::centred(64, 64)), torus(1000, 1000));
    let mut cpu = CpuEngine::new(torus, Rule::LIFE).unwrap();
    cpu.apply(&Change::Write(cells.clone())).unwrap();
    run(&mut cpu, 1500);
    let mut engine = plane(Rule::LIFE, Some(60_000), &cells);
    run(&mut engine, 1500);
    assert_eq!(engine.read(torus.rect()).unwrap(), cpu.read(torus.rect()).unwrap());
}

#[test]
fn an_impossible_cap_is_an_error_that_loses_nothing() {
    let cells = patch(1, Rect::centred(48, 48));
    let mut engine = plane("Seeds".parse().unwrap(), TIGHT, &cells);
    assert!(matches!(engine.advance(2000, Duration::MAX), Err(EngineError::MemoryCap(_))));
    assert!(matches!(engine.apply(&Change::Write(patch(2, Rect::centred(900, 900)))), Err(EngineError::MemoryCap(_))));
    assert_eq!(engine.read(cells.rect()).unwrap(), cells);
    assert_eq!(engine.advance(1, Duration::MAX).unwrap().generations(), 1);
    assert!(matches!(
        HashLifeEngine::new(Rule::LIFE, Some(0)).unwrap().apply(&Change::Write(cells.clone())),
        Err(EngineError::MemoryCap(0))
    ));
}

#[test]
fn a_start_that_is_too_large_for_the_cap_changes_nothing() {
    let engine = Box::new(HashLifeEngine::new(Rule::LIFE, TIGHT).unwrap());
    let mut simulation = Simulation::new(engine, Rule::LIFE, Start::Soup(soup(0.4, 1, Rect::centred(20, 20)))).unwrap();
    simulation.run(9).unwrap();
    let before = simulation.measure().unwrap();
    assert!(simulation.load(Start::Soup(soup(0.4, 1, Rect::centred(900, 900)))).is_err());
    assert_eq!((simulation.generation(), simulation.measure().unwrap()), (9, before));
}

#[test]
fn a_long_step_shows_progress_and_can_be_given_up_for_another() {
    let cells = patch(3, Rect::centred(300, 300));
    let (mut interrupted, mut straight) = (plane(Rule::LIFE, None, &cells), plane(Rule::LIFE, None, &cells));
    let mut progress = vec![0.0];
    for _ in 0..20 {
        let Ok(Advance::Working { share }) = interrupted.advance(5000, Duration::ZERO) else { panic!() };
        progress.push(share);
    }
    assert!(progress.is_sorted() && progress[20] > 0.0 && progress[20] < 1.0, "{progress:?}");
    assert_eq!(interrupted.read(cells.rect()).unwrap(), cells);

    run(&mut interrupted, 777);
    run(&mut interrupted, 4223);
    run(&mut straight, 5000);
    assert_eq!(measure(&mut interrupted), measure(&mut straight));
}

#[test]
fn a_change_of_rule_forgets_the_old_futures() {
    let cells = patch(4, Rect::centred(40, 40));
    let highlife = "HighLife".parse().unwrap();
    let (mut changed, mut fresh) = (plane(Rule::LIFE, None, &cells), plane(highlife, None, &cells));
    run(&mut changed, 100);
    changed.apply(&Change::clear()).unwrap();
    changed.apply(&Change::Write(cells.clone())).unwrap();
    changed.apply(&Change::Rule(highlife)).unwrap();
    for engine in [&mut changed, &mut fresh] {
        run(engine, 100);
    }
    assert_eq!(measure(&mut changed), measure(&mut fresh));
    assert!(matches!(changed.apply(&Change::Rule("B03/S23".parse().unwrap())), Err(EngineError::FillsThePlane(_))));
}

#[test]
fn coordinates_are_exact_up_to_their_limit_and_an_error_past_it() {
    for direction in [1, -1] {
        let cells = glider(direction, direction);
        let mut engine = plane(Rule::LIFE, None, &cells);
        let distance = (1 << 62) + 12345;
        run(&mut engine, 4 * distance as u128);
        let expected = cells.moved(direction * distance, direction * distance);
        assert_eq!(engine.read(expected.rect()).unwrap(), expected);
        for generations in [1 << 63, 1 << 100, u128::MAX] {
            assert!(matches!(engine.advance(generations, Duration::MAX), Err(EngineError::OutOfReach)));
            assert_eq!(measure(&mut engine), expected.measure());
        }
    }
}

#[test]
fn generations_and_populations_pass_64_bits() {
    let mut pulsar = plane(Rule::LIFE, None, &built_in("pulsar"));
    run(&mut pulsar, u128::MAX - 1);
    assert_eq!(measure(&mut pulsar).population, 72);

    let mut max = plane(Rule::LIFE, None, &built_in("max"));
    let populations = [1 << 50, 1 << 50, 1 << 50].map(|generations| {
        run(&mut max, generations);
        measure(&mut max).population
    });
    // It has about t²/4 cells at generation t, so steps of h have a second difference of h²/2.
    assert_eq!(populations[2] + populations[0] - 2 * populations[1], 1 << 99);
}
