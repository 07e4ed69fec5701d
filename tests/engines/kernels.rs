//! Every variant of the step shader, and the search among them.

use std::time::Duration;

use toruslife::{
    engine::{
        CellSource, Change, CpuEngine, Engine, GpuEngine, Until,
        gpu::{Circuit, Kernel, Method, Options, Skipping},
    },
    model::{Rule, Torus},
};

use crate::support::{CRAMPED_GPU, Contender, Field, GPU, run, soup, torus, untuned};

fn kernel(method: Method, circuit: Circuit, generations: u32, lanes: u32, unrolling: u32) -> Kernel {
    Kernel { method, circuit, generations, lanes, unrolling, strip_rows: None }
}

fn assert_exact(kernels: impl IntoIterator<Item = Kernel>, skipping: Skipping, tori: &[Torus], rule: Rule) {
    for kernel in kernels {
        let (generations, options) = (kernel.generations, Options { kernel: Some(kernel), skipping, ..untuned() });
        for &torus in tori {
            let mut field = Field::of(vec![Contender::Gpu(options.clone())], torus, rule);
            field.sow(soup(0.4, 2, field.rect()));
            field.run(5 * u128::from(generations));
        }
    }
}

fn vendor_defaults() -> [Kernel; 3] {
    let card = wgpu::AdapterInfo::new(wgpu::DeviceType::DiscreteGpu, wgpu::Backend::Vulkan);
    [0x10de, 0x1002, 0x106b].map(|vendor| Kernel::default_for(&wgpu::AdapterInfo { vendor, ..card.clone() }))
}

#[test]
fn every_vendors_default_is_exact() {
    for skipping in [Skipping::Never, Skipping::Always] {
        assert_exact(vendor_defaults(), skipping, &[torus(371, 103), torus(1280, 33), torus(5, 3)], Rule::LIFE);
    }
    assert_exact(vendor_defaults(), Skipping::Never, &[torus(371, 103)], "B0135/S02478".parse().unwrap());
}

#[test]
fn every_switch_keeps_the_result() {
    let kernels = [
        kernel(Method::RowsFirst, Circuit::Selection, 8, 64, 1),
        kernel(Method::RowsFirst, Circuit::TwoInput, 1, 128, 3),
        kernel(Method::ColumnsFirst, Circuit::Majority, 12, 32, 1),
        kernel(Method::ColumnsFirst, Circuit::Searched, 7, 4, 2),
        Kernel { strip_rows: Some(30), ..kernel(Method::ColumnsFirst, Circuit::TwoInput, 3, 256, 3) },
    ];
    for skipping in [Skipping::Never, Skipping::Always] {
        assert_exact(kernels.clone(), skipping, &[torus(371, 103), torus(256, 101)], Rule::LIFE);
    }
    let tall_tiles = Options { tile_rows: 34, skipping: Skipping::Always, ..untuned() };
    let mut field = Field::of(vec![Contender::Gpu(tall_tiles)], torus(371, 103), Rule::LIFE);
    field.sow(soup(0.4, 2, field.rect()));
    field.run(168);
}

#[test]
fn blocks_are_exact_on_any_torus() {
    let blocks = [(32, 128), (64, 128), (48, 256), (3, 4)]
        .map(|(generations, lanes)| kernel(Method::Block, Circuit::Majority, generations, lanes, 1));
    let tori = [torus(128, 1), torus(256, 421), torus(37, 50), torus(1100, 200)];
    assert_exact(blocks.clone(), Skipping::Never, &tori, Rule::LIFE);
    // Under this rule, a wrong cell at the block's edge would travel a cell a generation.
    assert_exact([blocks[1].clone()], Skipping::Never, &tori, "Replicator".parse().unwrap());
}

#[test]
fn tuning_changes_no_cell_and_is_remembered() {
    let cache = tempfile::tempdir().unwrap();
    // The second has slabs, whose halos limit the length of a pass.
    for (gpu, torus) in [(&*GPU, torus(1100, 300)), (&*CRAMPED_GPU, torus(2048, 200))] {
        let options = Options {
            tuning_share: f64::INFINITY,
            cache_folder: Some(cache.path().join(torus.to_string())),
            skipping: Skipping::Never,
            ..Options::default()
        };
        let mut engine = GpuEngine::with_options(gpu, torus, Rule::LIFE, options.clone()).unwrap();
        let mut cpu = CpuEngine::new(torus, Rule::LIFE).unwrap();
        assert!(engine.is_tuning());
        for seed in 0.. {
            for engine in [&mut engine as &mut dyn Engine, &mut cpu] {
                engine.apply(&Change::Sow(soup(0.4, seed, torus.rect()))).unwrap();
                run(engine, 480);
                engine.wait(Until::Finished).unwrap();
            }
            assert!(engine.read(torus.rect()).unwrap() == cpu.read(torus.rect()).unwrap(), "{}", engine.kernel());
            if !engine.is_tuning() {
                break;
            }
        }
        let later = GpuEngine::with_options(gpu, torus, Rule::LIFE, options).unwrap();
        assert_eq!((later.kernel(), later.is_tuning()), (engine.kernel(), false));
    }
}

#[test]
fn a_pass_in_many_parts_is_exact() {
    for skipping in [Skipping::Never, Skipping::Always] {
        let mut field =
            Field::of(vec![Contender::gpu(skipping), Contender::CrampedGpu(skipping)], torus(700, 300), Rule::LIFE);
        field.sow(soup(0.4, 3, field.rect()));
        field.each(|engine| {
            let mut left = 13;
            while left > 0 {
                engine.wait(Until::Ready).unwrap();
                left -= engine.advance(left, Duration::ZERO).unwrap().generations();
            }
        });
        field.run(6);
    }
}
