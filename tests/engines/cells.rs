//! Sowing, writing, reading, counting and viewing.

use proptest::prelude::*;
use toruslife::{
    engine::{CellSource, Change, EngineError},
    model::{Point, Rect, Rule, Tile, Viewport},
};

use crate::support::{Contender, Field, seeded, soup, torus};

/// A rectangle in `whole`, from four shares of it.
fn part(whole: Rect, [x, y, width, height]: [f64; 4]) -> Rect {
    let share = |cells: u64, share: f64| (cells as f64 * share) as u64;
    let (x, y) = (share(whole.width(), x), share(whole.height(), y));
    Rect::new(
        whole.left + x as i64,
        whole.top + y as i64,
        1 + share(whole.width() - x, width),
        1 + share(whole.height() - y, height),
    )
}

fn shares() -> impl Strategy<Value = [f64; 4]> {
    prop::array::uniform4(0.0..1.0)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_rectangle_is_sown_written_and_read(
        width in 1..1300_u64,
        height in 1..300_u64,
        [sown, written, read] in [shares(), shares(), shares()],
        density in 0.0..=1.0,
        seed: u64,
    ) {
        let mut field = Field::new(torus(width, height));
        let whole = field.rect();
        field.sow(soup(density, seed, part(whole, sown)));
        field.run(0);
        let tile = Tile::from_cells(part(whole, written), |Point { x, y }| (x * x + y) % 3 == 0);
        field.each(|engine| engine.apply(&Change::Write(tile.clone())).unwrap());
        field.assert_reads(part(whole, read));
        field.run(1);
        field.each(|engine| engine.apply(&Change::clear()).unwrap());
        field.run(6);
        prop_assert_eq!(field.population(), 0);
    }

    #[test]
    fn any_viewport_is_counted(
        width in 1..900_u64,
        height in 1..400_u64,
        scale in 0..11_u32,
        [sown, viewed] in [shares(), shares()],
        shift in [-40..40_i64, -40..40],
    ) {
        let mut field = Field::new(torus(width, height));
        field.sow(soup(0.4, 5, part(field.rect(), sown)));
        field.run(1);
        let blocks = part(Viewport::whole(torus(width, height), scale).blocks, viewed);
        // The cramped device has room for only so many.
        let blocks = Rect::new(blocks.left + shift[0], blocks.top + shift[1], blocks.width().min(40), blocks.height().min(25));
        field.assert_views(Viewport { scale, blocks });
    }
}

#[test]
fn a_seed_gives_the_same_cells_in_every_release() {
    // Worked out from docs/soups.md by a separate program.
    let mut field = Field::new(torus(1000, 700));
    field.sow(soup(0.3, 0x0123_4567_89ab_cdef, field.rect()));
    field.run(0);
    assert_eq!(field.population(), 210_120);
    let corner = field.reference.read(Rect::new(-500, -350, 64, 2)).unwrap();
    assert_eq!(corner.words(), [0x140a_3908_005a_0672, 0x2584_2e55_0540_e237]);
}

#[test]
fn cells_off_the_torus_are_refused() {
    let mut field = Field::new(torus(10, 10));
    let rect = Rect::new(0, 0, 6, 1);
    field.each(|engine| {
        assert!(matches!(engine.read(rect), Err(EngineError::Outside { .. })));
        assert!(matches!(engine.apply(&Change::Write(Tile::empty(rect))), Err(EngineError::Outside { .. })));
        assert!(matches!(engine.apply(&Change::Sow(soup(0.5, 1, rect))), Err(EngineError::Outside { .. })));
        assert!(engine.read(Rect::new(1, 1, 0, 0)).unwrap().words().is_empty());
    });
}

#[test]
fn a_count_is_of_the_generation_at_which_it_was_asked_for() {
    let mut engine = Contender::Gpu(crate::support::untuned()).engine(torus(300, 300), Rule::LIFE);
    engine.apply(&Change::Sow(soup(1.0, 0, engine.universe().rect()))).unwrap();
    let mut pending = engine.measure().unwrap();
    crate::support::run(&mut *engine, 1);
    engine.wait(toruslife::engine::Until::Finished).unwrap();
    while !pending.is_ready().unwrap() {}
    let polled = pending.wait().ok();
    assert_eq!(polled.unwrap().population, 90_000);
}
