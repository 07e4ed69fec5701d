//! `life check`, and a device that accepts all work and does none.

use std::process::Command;

use serde_json::Value;

use super::{anywhere, assert_refused, printed, text};

fn on_an_idle_device(arguments: &str) -> Command {
    let mut command = anywhere(arguments);
    command.env("WGPU_BACKEND", "noop").env("WGPU_NOOP_BACKEND", "1");
    command
}

fn rows(json: &str) -> Vec<Value> {
    json.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_check_passes_every_engine_and_names_the_kernel() {
    let rows = rows(&printed(anywhere("check --size 256 --json")));
    let [gpu, .., cpu, hashlife] = &rows[..] else { panic!("{rows:?}") };
    assert_eq!([&gpu["engine"], &cpu["engine"], &hashlife["engine"]], ["gpu", "cpu", "hashlife"]);
    assert!(rows.iter().all(|row| row["passed"] == true && row["cases"].as_u64() > Some(0)), "{rows:?}");
    assert!(gpu["kernel"].as_str().unwrap().contains("lanes") && gpu["backend"].is_string());
    assert!([gpu, cpu].iter().all(|row| row["universe"] == "256x256" && row["rate"].as_f64() > Some(0.0)));
}

#[test]
fn the_check_fails_an_idle_device_and_goes_on_to_the_cpu() {
    let output = on_an_idle_device("check --size 64").output().unwrap();
    let report = text(&output.stdout);
    assert_eq!(output.status.code(), Some(1));
    assert!(report.matches("FAILED").count() == 1 && report.matches("passed").count() == 2, "{report}");
}

#[test]
fn a_run_on_an_idle_device_prints_no_population() {
    assert_refused(&mut on_an_idle_device("run --soup 0.3 --size 512 --gens 30 --engine gpu"), "did not do");
}
