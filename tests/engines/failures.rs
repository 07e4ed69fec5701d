//! Devices and kernels that do not do as they are told.

use std::time::Duration;

use toruslife::{
    Simulation, SimulationError,
    check::{self, CheckError},
    engine::{
        Advance, CellSource, Change, Engine, EngineError, EngineKind, Gpu, GpuEngine, Until, Workload,
        gpu::{Circuit, Kernel, Options, Skipping},
    },
    model::{Rule, Viewport},
};

use crate::support::{GPU, soup, torus, untuned};

/// A card on which every submission succeeds, and no shader runs.
fn idle_card() -> Gpu {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::NOOP;
    descriptor.backend_options.noop = wgpu::NoopBackendOptions {
        device_type: Some(wgpu::DeviceType::DiscreteGpu),
        limits: Some(wgpu::Limits::default()),
        ..wgpu::NoopBackendOptions::enabled()
    };
    pollster::block_on(Gpu::request(&wgpu::Instance::new(descriptor), None, |limits| limits)).unwrap()
}

fn simulation(named: Option<EngineKind>, gpu: Gpu) -> Simulation {
    let torus = torus(1000, 700);
    let engine = Workload::new(torus, Rule::LIFE).engine(named, || Ok(gpu)).unwrap();
    Simulation::new(engine, Rule::LIFE, soup(0.3, 1, torus.rect())).unwrap()
}

#[test]
fn a_device_that_does_nothing_gives_no_answer() {
    let mut life = simulation(Some(EngineKind::Gpu), idle_card());
    let viewport = Viewport::whole(torus(1000, 700), 3);
    let outcomes = [
        life.measure().map(drop),
        life.snapshot().map(drop),
        life.run(3000),
        life.engine().digest().unwrap().wait().map(drop).map_err(Into::into),
        life.engine().view(viewport).unwrap().into_populations().unwrap().wait().map(drop).map_err(Into::into),
    ];
    for outcome in outcomes {
        assert!(matches!(outcome, Err(SimulationError::Engine(EngineError::WorkNotDone { .. }))), "{outcome:?}");
    }
    let checked = check::gpu(idle_card().adapter(), torus(64, 64), Duration::ZERO);
    assert!(matches!(checked, Err(CheckError::Engine(EngineError::WorkNotDone { .. }))), "{checked:?}");
}

#[test]
fn auto_leaves_a_device_that_does_nothing() {
    let [auto, cpu] = [None, Some(EngineKind::Cpu)].map(|named| {
        let mut life = simulation(named, idle_card());
        life.run(100).unwrap();
        (life.measure().unwrap(), life.description().kind)
    });
    assert!(auto == cpu && cpu.0.population > 0);
}

#[test]
fn a_wrong_kernel_never_steps_a_cell() {
    // Life, but for the cells that are born of three neighbours in one line.
    let circuit = include_str!("../../shaders/circuits/majority.wgsl")
        .replace("return three_or_four", "return ~(outer.ones & outer.twos & ~alive) & three_or_four");
    let kernel = Kernel { circuit: Circuit::Custom(circuit.into()), ..Kernel::default_for(GPU.info()) };
    for skipping in [Skipping::Never, Skipping::Always] {
        let (torus, options) = (torus(64, 64), Options { kernel: Some(kernel.clone()), skipping, ..untuned() });
        let mut engine = GpuEngine::with_options(&GPU, torus, Rule::LIFE, options).unwrap();
        let start = soup(0.4, 1, torus.rect());
        engine.apply(&Change::Sow(start)).unwrap();
        let error = loop {
            match engine.advance(6, Duration::MAX) {
                Ok(advance) => assert_eq!(advance, Advance::DeviceBusy),
                Err(error) => break error,
            }
        };
        assert!(matches!(error, EngineError::WrongCells { .. }), "{error}");
        assert_eq!(engine.read(torus.rect()).unwrap(), start.tile(torus.rect()));
    }
}

#[test]
fn a_kernel_that_does_not_compile_leaves_the_device_usable() {
    let kernel = Kernel { circuit: Circuit::Custom("nonsense".into()), ..Kernel::default_for(GPU.info()) };
    let options = Options { kernel: Some(kernel), ..untuned() };
    let mut engine = GpuEngine::with_options(&GPU, torus(64, 64), Rule::LIFE, options).unwrap();
    assert!(matches!(engine.wait(Until::Prepared(6)), Err(EngineError::Device(_))));
    engine.wait(Until::Finished).unwrap();
}
