//! Jobs that are stopped or killed, and the files that they leave.

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;

use super::{assert_refused, endless, life, printed, reports, text};

const OLD: &str = "3o!";

fn send(signal: &str, child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120));
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn spawn(folder: &Path, arguments: &str) -> Child {
    life(folder, arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Starts a job, and kills it once it has written this file.
fn crash(folder: &Path, arguments: &str, file: &str) {
    let mut child = spawn(folder, &format!("{arguments} --checkpoint 50ms"));
    wait_until(|| folder.join(file).exists());
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn every_signal_saves_and_keeps_the_older_file() {
    for (signal, status) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.rle"), OLD).unwrap();
        let (child, mut stdout) = endless(folder.path(), "--every 1000 -o a.rle");
        std::io::BufRead::read_line(&mut stdout, &mut String::new()).unwrap();
        send(signal, &child);
        std::io::copy(&mut stdout, &mut std::io::sink()).unwrap();
        let output = child.wait_with_output().unwrap();

        let (message, saved) = (text(&output.stderr), reports(life(folder.path(), "run a.rle")));
        assert_eq!(
            (output.status.code(), names(folder.path())),
            (Some(status), vec!["a.old.rle".into(), "a.rle".into()])
        );
        assert!(message.contains("kept as a.old.rle\n"), "{message}");
        assert!(message.ends_with(&format!("generation {}, which was saved\n", saved[0]["generation"])), "{message}");
        assert_eq!(fs::read_to_string(folder.path().join("a.old.rle")).unwrap(), OLD);
    }
}

#[test]
fn under_nohup_a_hangup_is_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let mut nohup = Command::new("nohup");
    nohup
        .arg(env!("CARGO_BIN_EXE_life"))
        .args("run glider --size 64 --gens 2^100 --checkpoint 10ms -o a.rle".split(' '));
    let mut child = nohup.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| folder.path().join("a.rle").exists());
    send("HUP", &child);
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn a_killed_run_carries_on_from_its_checkpoint_with_its_seed() {
    const SOUP: &str = "run --soup 0.4 --seed 7 --size 200 --rule Seeds";
    for (output, checkpoint) in [("a.pbm", "a.pbm"), ("a.png", "a.png.checkpoint.pbm")] {
        let folder = tempfile::tempdir().unwrap();
        let life = |arguments: &str| life(folder.path(), arguments);
        crash(folder.path(), &format!("{SOUP} --until 1e30 -o {output}"), checkpoint);
        let reached = reports(life(&format!("run {checkpoint}")))[0]["generation"].as_u64().unwrap();
        let resume = format!("run {checkpoint} --until {} -o {output}", reached + 50);
        assert!(reached > 0);
        assert_eq!(reports(life(&resume)), reports(life(&format!("{SOUP} --gens {}", reached + 50))));
        assert!(!names(folder.path()).iter().any(|name| name.contains(".old.")));
        assert_refused(&mut life(&format!("run {checkpoint} --until 0")), "past --until 0");
    }
}

#[test]
fn a_finished_run_leaves_only_its_result() {
    for name in ["a.rle", "a.cells", "a.gif"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), OLD).unwrap();
        let arguments = format!("run glider --size 30 --gens 8 --every 2 --checkpoint 1ns -o {name}");
        let output = life(folder.path(), &arguments).output().unwrap();
        assert!(output.status.success() && text(&output.stderr).lines().count() == 1, "{}", text(&output.stderr));
        assert_eq!(names(folder.path()), [name]);
        assert_ne!(fs::read(folder.path().join(name)).unwrap(), OLD.as_bytes());
    }
}

#[test]
fn a_search_for_the_cycle_has_checkpoints_too() {
    let folder = tempfile::tempdir().unwrap();
    crash(folder.path(), "run --soup 0.4 --size 200 --rule Seeds --until-settled --gens 1e30 -o a.rle", "a.rle");
    assert!(reports(life(folder.path(), "run a.rle"))[0]["generation"].as_u64() > Some(0));
}

#[test]
fn a_run_that_gets_nowhere_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.mc"), OLD).unwrap();
    assert_refused(&mut life(folder.path(), "run glider --gens 2^70 -o a.mc"), "nothing was saved");
    assert_eq!(
        (names(folder.path()), fs::read_to_string(folder.path().join("a.mc")).unwrap()),
        (vec!["a.mc".into()], OLD.into())
    );
}

#[test]
fn a_long_run_on_the_plane_has_progress_to_save() {
    let folder = tempfile::tempdir().unwrap();
    crash(
        folder.path(),
        "run --soup 0.4 --seed 1 --soup-size 20 --rule Seeds --gens 1e12 --max-memory 500MB -o a.mc",
        "a.mc",
    );
    assert!(reports(life(folder.path(), "run a.mc"))[0]["generation"].as_u64() > Some(0));
}

#[test]
fn a_killed_census_skips_the_soups_that_it_has_done() {
    let folder = tempfile::tempdir().unwrap();
    let saved = || serde_json::from_slice::<Value>(&fs::read(folder.path().join("c.json")).unwrap()).unwrap();
    crash(folder.path(), "census --size 32 --soups 1e12 -o c.json", "c.json");
    let first = saved();

    // With no seed named, the same command takes the file's.
    let child = spawn(folder.path(), "census --size 32 --soups 1e12 -o c.json --checkpoint 50ms");
    wait_until(|| saved()["soups"].as_u64() > first["soups"].as_u64());
    send("TERM", &child);
    let output = child.wait_with_output().unwrap();
    assert!(text(&output.stderr).contains(&format!("which has {} of", first["soups"])));
    assert_eq!((output.status.code(), &saved()["wanted_seeds"]), (Some(143), &first["wanted_seeds"]));

    let seed = first["wanted_seeds"][0].as_u64().unwrap();
    let last = saved()["seeds"].as_array().unwrap().last().unwrap()[1].as_u64().unwrap();
    let whole = format!("census --size 32 --seed {seed} --soups {} --json", last - seed + 20);
    assert_eq!(printed(life(folder.path(), &format!("{whole} -o c.json"))), printed(life(folder.path(), &whole)));
    assert_eq!(names(folder.path()), ["c.json"]);
}

/// Whether a process has a handler for SIGTERM yet.
#[cfg(target_os = "linux")]
fn catches_signals(child: &Child) -> bool {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    u64::from_str_radix(mask.trim(), 16).unwrap() >> 14 & 1 == 1
}

#[cfg(target_os = "linux")]
#[test]
fn a_census_or_a_sweep_with_no_soup_done_writes_nothing() {
    for (job, name) in [("census -o", "c.json"), ("sweep --densities 0.3 --plot", "s.svg")] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), OLD).unwrap();
        let child = spawn(folder.path(), &format!("{job} {name} --rule Seeds --size 300 --gens 1e15"));
        wait_until(|| catches_signals(&child));
        send("TERM", &child);
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(143));
        assert_eq!(
            (names(folder.path()), fs::read_to_string(folder.path().join(name)).unwrap()),
            (vec![name.into()], OLD.into())
        );
    }
}
