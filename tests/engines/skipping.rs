//! The ways in which a sleeping tile could be left asleep too long.

use proptest::prelude::*;
use toruslife::{
    engine::{Change, Skipping},
    model::{Rect, Rule, Tile},
};

use crate::support::{Contender, Field, built_in, glider, run, seeded, soup, torus};

fn skippers() -> Vec<Contender> {
    vec![
        Contender::gpu(Skipping::Auto),
        Contender::gpu(Skipping::Always),
        Contender::CrampedGpu(Skipping::Always),
        Contender::Cpu,
    ]
}

fn field(width: u64, height: u64) -> Field {
    Field::of(skippers(), torus(width, height), Rule::LIFE)
}

#[test]
fn activity_enters_over_each_edge_and_corner_and_the_wrap() {
    // The GPU's tiles meet at x = 128 and every 16 rows, and the CPU's at (200, 129). The last row
    // of GPU tiles is two cells high.
    let corners = [(128, 48), (200, 129), (0, 0)];
    let edges = [(128, 200), (200, 80), (0, 170), (60, 96), (300, 129), (330, 0)];
    for (dx, dy) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
        let mut field = field(600, 258);
        for (x, y) in corners.into_iter().chain(edges) {
            field.put(&glider(dx, dy), x - 22 * dx, y - 22 * dy);
        }
        field.run(144);
        assert_eq!(field.population(), 45);
    }
}

#[test]
fn light_speed_reaches_through_a_short_last_row_of_tiles() {
    // Under Seeds a domino sends signals up and down at a cell a generation.
    for height in [97, 101] {
        for y in [34, 37, 60, 63] {
            let mut field = Field::of(skippers(), torus(256, height), "Seeds".parse().unwrap());
            field.put(&Tile::from_cells(Rect::new(0, 0, 2, 1), |_| true), 64, y);
            field.run(48);
        }
    }
}

#[test]
fn light_speed_reaches_a_tile_that_shares_only_a_corner() {
    // Under Gnarl one cell grows into a square at a cell a generation.
    for (x, y) in [(128, 48), (200, 129), (0, 0)] {
        for (dx, dy) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let mut field = Field::of(skippers(), torus(600, 258), "Gnarl".parse().unwrap());
            field.put(&Tile::from_cells(Rect::new(0, 0, 1, 1), |_| true), x - 15 * dx, y - 15 * dy);
            field.run(24);
        }
    }
}

#[test]
fn activity_crosses_between_words_of_flags() {
    for dx in [1, -1] {
        let mut field = Field::of(vec![Contender::gpu(Skipping::Always)], torus(33 * 128, 24), Rule::LIFE);
        field.put(&glider(dx, 1), 4096 - 9 * dx, 0);
        field.put(&glider(dx, 1), -9 * dx, 12);
        field.run(72);
    }
}

#[test]
fn periods_that_do_not_divide_a_pass_stay_awake() {
    let mut field = field(520, 300);
    let names = ["blinker", "pulsar", "octagon", "figure-eight", "pentadecathlon"];
    for (oscillator, x) in names.map(built_in).into_iter().zip((0..).step_by(100)) {
        field.put(&oscillator, x, x / 2);
    }
    for generations in [120, 1, 1, 1, 37, 2, 2, 2, 5, 5, 5, 60, 3, 3, 3] {
        field.run(generations);
    }
}

#[test]
fn an_edit_wakes_a_sleeping_tile_and_its_neighbours() {
    let mut field = field(400, 260);
    for (x, y) in [(129, 17), (201, 131), (1, 1)] {
        field.put(&built_in("block"), x, y);
    }
    field.run(48);
    // Each touches a block from the next tile.
    for (x, y) in [(127, 15), (199, 129), (-1, -1)] {
        field.put(&Tile::from_cells(Rect::new(0, 0, 1, 1), |_| true), x, y);
    }
    field.run(24);
    field.put(&Tile::empty(Rect::new(0, 0, 150, 50)), 0, 0);
    field.run(24);
}

#[test]
fn a_change_of_rule_wakes_what_it_must() {
    let mut field = field(300, 70);
    field.put(&built_in("beehive"), 150, 30);
    for rule in ["Life", "Seeds", "Life", "B0/S8", "Life"] {
        field.each(|engine| engine.apply(&Change::Rule(rule.parse().unwrap())).unwrap());
        field.run(24);
    }
}

#[test]
fn empty_space_does_not_sleep_under_b0() {
    for rule in ["B0/S8", "B01/S2"] {
        let mut field = Field::of(skippers(), torus(300, 70), rule.parse().unwrap());
        for generations in [24, 1, 1, 24] {
            field.run(generations);
        }
        field.each(|engine| engine.apply(&Change::clear()).unwrap());
        field.run(12);
        field.run(1);
        assert_eq!(field.population(), 300 * 70);
    }
}

#[test]
fn a_soup_is_followed_into_its_ash() {
    let mut field = field(128, 100);
    field.sow(soup(0.375, 3, field.rect()));
    for _ in 0..4 {
        field.run(1001);
    }
}

#[test]
fn a_settled_torus_jumps_to_any_generation() {
    for contender in [Contender::gpu(Skipping::Auto), Contender::Cpu] {
        let mut engine = contender.engine(torus(200, 90), Rule::LIFE);
        engine.apply(&Change::Write(built_in("pulsar"))).unwrap();
        // 2^100 is one more than a multiple of the pulsar's period.
        run(&mut *engine, 1 << 100);
        assert_eq!(engine.measure().unwrap().wait().unwrap().population, 56, "{contender:?}");

        engine.apply(&Change::Write(built_in("diehard").moved(60, 0))).unwrap();
        run(&mut *engine, 1 << 100);
        assert_eq!(engine.measure().unwrap().wait().unwrap().population, 72, "{contender:?}");
    }
}

#[test]
fn margins_and_halos_do_not_keep_a_settled_torus_from_jumping() {
    for contender in [Contender::gpu(Skipping::Auto), Contender::CrampedGpu(Skipping::Auto)] {
        let torus = torus(1050, 200);
        let mut engine = contender.engine(torus, Rule::LIFE);
        // Blocks everywhere, so that the far side of some copy cuts one in half.
        let blocks = Tile::from_cells(torus.rect(), |cell| {
            cell.x.rem_euclid(5) < 2 && (cell.y + cell.x.div_euclid(5)).rem_euclid(5) < 2
        });
        engine.apply(&Change::Write(blocks.clone())).unwrap();
        run(&mut *engine, 1 << 60);
        assert_eq!(engine.read(torus.rect()).unwrap(), blocks, "{contender:?}");
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_mix_of_small_edits_and_runs(
        width in 240..700_u64,
        height in 20..280_u64,
        moves in prop::collection::vec((0..700_i64, 0..300_i64, any::<u64>(), prop_oneof![Just(24_u128), 0..30_u128]), 6),
    ) {
        let mut field = field(width, height);
        for (x, y, seed, generations) in moves {
            let patch = soup(0.4, seed, Rect::centred(9, 9));
            field.put(&patch.tile(patch.rect), x, y);
            field.run(generations);
        }
    }
}
