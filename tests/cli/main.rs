//! The `life` program, as a user runs it.

mod devices;
mod pictures;
mod questions;
mod released;
#[cfg(unix)]
mod stopping;

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Output, Stdio},
};

use serde_json::{Value, json};

fn life(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_life"));
    command.current_dir(folder).args(arguments.split_whitespace()).stdin(Stdio::null());
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "RUST_LOG"] {
        command.env_remove(variable);
    }
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

fn anywhere(arguments: &str) -> Command {
    life(Path::new(env!("CARGO_TARGET_TMPDIR")), arguments)
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[track_caller]
fn printed(mut command: Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", text(&stderr));
    text(&stdout).into()
}

/// The JSON reports, without their times.
#[track_caller]
fn reports(mut command: Command) -> Vec<Value> {
    command.arg("--json");
    let untimed = |line| {
        let mut report: Value = serde_json::from_str(line).unwrap();
        assert!(report.as_object_mut().unwrap().remove("seconds").unwrap().is_f64());
        report
    };
    printed(command).lines().map(untimed).collect()
}

#[track_caller]
fn assert_refused(command: &mut Command, cause: &str) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = text(&stderr);
    assert!(matches!(status.code(), Some(1 | 2)) && stdout.is_empty(), "{command:?}: {status}, {message}");
    assert!(
        message.lines().count() == 1 && message.starts_with("life: ") && message.contains(cause),
        "{command:?}: {message}"
    );
}

#[test]
fn every_engine_gives_the_same_report() {
    for engine in ["gpu", "cpu", "reference"] {
        let expected = json!({
            "generation": 100, "population": 890, "width": 131, "height": 67,
            "rule": "B36/S23", "universe": "131x67", "engine": engine, "seed": 7,
        });
        let arguments = format!("run --soup 0.4 --seed 7 --size 131x67 --rule highlife --gens 1e2 --engine {engine}");
        assert_eq!(reports(anywhere(&arguments)), [expected]);
    }
}

#[test]
fn every_reports_the_start_each_step_and_the_end() {
    let reports = reports(anywhere("run pulsar --size 40 --gens 5 --every 2"));
    let pairs: Vec<_> = reports.iter().map(|report| json!([report["generation"], report["population"]])).collect();
    assert_eq!(json!(pairs), json!([[0, 48], [2, 72], [4, 56], [5, 72]]));
}

#[test]
fn reports_come_as_prose_and_csv_too() {
    let prose = printed(anywhere("run glider --engine cpu --gens 4"));
    assert!(
        prose.starts_with("B3/S23 on the default 16384x16384 torus, cpu engine\ngeneration 4: population 5 in 3x3 ("),
        "{prose}"
    );
    let csv = printed(anywhere("run diehard --size 64 --gens 130 --csv"));
    assert!(
        csv.starts_with("generation,population,width,height,rule,universe,engine,seconds\n130,0,0,0,B3/S23,64x64,cpu,"),
        "{csv}"
    );
}

#[test]
fn a_reported_seed_gives_the_soup_again() {
    let first = reports(anywhere("run --soup 0.5 --soup-size 30x20 --size 200 --gens 9"));
    let again = format!("run --soup 0.5 --soup-size 30x20 --size 200 --gens 9 --seed {}", first[0]["seed"]);
    assert_eq!(reports(anywhere(&again)), first);
}

#[test]
fn a_saved_run_resumes_from_a_file_or_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let life = |arguments| life(folder.path(), arguments);
    let whole = printed(life("run --soup 0.4 --seed 1 --size 150x90 --gens 60 -o -"));
    assert!(whole.starts_with("#CXRLE"), "the report belongs on standard error: {whole}");

    printed(life("run --soup 0.4 --seed 1 --size 150x90 --gens 19 --engine gpu -o half.rle"));
    printed(life("run half.rle --gens 20 -o half.rle"));
    let mut piped = life("run - --gens 21 --engine gpu -o -");
    piped.stdin(fs::File::open(folder.path().join("half.rle")).unwrap());
    assert_eq!(printed(piped), whole);
}

#[test]
fn a_run_is_on_the_plane_unless_it_needs_a_torus() {
    let acorn = &reports(anywhere("run acorn --gens 5206"))[0];
    assert_eq!(json!([acorn["population"], acorn["universe"], acorn["engine"]]), json!([633, "plane", "hashlife"]));
    for (arguments, universe) in [
        ("xq4_153", "plane"),
        ("--soup 0.5 --soup-size 9", "plane"),
        ("block --rule B0/S8", "16384x16384"),
        ("--soup 0", "16384x16384"),
    ] {
        assert_eq!(reports(anywhere(&format!("run {arguments}")))[0]["universe"], universe, "{arguments}");
    }
    assert!(printed(anywhere("run block --gens 2^127 --json")).contains(&format!("\"generation\":{},", 1_u128 << 127)));
}

#[test]
fn the_name_of_a_file_picks_its_format() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [
        ("a.RLE", "#CXRLE"),
        ("a.mc", "[M2]"),
        ("a.cells", "."),
        ("a.lif", "#Life 1.06"),
        ("a.pbm", "P4"),
        ("a.mc.gz", "\x1f"),
    ] {
        printed(life(folder.path(), &format!("run acorn --gens 206 -o {name}")));
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(start.as_bytes()), "{name}");
        assert_eq!(reports(life(folder.path(), &format!("run {name} --gens 5000")))[0]["population"], 633, "{name}");
    }
}

#[test]
fn a_run_that_outgrows_its_format_is_kept_as_macrocell() {
    let folder = tempfile::tempdir().unwrap();
    let output = life(folder.path(), "run gosper-gun --gens 3e12 -o gun.rle").output().unwrap();
    assert!(!output.status.success() && text(&output.stderr).ends_with("kept in gun.rle.1.mc\n"));
    assert!(!folder.path().join("gun.rle").exists());
    assert_eq!(reports(life(folder.path(), "run gun.rle.1.mc"))[0]["population"], 500_000_000_036_u64);
}

#[test]
fn a_pattern_leaves_its_torus_whole_or_with_a_word() {
    let folder = tempfile::tempdir().unwrap();
    let life = |arguments: &str| life(folder.path(), arguments);
    printed(life("run bo$2bo$3o! --size 20 --gens 36 -o s.rle"));
    for universe in ["--plane", "--size 100", "--size 8"] {
        assert!(printed(life(&format!("identify s.rle {universe}"))).contains("xq4_153"), "{universe}");
    }
    printed(life("run --soup 0.5 --seed 1 --size 20 -o s.rle"));
    for arguments in ["run s.rle --plane", "run s.rle -o s.cells"] {
        let output = life(arguments).output().unwrap();
        assert!(output.status.success() && text(&output.stderr).matches("no empty line").count() == 1, "{arguments}");
    }
}

#[test]
fn a_name_cannot_spoil_a_plot() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), "#N a\u{fffe}<b>\n3o!").unwrap();
    printed(life(folder.path(), "run a.rle --gens 2 --plot a.svg"));
    assert!(fs::read_to_string(folder.path().join("a.svg")).unwrap().contains("a\\u{fffe}&lt;b&gt;"));
}

#[test]
fn a_file_wins_over_a_name() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("glider"), "3o!").unwrap();
    assert_eq!(reports(life(folder.path(), "run glider --size 9"))[0]["population"], 3);
}

#[test]
fn the_pattern_list_has_all_twenty_keys() {
    let list = printed(anywhere("patterns"));
    let mut keys: Vec<_> =
        list.lines().skip(1).filter_map(|line| line.split(' ').next()).filter(|key| !key.is_empty()).collect();
    keys.sort_unstable();
    let expected: Vec<_> =
        ["", "Shift+"].iter().flat_map(|shift| (0..10).map(move |digit| format!("{shift}{digit}"))).collect();
    assert_eq!(keys, expected);
}

#[test]
fn bad_input_gets_one_line() {
    for (arguments, cause) in [
        ("run glider --size 0", "from 1 to"),
        ("run glider --size -3", "N or WxH"),
        ("run glider --size 9000000 --engine gpu", "TiB of memory"),
        ("run glider --size 9000000", "TiB of memory"),
        ("run --soup 1.5 --size 9", "from 0 to 1"),
        ("run --soup -0.1 --size 9", "from 0 to 1"),
        ("run --soup 0.5 --soup-size 10 --size 9", "10x10"),
        ("run glidr --size 9", "did you mean glider?"),
        ("run missing.rle --size 9", "cannot open missing.rle"),
        ("run . --size 9", "folder"),
        ("run - --size 9", "no pattern"),
        ("run gosper-gun --size 20", "36x9 cells and does not fit on a 20x20 torus"),
        ("run glider --plane --rule B03/S23", "infinitely many"),
        ("run glider --plane --engine gpu", "cannot run on the plane"),
        ("run glider --size 9 --engine hashlife", "--plane"),
        ("run --soup 0.5 --plane", "--soup-size"),
        ("run glider --gens 2^70", "as far as coordinates go"),
        ("run acorn --gens 9999 --max-memory 1KB", "--max-memory"),
        ("run xs5_33", "bad apgcode"),
        ("run ov_p15", "too large to spell out, and holds no cells"),
        ("run bo$2bk$3o!", "bad RLE"),
        ("run glider -o x.png --plot ./x.png", "the same file"),
        ("run glider --gens 1 --until 1", "cannot be used with"),
        ("run glider -o x.rle --checkpoint 5", "its unit"),
        ("run bomber --gens 2^120 -o out.cells", "would load as Life"),
        ("sweep -o x.csv", "unexpected argument '-o'"),
        ("patterns --json", "unexpected argument '--json'"),
        ("rnu glider", "did you mean `life run glider`?"),
        ("--size 64 run glider", "did you mean `life run --size 64 glider`?"),
        ("glider --gens 5", "did you mean `life run glider --gens 5`?"),
        ("run", "--soup"),
        ("run glider --soup 0.5", "cannot be used with"),
        ("run glider --size 9 --rule B2-a/S12", "non-totalistic"),
        ("run glider --size 9 --gens 1.5", "whole number"),
        ("run glider --size 9 --every 0", "at least 1"),
        ("run glider --size 9 --gens 1e30 -o no/such/folder.rle", "cannot write no/such/folder.rle"),
        ("run glider --size 9 -o out.jpg", ".rle"),
        ("run \x1b[2J.rle --size 9", "\\u{1b}[2J.rle"),
        ("bench --engine gpu --lanes 5", "power of two"),
        ("glider", "`life run`"),
    ] {
        assert_refused(&mut anywhere(arguments), cause);
    }
    let past_its_torus = "x = 9, y = 1, rule = Life:T6 9o!";
    assert_refused(anywhere("run").arg(past_its_torus), "would lose 3 of its cells; choose --size 9x6");
}

#[test]
fn with_no_adapter_the_gpu_is_refused_and_auto_carries_on() {
    let without_adapter = |arguments| {
        let mut command = anywhere(arguments);
        // A backend that is not compiled in.
        command.env("WGPU_BACKEND", "noop");
        command
    };
    assert_refused(&mut without_adapter("run glider --size 9 --engine gpu"), "mesa-vulkan-drivers");
    assert_eq!(reports(without_adapter("run block --size 4096 --gens 1e9"))[0]["engine"], "cpu");
}

#[test]
fn rust_log_turns_on_the_log() {
    let output = anywhere("run glider --size 9 --engine gpu").env("RUST_LOG", "toruslife=info").output().unwrap();
    assert!(text(&output.stderr).contains("adapter: "));
}

#[test]
fn the_bench_measures_every_part_and_names_the_hardware() {
    for engine in ["gpu", "cpu"] {
        let table = printed(anywhere(&format!("bench --engine {engine} --size 70x40 --runs 1 --json")));
        let rows: Vec<Value> = table.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!((&rows[0]["task"], &rows[0]["unit"]), (&json!("young soup"), &json!("cell updates/s")));
        assert!(rows.len() > 20 && rows.iter().all(|row| row["value"].as_f64() > Some(0.0) && row["hardware"] != ""));
    }
}

#[test]
fn the_bench_times_the_plane() {
    assert!(printed(anywhere("bench --only plane --runs 1")).contains("acorn to 2^40"));
}

#[test]
fn the_bench_refuses_to_time_a_wrong_circuit() {
    let folder = tempfile::tempdir().unwrap();
    let circuit = "fn next_cells(b: Sum, c: Sum, outer: Sum, alive: Cells) -> Cells { return alive; }";
    fs::write(folder.path().join("idle.wgsl"), circuit).unwrap();
    let arguments = "bench --engine gpu --only dense --size 64 --runs 1 --json --circuit idle.wgsl";
    assert_refused(&mut life(folder.path(), arguments), "differ from the reference");
}

/// Starts a run that would not end, and waits for its first report.
fn endless(folder: &Path, arguments: &str) -> (Child, BufReader<std::process::ChildStdout>) {
    let mut command = life(folder, &format!("run glider --size 64 --gens 2^100 --json {arguments}"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    stdout.read_line(&mut String::new()).unwrap();
    (child, stdout)
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    let (child, stdout) = endless(Path::new("."), "--every 1");
    drop(stdout);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
}

#[test]
fn a_closed_pipe_does_not_lose_the_save() {
    let folder = tempfile::tempdir().unwrap();
    let (child, stdout) = endless(folder.path(), "--every 1 -o stopped.rle");
    drop(stdout);
    let output = child.wait_with_output().unwrap();
    let saved = reports(life(folder.path(), "run stopped.rle"));
    assert!(!output.status.success());
    assert!(text(&output.stderr).ends_with(&format!("generation {}, which was saved\n", saved[0]["generation"])));
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_generation_reached() {
    let folder = tempfile::tempdir().unwrap();
    let (child, stdout) = endless(folder.path(), "--every 2^99 --engine gpu -o stopped.rle");
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let last: Value = serde_json::from_str(&stdout.lines().last().unwrap().unwrap()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(text(&output.stderr).contains(&format!("generation {}", last["generation"])));

    let straight = printed(anywhere(&format!("run glider --size 64 --gens {} -o -", last["generation"])));
    assert_eq!(fs::read_to_string(folder.path().join("stopped.rle")).unwrap(), straight);
}
