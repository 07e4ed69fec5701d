//! What an editor needs: painting, erasing, the generation before, and steps that are given up.

use std::time::Duration;

use proptest::prelude::*;
use toruslife::{
    engine::{CellSource, Change, CpuEngine, Engine, HashLifeEngine, Ink, Until, gpu::Skipping},
    model::{Point, Rect, Rule, Tile, Viewport},
};

use crate::support::{Contender, Field, run, seeded, soup, torus};

fn rects() -> impl Strategy<Value = Rect> {
    (-150..0_i64, -30..0_i64, 1..150_u64, 1..30_u64)
        .prop_map(|(left, top, width, height)| Rect::new(left, top, width, height))
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn painting_changes_only_the_cells_given(rect in rects(), seed in any::<u64>()) {
        let (torus, brush) = (torus(301, 61), soup(0.3, seed, rect).tile(rect));
        let ground = soup(0.5, 1, torus.rect());
        let mut field = Field::new(torus);
        for ink in [Ink::Alive, Ink::Dead] {
            field.sow(ground);
            field.each(|engine| engine.apply(&Change::Stamp(brush.clone().into(), ink)).unwrap());
            let old = ground.tile(torus.rect());
            let expected = Tile::from_cells(torus.rect(), |cell| if brush.get(cell) { ink == Ink::Alive } else { old.get(cell) });
            prop_assert_eq!(field.reference.read(torus.rect()).unwrap(), expected);
            field.run(7);
        }
    }

    #[test]
    fn the_plane_is_cut_exactly_at_a_rectangle(rect in rects()) {
        let ground = soup(0.5, 2, Rect::centred(400, 90));
        let (old, mut engine) = (ground.tile(ground.rect), HashLifeEngine::new(Rule::LIFE, None).unwrap());
        engine.apply(&Change::Sow(ground)).unwrap();
        let part = |inside: bool| Tile::from_cells(ground.rect, |cell: Point| old.get(cell) && rect.contains(cell.into()) == inside);
        prop_assert_eq!(engine.snapshot(rect).unwrap().to_tile(ground.rect), part(true));
        engine.apply(&Change::Erase(rect)).unwrap();
        prop_assert_eq!(engine.read(ground.rect).unwrap(), part(false));
    }
}

#[test]
fn the_generation_before_is_known_after_a_single_step() {
    let torus = torus(700, 60);
    let mut field = Field::of(Contender::roomy(), torus, Rule::LIFE);
    field.sow(soup(0.4, 5, Rect::new(-340, -20, 100, 40)));
    // A cell that dies and leaves its tile empty.
    field.put(&Tile::from_cells(Rect::centred(1, 1), |_| true), 600, 30);
    for generations in [0, 0, 24, 5] {
        field.run(generations);
        field.run(1);
        field.assert_views_before(Viewport::whole(torus, 0));
    }
    let mut engine = CpuEngine::new(torus, Rule::LIFE).unwrap();
    run(&mut engine, 2);
    assert!(engine.view_before(Viewport::whole(torus, 0)).unwrap().is_none());
}

#[test]
fn a_pass_that_is_given_up_halfway_leaves_no_trace() {
    // Each is too large to be taken through a pass in one go.
    let cases = [(Contender::Cpu, torus(20, 1 << 21))].into_iter();
    let cramped =
        [Skipping::Always, Skipping::Never].map(|skipping| (Contender::CrampedGpu(skipping), torus(300, 700)));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (contender, torus) in cases.chain(cramped) {
        one_thread.install(|| {
            let [mut interrupted, mut steady] = [(); 2].map(|()| contender.engine(torus, Rule::LIFE));
            let edit = |engine: &mut dyn Engine, seed| {
                engine.apply(&Change::Sow(soup(0.4, seed, Rect::centred(15, 15)))).unwrap()
            };
            for engine in [&mut interrupted, &mut steady] {
                engine.apply(&Change::Sow(soup(0.3, 1, torus.rect()))).unwrap();
            }
            for (seed, generations) in [(1, 12), (2, 1), (3, 13)] {
                edit(&mut *interrupted, 0);
                interrupted.wait(Until::Prepared(12)).unwrap();
                assert_eq!(interrupted.advance(12, Duration::ZERO).unwrap().generations(), 0, "{contender:?}");
                edit(&mut *steady, 0);
                assert!(interrupted.read(torus.rect()).unwrap() == steady.read(torus.rect()).unwrap());
                for engine in [&mut interrupted, &mut steady] {
                    // A short step gives the pass up as an edit does.
                    if generations > 1 {
                        edit(&mut **engine, seed);
                    }
                    run(&mut **engine, generations);
                }
                assert!(interrupted.read(torus.rect()).unwrap() == steady.read(torus.rect()).unwrap(), "{contender:?}");
            }
        });
    }
}
