//! Files and answers from other programs and people. They are not part of this repository, so
//! these tests run only when asked for, and expect the cases in `../shared/cases`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use toruslife::{
    engine::{EngineKind, Gpu, Workload},
    format::{Document, rle},
    model::Torus,
    simulation::{Simulation, Start},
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

fn open(path: &Path) -> Document {
    rle::read(&fs::read(path).unwrap()[..]).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn simulation(document: Document, torus: Torus, kind: EngineKind, gpu: &Gpu) -> Simulation {
    let rule = document.header.rule;
    let engine =
        Workload { torus, rule, extent: None, generations: None }.engine(Some(kind), || Ok(gpu.clone())).unwrap();
    Simulation::new(engine, rule, Start::Document(document)).unwrap()
}

#[test]
#[ignore = "needs ../shared/cases"]
fn soups_on_awkward_tori() {
    let gpu = Gpu::open().unwrap();
    for rows in rows::<3>("torus/expected.tsv").chunk_by(|a, b| a[0] == b[0]) {
        let document = open(&cases().join("torus").join(&rows[0][0]));
        for kind in [EngineKind::Gpu, EngineKind::Cpu, EngineKind::Reference] {
            let mut simulation = simulation(document.clone(), document.header.torus.unwrap(), kind, &gpu);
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
fn lifewiki_rle_files() {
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
    for [file, rule, population, width, height, _] in
        rows("lifewiki.tsv").into_iter().filter(|row| row[0].ends_with(".rle"))
    {
        let document = open(&folder.path().join(&file));
        let measurement = document.pattern.measure();
        let bounds = measurement.bounds.unwrap();
        let found = [
            document.header.rule.to_string(),
            measurement.population.to_string(),
            bounds.width().to_string(),
            bounds.height().to_string(),
        ];
        assert_eq!(found, [rule, population, width, height], "{file}");
    }
}
