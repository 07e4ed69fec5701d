//! Each built-in pattern does what it is known for, on the GPU and on the CPU.

use std::sync::LazyLock;

use toruslife::{
    Simulation, Start,
    catalog::{self, Kind},
    engine::{EngineKind, Gpu, Workload},
    model::{Rect, Rule, Tile, Torus, Universe},
};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap_or_else(|error| panic!("{error}")));

fn simulations(name: &str, kind: Kind, side: u64) -> [Simulation; 2] {
    let entry = catalog::find(name).unwrap();
    assert_eq!(entry.kind, kind, "{name}");
    let workload = Workload::new(Torus::new(side, side).unwrap(), Rule::LIFE);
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
    while populations.len() <= 50 {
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

/// What the description of a pattern with no key says.
#[derive(Clone, Copy)]
enum Claim {
    Repeats { period: usize, moves: [i64; 2], cells: u128 },
    Grows { from: u128, period: u128, by: u128 },
    Reaches { from: u128, generation: u128, cells: u128 },
}
use Claim::{Grows, Reaches, Repeats};

const CLAIMS: &[(&str, Claim)] = &[
    ("ship", Repeats { period: 1, moves: [0, 0], cells: 6 }),
    ("pond", Repeats { period: 1, moves: [0, 0], cells: 8 }),
    ("long-boat", Repeats { period: 1, moves: [0, 0], cells: 7 }),
    ("barge", Repeats { period: 1, moves: [0, 0], cells: 6 }),
    ("mango", Repeats { period: 1, moves: [0, 0], cells: 8 }),
    ("snake", Repeats { period: 1, moves: [0, 0], cells: 6 }),
    ("eater", Repeats { period: 1, moves: [0, 0], cells: 7 }),
    ("clock", Repeats { period: 2, moves: [0, 0], cells: 6 }),
    ("caterer", Repeats { period: 3, moves: [0, 0], cells: 12 }),
    ("mazing", Repeats { period: 4, moves: [0, 0], cells: 12 }),
    ("pinwheel", Repeats { period: 4, moves: [0, 0], cells: 35 }),
    ("octagon", Repeats { period: 5, moves: [0, 0], cells: 16 }),
    ("fumarole", Repeats { period: 5, moves: [0, 0], cells: 18 }),
    ("unix", Repeats { period: 6, moves: [0, 0], cells: 16 }),
    ("burloaferimeter", Repeats { period: 7, moves: [0, 0], cells: 28 }),
    ("galaxy", Repeats { period: 8, moves: [0, 0], cells: 28 }),
    ("worker-bee", Repeats { period: 9, moves: [0, 0], cells: 34 }),
    ("tumbler", Repeats { period: 14, moves: [0, 0], cells: 16 }),
    ("queen-bee", Repeats { period: 30, moves: [0, 0], cells: 20 }),
    ("twin-bees", Repeats { period: 46, moves: [0, 0], cells: 28 }),
    ("dart", Repeats { period: 3, moves: [0, -1], cells: 34 }),
    ("turtle", Repeats { period: 3, moves: [-1, 0], cells: 44 }),
    ("canada-goose", Repeats { period: 4, moves: [-1, -1], cells: 36 }),
    ("spider", Repeats { period: 5, moves: [0, -1], cells: 58 }),
    ("loafer", Repeats { period: 7, moves: [-1, 0], cells: 20 }),
    ("weekender", Repeats { period: 7, moves: [0, -2], cells: 36 }),
    ("copperhead", Repeats { period: 10, moves: [0, -1], cells: 28 }),
    ("schick-engine", Repeats { period: 12, moves: [-6, 0], cells: 39 }),
    ("new-gun", Grows { from: 0, period: 46, by: 5 }),
    ("b-52-bomber", Grows { from: 0, period: 52, by: 5 }),
    ("simkin-gun", Grows { from: 0, period: 120, by: 5 }),
    ("puffer", Grows { from: 12, period: 128, by: 26 }),
    ("switch-engine", Grows { from: 0, period: 144, by: 16 }),
    ("infinite-growth", Grows { from: 564, period: 144, by: 16 }),
    ("max", Reaches { from: 187, generation: 400, cells: 43995 }),
    ("herschel", Reaches { from: 7, generation: 128, cells: 24 }),
    ("pi-heptomino", Reaches { from: 7, generation: 173, cells: 55 }),
    ("thunderbird", Reaches { from: 6, generation: 243, cells: 46 }),
    ("rabbits", Reaches { from: 9, generation: 17331, cells: 1744 }),
    ("lidka", Reaches { from: 13, generation: 29055, cells: 1625 }),
    ("replicator", Reaches { from: 12, generation: 12, cells: 24 }),
    ("bomber", Repeats { period: 48, moves: [-8, -8], cells: 20 }),
    ("moon", Repeats { period: 1, moves: [1, 0], cells: 4 }),
    ("move-puffer", Grows { from: 2, period: 170, by: 8 }),
];

#[test]
fn the_other_patterns_do_what_their_descriptions_say() {
    // The first 19 have keys, and the tests above.
    let entries = &catalog::ENTRIES[19..];
    assert_eq!(entries.len(), CLAIMS.len());
    for (entry, &(name, claim)) in entries.iter().zip(CLAIMS) {
        assert_eq!(entry.name, name);
        let (document, rule) = (entry.document(), entry.document().header.rule);
        let engine = Workload::new(Universe::Plane, rule).engine(None, Gpu::open).unwrap();
        let mut simulation = Simulation::new(engine, rule, Start::Document(document)).unwrap();
        let proven = match claim {
            Repeats { period, moves, cells } => {
                let (populations, moved) = cycle(simulation);
                assert_eq!((populations.len(), moved, populations[0]), (period, moves, cells), "{name}");
                vec![period as u128, moves[0].abs().max(moves[1].abs()) as u128, cells]
            }
            Grows { from, period, by } => {
                let first = population_after(&mut simulation, from);
                assert_eq!(population_after(&mut simulation, period), first + by, "{name}");
                assert_eq!(population_after(&mut simulation, 1000 * period), first + 1001 * by, "{name}");
                vec![period, by]
            }
            Reaches { from, generation, cells } => {
                assert_eq!(
                    [0, generation].map(|generations| population_after(&mut simulation, generations)),
                    [from, cells],
                    "{name}"
                );
                vec![from, generation, cells]
            }
        };
        let mut stated =
            entry.description.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).peekable();
        assert!(stated.peek().is_some() && stated.all(|number| proven.contains(&number)), "{name}");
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
        [("glidr", "glider"), ("gosper", "gosper-gun"), ("pulser", "pulsar"), ("pentomino", "r-pentomino")]
    {
        assert_eq!((catalog::find(typed), catalog::nearest(typed).name), (None, name));
    }
}

#[test]
fn a_pattern_is_centred_as_in_golly() {
    assert_eq!(catalog::find("gosper-gun").unwrap().document().cells.measure().bounds, Some(Rect::new(-18, -4, 36, 9)));
}
