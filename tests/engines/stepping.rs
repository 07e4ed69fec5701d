//! The rule, the wrap, and any number of generations.

use proptest::prelude::*;
use toruslife::{
    engine::{CellSource, gpu::Skipping},
    model::{Point, Rule, Tile},
};

use crate::support::{Contender, Field, glider, seeded, soup, torus};

#[test]
fn all_512_neighbourhoods_at_every_bit_position() {
    // Each neighbourhood repeats along three rows of its own. Three shifts put it under every
    // column of a texel and of a CPU tile, and two put it in both rows of the kernel's pair.
    for (dx, dy) in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)] {
        let mut field = Field::of(Contender::roomy(), torus(3 * 384, 3 * 512), Rule::LIFE);
        let whole = field.rect();
        let cells =
            Tile::from_cells(whole.relative_to(whole), |Point { x, y }| (y / 3) >> (y % 3 * 3 + x % 3) & 1 == 1);
        field.put(&cells, dx, dy);
        field.run(1);

        let centres = field.reference.read(whole).unwrap();
        for block in 0..512_i64 {
            let (alive, total) = (block & 16 != 0, block.count_ones());
            let centre = Point { x: whole.left + 1 + dx, y: whole.top + (3 * block + 1 + dy) % (3 * 512) };
            assert_eq!(centres.get(centre), total == 3 || total == 4 && alive);
        }
    }
}

#[test]
fn gliders_cross_every_edge_and_corner() {
    for (width, height) in [(128, 64), (61, 47), (259, 35)] {
        for (dx, dy) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let mut field = Field::new(torus(width, height));
            let (middle_x, middle_y) = (width as i64 / 2, height as i64 / 2);
            // Four cells short of the corner, of a top or bottom edge, and of a side edge.
            for (x, y) in [(0, 0), (middle_x, 0), (0, middle_y)] {
                field.put(&glider(dx, dy), x - 4 * dx, y - 4 * dy);
            }
            for _ in 0..6 {
                field.run(7);
            }
            assert_eq!(field.population(), 15);
        }
    }
}

#[test]
fn every_length_of_pass_is_exact() {
    // Wide enough for the cramped device to need panels.
    let mut field = Field::new(torus(1100, 71));
    field.sow(soup(0.4, 1, field.rect()));
    for generations in 1..=25 {
        field.run(generations);
    }
}

/// Lengths near those at which some layout changes, and any others.
fn side() -> impl Strategy<Value = u64> {
    let edges = prop::sample::select(vec![16_u64, 32, 64, 116, 128, 232, 256, 384]);
    prop_oneof![1..14_u64, 1..300_u64, (edges, 0..=4_u64).prop_map(|(edge, offset)| edge + offset - 2)]
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn soups_of_any_size_density_and_age(width in side(), height in side(), density in 0.0..=1.0, seed: u64, runs in [0..40_u128, 0..40]) {
        let mut field = Field::new(torus(width, height));
        field.sow(soup(density, seed, field.rect()));
        runs.into_iter().for_each(|generations| field.run(generations));
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    // Few cases, because each rule compiles shaders of its own.
    #[test]
    fn any_rule_on_the_gpu(births: u16, survivals: u16, width in side(), height in side(), seed: u64) {
        let contenders = vec![Contender::gpu(Skipping::Always), Contender::gpu(Skipping::Never)];
        let mut field = Field::of(contenders, torus(width, height), Rule::from_masks(births, survivals));
        field.sow(soup(0.5, seed, field.rect()));
        field.run(1);
        field.run(13);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_rule_on_the_cpu(births: u16, survivals: u16, width in side(), height in side(), density in 0.0..=1.0, seed: u64) {
        let mut field = Field::of(vec![Contender::Cpu, Contender::BaselineCpu], torus(width, height), Rule::from_masks(births, survivals));
        field.sow(soup(density, seed, field.rect()));
        field.run(1);
        field.run(13);
    }
}
