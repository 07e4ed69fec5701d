//! Short ways to read and save.

use std::io::BufReader;

use proptest::test_runner::{Config, RngSeed};
use toruslife::{
    Simulation, Start,
    engine::{EngineKind, Gpu, Workload},
    format::{self, Document, Format},
    model::{Rule, Tile, Universe},
};

pub const GLIDER: &str = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// Reads the text whole and a byte at a time, and asserts that both give the same.
pub fn read(text: impl AsRef<[u8]>) -> Result<Document, String> {
    let read =
        |capacity| format::read(BufReader::with_capacity(capacity, text.as_ref())).map_err(|error| error.to_string());
    let summary = |read: Result<Document, String>| read.map(|document| (document.header, document.cells.measure()));
    assert_eq!(summary(read(1 << 16)), summary(read(1)));
    read(1 << 16)
}

pub fn cells(text: impl AsRef<[u8]>) -> Tile {
    let cells = read(&text).unwrap_or_else(|error| panic!("{}: {error}", text.as_ref().escape_ascii())).cells;
    cells.to_tile(cells.measure().bounds.unwrap())
}

#[track_caller]
pub fn assert_refused(cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let error = read(text).expect_err(text);
        assert!(error.contains(message), "{text:?}: {error}");
    }
}

pub fn simulation(universe: impl Into<Universe>, rule: Rule, start: Start) -> Simulation {
    let workload = Workload::new(universe, rule);
    let kind = workload.universe.torus().map(|_| EngineKind::Cpu);
    Simulation::new(workload.engine(kind, Gpu::open).unwrap(), rule, start).unwrap()
}

pub fn on_the_plane(text: impl AsRef<[u8]>) -> Simulation {
    let document = read(text).unwrap();
    simulation(Universe::Plane, document.header.rule, Start::Document(document))
}

pub fn saved_as(simulation: &mut Simulation, format: Format) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    simulation.save(&mut bytes, format).map(|()| bytes).map_err(|error| error.to_string())
}

pub fn saved(simulation: &mut Simulation) -> String {
    String::from_utf8(saved_as(simulation, Format::Rle).unwrap()).unwrap()
}
