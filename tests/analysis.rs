//! The questions, against known answers and against slow, plain ways to find them.

use std::collections::HashMap;

use proptest::{prelude::*, test_runner::RngSeed};
use toruslife::{
    Simulation, SimulationError, Start,
    analysis::{self, Census, CensusSettings, Identity, Settled, Soups, Verdict},
    catalog,
    engine::{EngineKind, Gpu, Workload},
    format::{self, Document},
    model::{Density, Pattern, Point, Rect, Rule, Soup, Torus, Universe},
};

fn torus(width: u64, height: u64) -> Torus {
    Torus::new(width, height).unwrap()
}

fn on(universe: impl Into<Universe>, kind: Option<EngineKind>, rule: Rule, start: impl Into<Start>) -> Simulation {
    Simulation::new(Workload::new(universe, rule).engine(kind, Gpu::open).unwrap(), rule, start).unwrap()
}

/// A built-in name, or RLE.
fn document(text: &str) -> Document {
    catalog::find(text).map_or_else(|| format::read(text.as_bytes()).unwrap(), catalog::Entry::document)
}

/// Patterns side by side, each moved by so much.
fn scene(parts: &[(&str, i64, i64)]) -> Document {
    let cells = |&(text, dx, dy): &(&str, i64, i64)| -> Vec<Point> {
        document(text).cells.into_pattern(u64::MAX).unwrap().moved(dx, dy).live_cells().collect()
    };
    toruslife::model::Cells::from(Pattern::from_points(parts.iter().flat_map(cells)).unwrap()).into()
}

fn plane(document: Document) -> Simulation {
    on(Universe::Plane, None, document.header.rule, document)
}

fn settle(simulation: &mut Simulation, most: u128) -> Option<(u128, u128)> {
    let settled = analysis::settle(simulation, most, |_| true).unwrap();
    assert_eq!(simulation.generation(), settled.map_or(most, |settled| settled.at));
    settled.map(|Settled { at, period }| (at, period))
}

fn identify(simulation: &mut Simulation, most: u128) -> String {
    match analysis::identify(simulation, most, |_| true).unwrap() {
        Identity::Periodic(found) => format!(
            "from {} period {} {} {:?} {}",
            found.from,
            found.period,
            found.speed().unwrap_or("still".into()),
            found.population,
            found.apgcode.unwrap_or("-".into())
        ),
        other => format!("{other:?}"),
    }
}

#[test]
fn patterns_are_identified() {
    for (text, expected) in [
        ("block", "from 0 period 1 still 4..=4 xs4_33"),
        ("2o$o!", "from 1 period 1 still 4..=4 xs4_33"),
        ("beacon", "from 0 period 2 still 6..=8 xp2_318c"),
        ("glider", "from 0 period 4 c/4 diagonal 5..=5 xq4_153"),
        ("lwss", "from 0 period 4 c/2 orthogonal 9..=12 xq4_6frc"),
        ("10o!", "from 2 period 15 still 12..=40 xp15_4r4z4r4"),
        ("2o45b2o$2o45b2o!", "from 0 period 1 still 8..=8 xs8_33yzy233"),
        ("diehard", "Dies(130)"),
        ("gosper-gun", "Unknown(300)"),
    ] {
        assert_eq!(identify(&mut plane(document(text)), 300), expected, "{text}");
    }
    assert!(identify(&mut plane(document("weekender")), 7).contains("2c/7 orthogonal"));
}

#[test]
fn a_repeat_is_of_the_cells_and_within_the_bound() {
    // Its population and its box are the same in every generation.
    let clocks = || plane(scene(&[("block", -20, -20), ("block", 20, 20), ("clock", 0, 0), ("glider", -9, 9)]));
    assert_eq!(identify(&mut clocks(), 20), "Unknown(20)");
    assert_eq!(identify(&mut plane(document("10o!")), 16), "Unknown(16)");
    assert!(identify(&mut plane(document("10o!")), 17).starts_with("from 2 period 15"));
    assert_eq!(identify(&mut plane(document("diehard")), 129), "Unknown(129)");
    // It has outgrown any cycle long before the bound.
    let Identity::Unknown(looked) = analysis::identify(&mut plane(document("max")), 1 << 40, |_| true).unwrap() else {
        panic!()
    };
    assert!((500..700).contains(&looked), "{looked}");
}

#[test]
fn a_large_pattern_is_identified_as_a_small_one_is() {
    let many = |name: &'static str| (0..300).map(move |index| (name, -100 - 10 * (index % 20), 10 * (index / 20)));
    let among_blocks = |parts: &[(&'static str, i64, i64)]| {
        plane(scene(&many("block").chain(parts.iter().copied()).collect::<Vec<_>>()))
    };
    let oscillators = [("twin-bees", 0, -60), ("tumbler", 60, -60)];
    for most in [322, 323, 500, 643, 1 << 40] {
        let found = identify(&mut among_blocks(&oscillators), most);
        assert!(found.starts_with("from 0 period 322 still"), "{most}: {found}");
    }
    assert_eq!(identify(&mut among_blocks(&oscillators), 321), "Unknown(321)");
    assert!(identify(&mut among_blocks(&[("diehard", 0, -60)]), 131).starts_with("from 130 period 1 "));
    assert_eq!(identify(&mut among_blocks(&[("glider", 0, 0)]), 100_000_000), "Unknown(100000000)");
    let fleet = identify(&mut plane(scene(&many("glider").collect::<Vec<_>>())), 10_000);
    assert!(fleet.starts_with("from 0 period 4 c/4 diagonal"), "{fleet}");
}

#[test]
fn a_torus_changes_only_what_fills_it() {
    let over_the_seam = scene(&[("glider", 32, 32)]);
    assert!(identify(&mut on(torus(64, 64), None, Rule::LIFE, over_the_seam), 10).ends_with("xq4_153"));
    let stripe = document("6o!");
    assert_eq!(identify(&mut on(torus(6, 2), None, Rule::LIFE, stripe), 10), "from 0 period 1 still 6..=6 -");
}

#[test]
fn ships_fly_under_b0_rules_too() {
    for (rule, cells, expected) in [
        ("B013568/S01", "bo4bo$b2ob3o$2o3bo$2bobo!", "from 0 period 168 (8,7)c/168 oblique"),
        ("AntiLife", "bo$2bo$3o!", "from 0 period 4 c/4 diagonal 5..=5 -"),
        ("AntiLife", "3o!", "from 0 period 2 still 3..=3 -"),
        ("B0/S", "o!", "from 0 period 2 still 1..=9 -"),
        ("AntiLife", "o!", "from 1 period 1 still 4096..=4096 -"),
    ] {
        let start = document(&format!("x = 0, y = 0, rule = {rule}\n{cells}"));
        let found = identify(&mut on(torus(64, 64), None, rule.parse().unwrap(), start), 300);
        assert!(found.starts_with(expected), "{rule} {cells}: {found}");
    }
}

#[test]
fn a_replicator_is_not_spelled_out_when_its_population_happens_to_recur() {
    let start = document("b2o3bo2bo2bo$o2bo2bobo3bo$o2bo2b2o4bo$o2bo2bobo3bo$o2bo2bo2bo$b2o3bo2bo2bo!");
    assert_eq!(settle(&mut on(Universe::Plane, None, "Replicator".parse().unwrap(), start), 100_000), None);
}

#[test]
fn methuselahs_settle_when_they_are_known_to() {
    for (name, expected) in [
        ("r-pentomino", (1103, 2)),
        ("acorn", (5206, 2)),
        ("diehard", (130, 1)),
        ("herschel", (128, 1)),
        ("queen-bee", (0, 30)),
    ] {
        assert_eq!(settle(&mut plane(document(name)), 6000), Some(expected), "{name}");
    }
    assert_eq!(settle(&mut plane(document("r-pentomino")), 1102), None);
    for name in ["gosper-gun", "puffer", "max"] {
        assert_eq!(settle(&mut plane(document(name)), 20_000), None, "{name}");
    }
}

#[test]
fn large_patterns_with_odd_periods_settle_too() {
    let blocks = (0..1300).map(|index| ("block", -100 - 4 * (index % 40), 4 * (index / 40)));
    let parts: Vec<_> = blocks
        .chain([("twin-bees", 0, -60), ("tumbler", 60, -60), ("worker-bee", 120, -60), ("glider", 0, 0)])
        .collect();
    assert_eq!(settle(&mut plane(scene(&parts)), 100), Some((0, 23 * 14 * 9)));
    // These are close enough to be one cluster, and too many for that.
    let flotilla: Vec<_> = (0..130).map(|index| ("glider", 4 * index, -4 * index)).collect();
    assert_eq!(settle(&mut plane(scene(&flotilla)), 100), Some((0, 1)));
}

#[test]
fn a_ship_escapes_only_when_nothing_is_in_its_way() {
    let doomed = || plane(scene(&[("glider", 0, 0), ("block", 1000, 1000)]));
    let (at, _) = settle(&mut doomed(), 10_000).unwrap();
    assert!((3980..4200).contains(&at), "{at}");
    assert_eq!(settle(&mut doomed(), 100), None);
    for (y, expected) in [(1020, Some((0, 1))), (1007, Some((0, 1))), (1005, None)] {
        assert_eq!(settle(&mut plane(scene(&[("glider", 0, 0), ("block", 1000, y)])), 100), expected, "{y}");
    }
}

#[test]
fn the_last_spark_of_a_passing_ship_counts() {
    // Each lane takes the ship past the oscillator's sparks, which some of them disturb without harm.
    let mut disturbed = 0;
    for (dx, dy) in (60..75).flat_map(|dx| (5..12).map(move |dy| (dx, dy))) {
        let parts = [("hwss", 0, 0), ("pentadecathlon", dx, -dy)];
        let mut runs = [&parts[..], &parts[..1], &parts[1..]].map(|parts| plane(scene(parts)));
        let mut last_difference = None;
        for generation in 0..300 {
            let [both, mut apart, oscillator] =
                runs.each_mut().map(|run| run.engine().read(Rect::new(-20, -40, 250, 80)).unwrap());
            apart.overlay(&oscillator);
            last_difference = if both == apart { last_difference } else { Some(generation) };
            runs.iter_mut().for_each(|run| run.run(1).unwrap());
        }
        if last_difference.is_none_or(|generation| generation < 200) {
            disturbed += usize::from(last_difference.is_some());
            let expected = last_difference.map_or(0, |generation| generation + 1);
            assert_eq!(settle(&mut plane(scene(&parts)), 2000), Some((expected, 15)), "({dx}, {dy})");
        }
        // The same holds where the bound comes before the meeting.
        let never_disturbed = last_difference.is_none().then_some((0, 15));
        assert_eq!(settle(&mut plane(scene(&parts)), 40), never_disturbed, "({dx}, {dy})");
    }
    assert!(disturbed > 0);
}

#[test]
fn a_glider_goes_round_a_torus_on_every_engine() {
    for kind in [EngineKind::Gpu, EngineKind::Cpu, EngineKind::Reference] {
        assert_eq!(
            settle(&mut on(torus(64, 64), Some(kind), Rule::LIFE, document("glider")), 256),
            Some((0, 256)),
            "{kind}"
        );
    }
}

#[test]
fn a_search_stops_when_asked() {
    let stopped = analysis::settle(&mut plane(document("acorn")), 10_000, |generations| generations < 100.0);
    assert!(matches!(stopped, Err(SimulationError::Stopped)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_torus_settles_at_its_first_repeat(width in 1..20_u64, height in 1..20_u64, seed: u64, rule in 0..5_usize, most in 0..400_u128) {
        let (torus, rule) = (torus(width, height), ["Life", "HighLife", "Replicator", "B0/S8", "Maze"][rule].parse().unwrap());
        let soup = Soup { density: Density::DEFAULT, seed, rect: torus.rect() };
        let (mut plain, mut seen) = (on(torus, Some(EngineKind::Reference), rule, soup), HashMap::new());
        let expected = (0..=2 * most).find_map(|generation| {
            let earlier = seen.insert(plain.engine().read(torus.rect()).unwrap(), generation);
            plain.run(1).unwrap();
            earlier.map(|at| (at, generation - at))
        });
        let kind = if seed % 8 == 0 { EngineKind::Gpu } else { EngineKind::Cpu };
        let found = settle(&mut on(torus, Some(kind), rule, soup), most);
        match expected {
            Some((at, period)) if at <= most && period <= most => prop_assert_eq!(found, expected),
            _ => prop_assert!(found.is_none_or(|(at, period)| at <= most && period > most), "{found:?}"),
        }
    }
}

fn census(size: Torus, seeds: std::ops::RangeInclusive<u64>, soups: Soups) -> Census {
    let settings = CensusSettings {
        rule: Rule::LIFE,
        torus: size,
        soup: size.rect(),
        density: Density::DEFAULT,
        generations: 20_000,
    };
    Census::take(settings, seeds, soups, |_| true).unwrap().0
}

#[test]
fn a_census_depends_on_its_seeds_alone() {
    let size = torus(131, 70);
    let whole = census(size, 5..=16, Soups::default());
    assert_eq!((whole.soups(), &whole.seeds[..]), (12, &[5..=16][..]));
    let mut parts = census(size, 14..=16, Soups { engine: Some(EngineKind::Gpu), threads: Some(1) });
    parts.merge(census(size, 5..=13, Soups { engine: Some(EngineKind::Cpu), threads: Some(3) })).unwrap();
    assert_eq!(parts, whole);
    assert_eq!(parts.merge(census(size, 16..=17, Soups::default())), Err(16));
}

#[test]
fn every_object_is_where_the_census_says() {
    let size = torus(100, 100);
    for (code, tally) in census(size, 1..=150, Soups::default()).objects {
        let sighting = tally.sightings[0];
        let mut soup =
            on(size, None, Rule::LIFE, Soup { density: Density::DEFAULT, seed: sighting.seed, rect: size.rect() });
        soup.run(sighting.generation).unwrap();
        let ash = soup.engine().read(size.rect()).unwrap();
        let is_alive =
            |Point { x, y }| ash.get(Universe::from(size).cell_at(Point { x: sighting.x + x, y: sighting.y + y }));

        let mut object = plane(format::apgcode::decode(&code).unwrap().unwrap());
        let is_there = (0..30).any(|_| {
            object.run(1).unwrap();
            let mut pattern = object.snapshot().unwrap().cells.into_pattern(u64::MAX).unwrap();
            (0..8).any(|turn| {
                use toruslife::model::Symmetry;
                pattern = if turn == 4 { Symmetry::FLIP_LEFT_RIGHT } else { Symmetry::CLOCKWISE }.pattern(&pattern);
                let corner = pattern.measure().bounds.unwrap().corner();
                pattern.clone().moved(-corner.x, -corner.y).live_cells().all(is_alive)
            })
        });
        assert!(is_there, "{code} at {sighting:?}");
    }
}

#[test]
fn a_soup_that_does_not_settle_is_counted_as_such() {
    let size = torus(40, 40);
    for rule in ["Seeds", "Maze"] {
        let settings = CensusSettings {
            rule: rule.parse().unwrap(),
            torus: size,
            soup: size.rect(),
            density: Density::DEFAULT,
            generations: 1000,
        };
        let (census, _) = Census::take(settings, 1..=3, Soups::default(), |_| true).unwrap();
        assert_eq!((census.soups(), census.unsettled, census.objects.len()), (3, vec![1, 2, 3], 0));
    }
}

#[test]
fn a_sweep_tells_rules_apart() {
    let size = torus(64, 64);
    let cases = [
        ("B/S", Verdict::Dies),
        ("B12345678/S012345678", Verdict::Fills),
        ("Life without Death", Verdict::Freezes),
        ("Life", Verdict::Oscillates),
        ("Seeds", Verdict::Chaotic),
        ("B0/S", Verdict::Oscillates),
    ];
    let runs =
        cases.map(|(rule, _)| (rule.parse().unwrap(), Soup { density: Density::DEFAULT, seed: 1, rect: size.rect() }));
    let endings: Vec<_> =
        analysis::sweep(size, &runs, 10_000, Soups::default(), |_| true).unwrap().into_iter().flatten().collect();
    assert_eq!(endings.iter().map(|ending| ending.verdict).collect::<Vec<_>>(), cases.map(|(_, verdict)| verdict));
    // Under Seeds, every live cell dies and about as many are born.
    assert!((endings[4].activity / endings[4].density - 2.0).abs() < 0.1 && endings[2].activity == 0.0);
}
