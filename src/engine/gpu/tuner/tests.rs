//! The search, on made-up timings.

use std::fs;

use super::*;
use crate::engine::gpu::{
    kernel::{Circuit, Method},
    testing::{adapter, any_kernel},
};

/// A device that likes passes of 12, 64 lanes and the selection circuit. In generations a second.
fn rate(kernel: &Kernel) -> f64 {
    let liked = [kernel.generations == 12, kernel.lanes == 64, kernel.circuit == Circuit::Selection];
    let disliked = kernel.method == Method::Block;
    1e4 * 1.1_f64.powi(liked.into_iter().filter(|&liked| liked).count() as i32) / if disliked { 3.0 } else { 1.0 }
}

fn conditions() -> Conditions {
    Conditions { adapter: adapter(0x10de), size_class: 12, is_life: true }
}

fn tuner(conditions: &Conditions, cache: Option<&Path>) -> Tuner {
    let default = Kernel { strip_rows: Some(16), ..any_kernel() };
    Tuner::new(Candidates::new(default, conditions.size_class, u32::MAX), conditions, cache, 0.05)
}

/// Runs for so long as an engine would, and returns the time that went on challengers.
fn run(tuner: &mut Tuner, length: Duration) -> Duration {
    let mut on_challengers = Duration::ZERO;
    for _ in 0..length.div_duration_f64(TRIAL) as u32 {
        tuner.add_running_time(TRIAL);
        if let Some(kernel) = tuner.next_trial().filter(|_| tuner.can_afford(TRIAL)).cloned() {
            if kernel != *tuner.best() {
                on_challengers += TRIAL;
            }
            // In two submissions, of which the first finishes no pass.
            tuner.observe(0, TRIAL / 2);
            tuner.observe((1e6 * rate(&kernel)) as u128, TRIAL / 2);
        }
    }
    on_challengers
}

fn is_the_fastest(kernel: &Kernel) -> bool {
    (kernel.generations, kernel.lanes, &kernel.circuit) == (12, 64, &Circuit::Selection)
}

#[test]
fn the_fastest_kernel_is_found_in_a_twentieth_of_the_time() {
    for length in [30, 100, 700, 3000].map(Duration::from_millis) {
        let mut tuner = tuner(&conditions(), None);
        assert!(run(&mut tuner, length) <= length / 20, "{length:?}");
        assert_eq!(tuner.challenger().is_none() && is_the_fastest(tuner.best()), length.as_secs() == 3);
    }
}

#[test]
fn short_runs_carry_the_search_on_from_one_another() {
    let cache = tempfile::tempdir().unwrap();
    for _ in 0..20 {
        run(&mut tuner(&conditions(), Some(cache.path())), Duration::from_millis(150));
    }
    let tuner = tuner(&conditions(), Some(cache.path()));
    assert!(tuner.challenger().is_none() && is_the_fastest(tuner.best()));
}

#[test]
fn a_result_holds_only_under_its_own_conditions() {
    let cache = tempfile::tempdir().unwrap();
    run(&mut tuner(&conditions(), Some(cache.path())), Duration::from_secs(3));
    let new_driver = wgpu::AdapterInfo { driver_info: "2".into(), ..adapter(0x10de) };
    for other in [
        Conditions { adapter: new_driver, ..conditions() },
        Conditions { adapter: adapter(0x1002), ..conditions() },
        Conditions { size_class: 11, ..conditions() },
        Conditions { is_life: false, ..conditions() },
    ] {
        let tuner = tuner(&other, Some(cache.path()));
        assert!(tuner.challenger().is_some() && tuner.best() == tuner.candidates.default_kernel());
    }
}

#[test]
fn a_cache_that_is_damaged_or_cannot_be_written_costs_only_the_search() {
    let cache = tempfile::tempdir().unwrap();
    run(&mut tuner(&conditions(), Some(cache.path())), Duration::from_secs(3));
    let file = fs::read_dir(cache.path().join("kernels")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&file).unwrap();
    // A file in the folder's place stops even the administrator from writing.
    for (contents, folder) in [(&whole[..whole.len() / 2], cache.path()), (b"\xff\0", cache.path()), (b"", &file)] {
        fs::write(&file, contents).unwrap();
        let mut tuner = tuner(&conditions(), Some(folder));
        assert!(tuner.challenger().is_some());
        run(&mut tuner, Duration::from_secs(3));
        assert!(is_the_fastest(tuner.best()));
    }
}

#[test]
fn no_pass_is_tried_that_outlasts_the_margins() {
    let (default, mut tried) = (Kernel { strip_rows: Some(2), ..any_kernel() }, 0);
    let mut candidates = Candidates::new(default.clone(), 10, 7);
    while let Some(kernel) = candidates.next(&default) {
        assert!(kernel.generations <= 7, "{kernel}");
        tried += 1;
    }
    assert!(tried > 5);
}
