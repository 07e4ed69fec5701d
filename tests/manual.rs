//! The manual's worked examples: each `$` line of a console block is run, and must print the lines
//! under it, where `...` stands for any lines.
#![cfg(unix)]

use std::{env, path::Path, process::Command};

fn fits(expected: &[&str], printed: &[&str]) -> bool {
    match expected {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

#[test]
fn the_questions_page_is_true() {
    let folder = tempfile::tempdir().unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_life")).parent().unwrap().into();
    let path = env::join_paths([programs].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let blocks = include_str!("../docs/questions.md")
        .split("```console")
        .skip(1)
        .map(|rest| rest.split("\n```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(examples.len() > 10);
    for example in examples {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let output = Command::new("sh").args(["-c", command]).env("PATH", &path).current_dir(&folder).output().unwrap();
        let (printed, complaint) =
            (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        let [expected, lines] = [expected, &printed].map(|text| text.lines().collect::<Vec<_>>());
        assert!(output.status.success() && fits(&expected, &lines), "{command}\n{printed}{complaint}");
    }
}
