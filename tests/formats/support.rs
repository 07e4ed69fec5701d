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

pub const TEXT_GLIDERS: [&str; 11] = [
    "!Name: Glider\n!\n.O\n..O\nOOO\n",
    ".*.\n..*\n***",
    "#Life 1.05\n#D Name: Glider\n#N\n#P -1 1\n***\n#P 0 -1\n*\n\n.*\n",
    "#Life 1.06\n1 1\n0 -1\n-1 1\n1 0\n0 1\n0 1\n",
    "[M2]\n#R B3/S23\n$$$$$$$\n$$$$$$*$.*$\n.......*$\n**$\n4 1 2 3 4\n",
    GLIDER,
    "bo$2bo$3o!",
    "0,1,0\n0,0,1\n1,1,1\n",
    "0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    ".#\n..#\n###\n",
    "! Glider\n.O\n2.O\n3O\n",
];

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

/// Asserts that each has the cells of [`GLIDER`], wherever it puts them.
#[track_caller]
pub fn assert_gliders(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    for text in texts {
        let found = cells(&text);
        let corner = found.rect().corner();
        assert_eq!(found.moved(-1 - corner.x, -1 - corner.y), cells(GLIDER), "{}", text.as_ref().escape_ascii());
    }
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
