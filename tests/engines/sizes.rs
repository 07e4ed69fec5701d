//! The smallest, the longest and the impossible.

use toruslife::{
    engine::{Change, CpuEngine, EngineError, GpuEngine, ReferenceEngine, gpu::Skipping},
    model::{Measurement, Rule, Torus},
};

use crate::support::{CRAMPED_GPU, Contender, Field, GPU, soup, torus};

fn assert_soup(contenders: Vec<Contender>, torus: Torus, generations: u128) {
    let mut field = Field::of(contenders, torus, Rule::LIFE);
    field.sow(soup(0.45, torus.area(), field.rect()));
    field.run(1);
    field.run(generations);
}

#[test]
fn every_torus_up_to_7x7() {
    for width in 1..=7 {
        for height in 1..=7 {
            assert_soup(Contender::roomy(), torus(width, height), 13);
        }
    }
}

#[test]
fn every_width_of_margin() {
    for width in (1..=140).chain(1050..=1060) {
        assert_soup(vec![Contender::gpu(Skipping::Auto), Contender::Cpu], torus(width, 19), 72);
    }
}

#[test]
fn taller_and_wider_than_a_texture() {
    let side = u64::from(GPU.device().limits().max_texture_dimension_2d);
    assert_soup(Contender::roomy(), torus(37, 2 * side + 5), 12);
    assert_soup(Contender::roomy(), torus(128 * side + 131, 3), 6);
}

#[test]
fn split_every_way_at_once() {
    for (width, height) in [(2500, 331), (100, 3001), (2048, 200)] {
        assert_soup([Skipping::Always, Skipping::Never].map(Contender::CrampedGpu).into(), torus(width, height), 30);
    }
}

#[test]
fn counts_pass_32_bits() {
    let torus = torus(65536, 65537);
    for contender in [Contender::gpu(Skipping::Auto), Contender::Cpu] {
        let mut engine = contender.engine(torus, Rule::LIFE);
        engine.apply(&Change::Sow(soup(1.0, 0, torus.rect()))).unwrap();
        let full = Measurement { population: (1 << 32) + (1 << 16), bounds: Some(torus.rect()) };
        assert_eq!(engine.measure().unwrap().wait().unwrap(), full, "{contender:?}");
    }
}

#[test]
fn what_does_not_fit_is_refused_with_what_it_needs() {
    let huge = torus(1 << 23, 1 << 23);
    let refusals = [
        GpuEngine::new(&GPU, huge, Rule::LIFE).err(),
        CpuEngine::new(huge, Rule::LIFE).err(),
        ReferenceEngine::new(huge, Rule::LIFE).err(),
    ];
    for refusal in refusals {
        let message = refusal.unwrap().to_string();
        assert!(message.contains("8388608x8388608") && message.contains("TiB"), "{message}");
    }
    assert!(matches!(GpuEngine::new(&CRAMPED_GPU, torus(1 << 20, 100), Rule::LIFE), Err(EngineError::TooWide(_))));
}
