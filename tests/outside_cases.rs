//! Files and answers from other programs and people. They are not part of this repository, so
//! these tests run only when asked for, and expect the cases in `../shared/cases`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use toruslife::{
    Simulation, Start,
    analysis::{self, Identity},
    engine::{self, EngineKind, Gpu, Workload},
    format::{self, Document, Format},
    model::{Density, Soup, Torus, Universe},
};

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/cases")
}

/// The rows of a table, after its heading.
fn rows<const N: usize>(table: &str) -> Vec<[String; N]> {
    let text = fs::read_to_string(cases().join(table)).unwrap_or_else(|error| panic!("{table}: {error}"));
    let rows: Vec<_> = text
        .lines()
        .skip(1)
        .map(|line| line.split('\t').map(String::from).collect::<Vec<_>>().try_into().unwrap())
        .collect();
    assert!(!rows.is_empty());
    rows
}

fn lifewiki() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Command::new("tar")
            .arg("xzf")
            .arg(cases().join("lifewiki.tar.gz"))
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    folder
}

fn open(path: &Path) -> Document {
    format::read(&fs::read(path).unwrap()[..]).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn simulation(
    document: Document,
    universe: Universe,
    kind: EngineKind,
    gpu: impl FnOnce() -> engine::Result<Gpu>,
) -> Simulation {
    let rule = document.header.rule;
    let engine = Workload::new(universe, rule).engine(Some(kind), gpu).unwrap();
    Simulation::new(engine, rule, Start::Document(document)).unwrap()
}

#[test]
#[ignore = "needs ../shared/cases"]
fn soups_on_awkward_tori() {
    let gpu = Gpu::open().unwrap();
    for rows in rows::<3>("torus/expected.tsv").chunk_by(|a, b| a[0] == b[0]) {
        let document = open(&cases().join("torus").join(&rows[0][0]));
        for kind in [EngineKind::Gpu, EngineKind::Cpu, EngineKind::Reference] {
            let mut simulation =
                simulation(document.clone(), document.header.torus.unwrap().into(), kind, || Ok(gpu.clone()));
            for [file, generation, population] in rows {
                simulation.run(generation.parse::<u128>().unwrap() - simulation.generation()).unwrap();
                assert_eq!(
                    simulation.measure().unwrap().population.to_string(),
                    *population,
                    "{file} at {generation} on {kind}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared/cases"]
fn lifewiki_files_and_their_populations_60_generations_on() {
    let folder = lifewiki();
    for [file, expected @ ..] in rows::<6>("lifewiki.tsv") {
        let mut simulation =
            simulation(open(&folder.path().join(&file)), Universe::Plane, EngineKind::HashLife, Gpu::open);
        let first = simulation.measure().unwrap();
        let bounds = first.bounds.unwrap();
        simulation.run(60).unwrap();
        let later = simulation.measure().unwrap().population;
        let found =
            format!("{} {} {} {} {later}", simulation.rule(), first.population, bounds.width(), bounds.height());
        assert_eq!(found, expected.join(" "), "{file}");
    }
}

#[test]
#[ignore = "needs ../shared/cases and Debian's golly"]
fn long_runs_of_gollys_patterns() {
    for [file, generation, population, _, _] in rows("plane.tsv") {
        let document = open(&Path::new("/usr/share/golly/Patterns").join(&file));
        let mut simulation = simulation(document, Universe::Plane, EngineKind::HashLife, Gpu::open);
        simulation.run(generation.parse::<u128>().unwrap() - simulation.generation()).unwrap();
        assert_eq!(simulation.measure().unwrap().population.to_string(), population, "{file}");
    }
}

#[test]
#[ignore = "needs Debian's golly"]
fn golly_carries_on_a_run_that_we_saved() {
    let folder = tempfile::tempdir().unwrap();
    let torus = Torus::new(61, 40).unwrap();
    let (rle, macrocell) = ((Format::Rle, "run.rle", "QuickLife"), (Format::Macrocell, "run.mc", "HashLife"));
    let runs = [
        (Universe::Plane, "HighLife", &[rle, macrocell][..]),
        (torus.into(), "Life", &[rle, macrocell]),
        // Golly's HashLife has no rules whose background blinks.
        (torus.into(), "B0123/S01234", &[rle]),
    ];
    for (universe, rule, formats) in runs {
        for &(format, name, algorithm) in formats {
            let (rule, path) = (rule.parse().unwrap(), folder.path().join(name));
            let start = Start::Soup(Soup { density: Density::DEFAULT, seed: 1, rect: torus.rect() });
            let mut simulation =
                Simulation::new(Workload::new(universe, rule).engine(None, Gpu::open).unwrap(), rule, start).unwrap();
            simulation.run(1).unwrap();
            simulation.save(fs::File::create(&path).unwrap(), format).unwrap();
            simulation.run(5).unwrap();

            let golly =
                Command::new("bgolly").args(["-a", algorithm, "-m", "6", "-i", "1"]).arg(&path).output().unwrap();
            let report = String::from_utf8(golly.stdout).unwrap().replace(',', "");
            let expected = format!("6: {}", simulation.measure().unwrap().population);
            assert_eq!(report.lines().last(), Some(&*expected), "{name} of {rule} on {universe}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/cases"]
fn lifewiki_objects_and_their_apgcodes() {
    let folder = lifewiki();
    for [file, expected @ ..] in rows::<5>("identify.tsv") {
        let mut simulation =
            simulation(open(&folder.path().join(&file)), Universe::Plane, EngineKind::HashLife, Gpu::open);
        let Identity::Periodic(found) = analysis::identify(&mut simulation, 1000, |_| true).unwrap() else {
            panic!("{file}")
        };
        let [x, y] = [found.displacement.x, found.displacement.y].map(i64::abs);
        assert_eq!(
            format!("{} {} {} {}", found.period, x.max(y), x.min(y), found.apgcode.unwrap()),
            expected.join(" "),
            "{file}"
        );

        simulation.reset().unwrap();
        let settled = analysis::settle(&mut simulation, 1000, |_| true).unwrap().unwrap_or_else(|| panic!("{file}"));
        assert_eq!((settled.at, settled.period), (found.from, if x + y > 0 { 1 } else { found.period }), "{file}");
    }
}

#[test]
#[ignore = "needs ../shared/cases"]
fn files_as_people_bring_them() {
    for [file, rule, expected] in rows::<3>("inputs/expected.tsv") {
        let found = toruslife::load(cases().join("inputs").join(&file)).map_or("refused".into(), |document| {
            assert_eq!(document.header.rule.to_string(), rule, "{file}");
            match analysis::identify(&mut Simulation::of(document).unwrap(), 10, |_| true).unwrap() {
                Identity::Periodic(periodic) if periodic.from == 0 => periodic.apgcode.unwrap(),
                other => format!("{other:?}"),
            }
        });
        assert!(expected.split(" or ").any(|allowed| allowed == found), "{file}: {found}");
    }
}
