//! Files that a release has saved, which every later version must open. `expected.tsv` has that
//! release's report on each, seven generations on.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::Value;

use super::{life, printed, reports};

fn folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released"))
}

fn lines_of(name: &str) -> Vec<String> {
    fs::read_to_string(folder().join(name)).unwrap().lines().map(String::from).collect()
}

#[test]
fn every_pattern_file_carries_on_as_it_did() {
    let lines = lines_of("expected.tsv");
    for line in &lines[1..] {
        let mut expected: BTreeMap<_, _> = lines[0].split('\t').zip(line.split('\t')).collect();
        let file = expected.remove("file").unwrap();
        let report = reports(life(folder(), &format!("run {file} --gens 7"))).remove(0);
        for (field, value) in expected {
            assert_eq!(report[field].to_string().trim_matches('"'), value, "the {field} of {file}");
        }
    }
    // All but the table itself and the census.
    assert_eq!(lines.len() - 1, fs::read_dir(folder()).unwrap().count() - 2);
}

#[test]
fn a_census_merges_whole_and_its_seeds_still_give_it() {
    let saved: Value = serde_json::from_str(&lines_of("census.json").concat()).unwrap();
    let census = |arguments: &str| serde_json::from_str::<Value>(&printed(life(folder(), arguments))).unwrap();
    assert_eq!(census("census --merge census.json --json"), saved);

    let (size, seed, soups) = (saved["universe"].as_str().unwrap(), &saved["seeds"][0][0], &saved["soups"]);
    assert_eq!(census(&format!("census --size {size} --seed {seed} --soups {soups} --json")), saved);
}
