//! Each built-in pattern does what it is known for, on the GPU and on the CPU.

use std::sync::LazyLock;

use toruslife::{
    catalog::{self, Kind},
    engine::{EngineKind, Gpu, Workload},
    model::{Rect, Rule, Tile, Torus},
    simulation::{Simulation, Start},
};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap_or_else(|error| panic!("{error}")));

fn simulations(name: &str, kind: Kind, side: u64) -> [Simulation; 2] {
    let entry = catalog::find(name).unwrap();
    assert_eq!(entry.kind, kind, "{name}");
    let workload =
        Workload { torus: Torus::new(side, side).unwrap(), rule: Rule::LIFE, extent: None, generations: None };
    [EngineKind::Gpu, EngineKind::Cpu].map(|kind| {
        let engine = workload.engine(Some(kind), || Ok(GPU.clone())).unwrap();
        Simulation::new(engine, Rule::LIFE, Start::Document(entry.document())).unwrap()
    })
}

fn population_after(simulation: &mut Simulation, generations: u128) -> u128 {
    simulation.run(generations).unwrap();
    simulation.measure().unwrap().population
}

fn live_cells(simulation: &mut Simulation) -> Tile {
    let bounds = simulation.measure().unwrap().bounds.unwrap();
    simulation.engine().read(bounds).unwrap()
}

/// The population of each phase until the first shape returns, and how far it has moved by then.
fn cycle(mut simulation: Simulation) -> (Vec<u128>, [i64; 2]) {
    let first = live_cells(&mut simulation);
    let mut populations = vec![first.measure().population];
    while populations.len() <= 20 {
        simulation.run(1).unwrap();
        let cells = live_cells(&mut simulation);
        let moved = cells.rect().relative_to(first.rect());
        if cells == first.clone().moved(moved.left, moved.top) {
            return (populations, [moved.left, moved.top]);
        }
        populations.push(cells.measure().population);
    }
    panic!("it does not repeat: {first:?}");
}

#[test]
fn still_lifes_and_short_oscillators_have_their_populations() {
    let patterns: [(_, _, &[u128]); _] = [
        ("block", Kind::StillLife, &[4]),
        ("beehive", Kind::StillLife, &[6]),
        ("loaf", Kind::StillLife, &[7]),
        ("boat", Kind::StillLife, &[5]),
        ("tub", Kind::StillLife, &[4]),
        ("blinker", Kind::Oscillator, &[3, 3]),
        ("toad", Kind::Oscillator, &[6, 6]),
        ("beacon", Kind::Oscillator, &[6, 8]),
        ("pulsar", Kind::Oscillator, &[48, 56, 72]),
    ];
    for (name, kind, populations) in patterns {
        for simulation in simulations(name, kind, 64) {
            assert_eq!(cycle(simulation), (populations.to_vec(), [0, 0]), "{name}");
        }
    }
}

#[test]
fn long_oscillators_and_spaceships_have_their_periods_and_speeds() {
    for (name, kind, period, smallest, displacement) in [
        ("pentadecathlon", Kind::Oscillator, 15, 12, [0, 0]),
        ("figure-eight", Kind::Oscillator, 8, 12, [0, 0]),
        ("glider", Kind::Spaceship, 4, 5, [1, 1]),
        ("lwss", Kind::Spaceship, 4, 9, [2, 0]),
        ("mwss", Kind::Spaceship, 4, 11, [2, 0]),
        ("hwss", Kind::Spaceship, 4, 13, [2, 0]),
    ] {
        for simulation in simulations(name, kind, 64) {
            let (populations, moved) = cycle(simulation);
            assert_eq!(
                (populations.len(), populations.iter().min(), moved),
                (period, Some(&smallest), displacement),
                "{name}"
            );
        }
    }
}

#[test]
fn the_gun_adds_a_glider_every_30_generations() {
    for mut simulation in simulations("gosper-gun", Kind::Gun, 200) {
        let gun = live_cells(&mut simulation);
        for gliders in 1..=8 {
            assert_eq!(population_after(&mut simulation, 30), 36 + 5 * gliders);
            assert_eq!(simulation.engine().read(gun.rect()).unwrap(), gun);
        }
    }
}

#[test]
fn diehard_is_gone_at_130() {
    for mut simulation in simulations("diehard", Kind::Methuselah, 100) {
        assert_ne!(population_after(&mut simulation, 129), 0);
        assert_eq!(population_after(&mut simulation, 1), 0);
    }
}

#[test]
fn methuselahs_reach_their_known_populations() {
    for (name, side, first, generations, last) in [("r-pentomino", 700, 5, 1103, 116), ("acorn", 2700, 7, 5206, 633)] {
        for mut simulation in simulations(name, Kind::Methuselah, side) {
            assert_eq!(population_after(&mut simulation, 0), first);
            assert_eq!(population_after(&mut simulation, generations), last);
        }
    }
}

#[test]
fn names_forgive_case_spaces_and_hyphens() {
    for (typed, name) in
        [("Figure Eight", "figure-eight"), ("RPentomino", "r-pentomino"), ("gosper glider gun", "gosper-gun")]
    {
        assert_eq!(catalog::find(typed).unwrap().name, name);
    }
    for (typed, name) in
        [("glidr", "glider"), ("gun", "gosper-gun"), ("pulser", "pulsar"), ("pentomino", "r-pentomino")]
    {
        assert_eq!((catalog::find(typed), catalog::nearest(typed).name), (None, name));
    }
}

#[test]
fn a_pattern_is_centred_as_in_golly() {
    assert_eq!(
        catalog::find("gosper-gun").unwrap().document().pattern.measure().bounds,
        Some(Rect::new(-18, -4, 36, 9))
    );
}
