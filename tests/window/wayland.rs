//! The window under headless Weston, judged by what it tells the compositor.

use std::{fs, process::Command};

use crate::{
    desktop::{Process, eventually},
    generation,
};

const INSTALL: &str = "Weston is needed (Debian: apt-get install weston, or run scripts/setup)";
const SOCKET: &str = "wayland-test";

#[test]
fn the_window_opens_runs_and_presents_frames() {
    let folder = tempfile::tempdir().unwrap();
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--no-config", "--socket", SOCKET]);
    weston.arg("--log").arg(folder.path().join("weston.log")).env("XDG_RUNTIME_DIR", folder.path());
    let _compositor = Process(weston.spawn().expect(INSTALL));
    eventually(|| folder.path().join(SOCKET).exists().then_some(()).ok_or("Weston has no socket".into()));

    // With WAYLAND_DEBUG, the client library prints every request.
    let trace = folder.path().join("requests");
    let mut life = Command::new(env!("CARGO_BIN_EXE_life"));
    life.args(["--engine", "gpu", "--size", "301x200"]).env_remove("DISPLAY").stderr(fs::File::create(&trace).unwrap());
    life.env("XDG_RUNTIME_DIR", folder.path()).env("XDG_CACHE_HOME", folder.path());
    let mut life = Process(life.env("WAYLAND_DISPLAY", SOCKET).env("WAYLAND_DEBUG", "client").spawn().unwrap());

    eventually(|| {
        let requests = String::from_utf8_lossy(&fs::read(&trace).unwrap()).into_owned();
        assert!(life.0.try_wait().unwrap().is_none(), "life ended: {requests}");
        let frames = requests.matches(".attach(wl_buffer").count();
        let title = requests.lines().rfind(|line| line.contains(".set_title(") && line.contains("301x200 gpu"));
        let has_run = frames >= 10 && title.is_some_and(|title| generation(title) >= 10);
        has_run.then_some(()).ok_or(format!("{frames} frames, and the title is {title:?}"))
    });
}
