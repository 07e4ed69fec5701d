//! `life identify`, `--until-settled`, `life census` and `life sweep`.

use std::fs;

use serde_json::{Value, json};

use crate::{anywhere, assert_refused, life, printed, reports};

fn object(arguments: &str) -> Value {
    serde_json::from_str(&printed(anywhere(&format!("{arguments} --json")))).unwrap()
}

fn fields<const N: usize>(object: &Value, names: [&str; N]) -> Value {
    names.map(|name| object.get(name).unwrap().clone()).into_iter().collect()
}

#[test]
fn identify_has_its_promised_fields() {
    let promised = ["kind", "period", "dx", "dy", "apgcode"];
    assert_eq!(fields(&object("identify glider"), promised), json!(["spaceship", 4, 1, 1, "xq4_153"]));
    assert_eq!(fields(&object("identify acorn --gens 50"), promised), json!(["unknown", null, null, null, null]));
}

#[test]
fn reports_lead_up_to_the_generation_that_settles() {
    let reports = reports(anywhere("run diehard --until-settled --every 100"));
    let seen: Vec<_> = reports.iter().map(|report| fields(report, ["generation", "settled_at", "period"])).collect();
    assert_eq!(seen, [json!([0, 130, 1]), json!([100, 130, 1]), json!([130, 130, 1])]);
    assert_eq!(
        fields(&object("run puffer --until-settled --gens 500"), ["generation", "settled_at"]),
        json!([500, null])
    );
}

#[test]
fn merged_parts_are_the_whole_census() {
    let folder = tempfile::tempdir().unwrap();
    let census = |arguments: &str| life(folder.path(), &format!("census {arguments}"));
    printed(census("--size 48 --density 0.35 --seed 10 --soups 7 -o a.json"));
    let second = printed(census("--size 48 --density 0.35 --seed 17 --soups 5 --json"));
    // As Windows PowerShell redirects it.
    let utf16: Vec<_> = "\u{feff}".encode_utf16().chain(second.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    fs::write(folder.path().join("b.json"), utf16).unwrap();
    let whole = printed(census("--size 48 --density 0.35 --seed 10 --soups 12 --json"));
    assert_eq!(printed(census("--merge b.json a.json --json")), whole);

    printed(census("--size 48 --seed 99 --soups 1 -o other.json"));
    fs::write(folder.path().join("cut.json"), &second[..200]).unwrap();
    fs::write(folder.path().join("formula.json"), second.replace("xs4_33", "=1+1")).unwrap();
    fs::write(folder.path().join("empty.json"), "").unwrap();
    for (file, cause) in [
        ("a", "seed 10 has been"),
        ("other", "--density 0.375"),
        ("cut", "no census"),
        ("formula", "no apgcode"),
        ("empty", "empty"),
    ] {
        assert_refused(&mut census(&format!("--merge a.json {file}.json")), cause);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_a_census_has_counted() {
    use std::{
        process::{Command, Stdio},
        thread::sleep,
        time::Duration,
    };

    // Each try waits longer, until one has got some soups done.
    let census = (0..8).find_map(|doublings| {
        let child = anywhere("census --size 32 --seed 0 --soups 1e12 --json")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        sleep(Duration::from_millis(200 << doublings));
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
        let output = child.wait_with_output().unwrap();
        let census = serde_json::from_slice::<Value>(&output.stdout).ok().filter(|census| census["total"] != 0)?;
        assert_eq!(output.status.code(), Some(130));
        Some(census)
    });
    assert!(census.unwrap()["soups"].as_u64().unwrap() > 0);
}

#[test]
fn a_sweep_has_a_row_for_each_rule_and_density() {
    let table =
        printed(anywhere("sweep --rules B3/S23..B36/S23,Life --densities 0..1:1 --size 20 --soups 3 --seed 1 --csv"));
    let starts: Vec<_> = table.lines().map(|row| row.split(',').take(3).collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        starts,
        ["rule density verdict", "B3/S23 0.0 dies", "B3/S23 1.0 dies", "B36/S23 0.0 dies", "B36/S23 1.0 dies"]
    );
}

#[test]
fn bad_questions_get_one_line() {
    for (arguments, cause) in [
        ("identify", "nothing to identify"),
        ("census --rule B0/S8", "no separate objects"),
        ("census --soups 0", "at least 1"),
        ("census --seed 18446744073709551615", "2^64"),
        ("census --engine hashlife", "cannot run on a torus"),
        ("census --size 8 --soup-size 9", "does not fit"),
        ("census -o no/such/folder.json", "cannot write"),
        ("sweep --rules B/S..B012345678/S012345678", "narrow it"),
        ("sweep --plot a.txt", ".svg or .png"),
    ] {
        assert_refused(&mut anywhere(arguments), cause);
    }
}

#[test]
fn completions_name_the_commands() {
    assert!(printed(anywhere("completions bash")).contains("--until-settled"));
}
