//! A private X server with the real window on it.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use tempfile::TempDir;

const INSTALL: &str = "Xvfb and xdotool are needed (Debian: apt-get install xvfb xdotool, or run scripts/setup)";

/// A process that does not outlive the test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    life: Process,
    _server: Process,
    display: String,
    window: String,
    /// Where the server keeps its screen as a file.
    folder: TempDir,
}

/// Polls until `probe` succeeds. The limit is far off, so that only a hang reaches it.
#[track_caller]
pub fn eventually<T>(mut probe: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match probe() {
            Ok(value) => return value,
            Err(state) => assert!(start.elapsed() < Duration::from_secs(90), "{state}"),
        }
        sleep(Duration::from_millis(20));
    }
}

impl Desktop {
    pub fn open(arguments: &str, display_scale: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x800x24",
            "-nolisten",
            "tcp",
            "-noreset",
            "-nocursor",
            "-fbdir",
        ])
        .arg(folder.path());
        let mut server = Process(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect(INSTALL));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());

        // scripts/test-install names an installed copy.
        let mut life = Command::new(std::env::var_os("LIFE").unwrap_or(env!("CARGO_BIN_EXE_life").into()));
        life.current_dir(&folder)
            .args(arguments.split_whitespace())
            .env("DISPLAY", &display)
            .env("XDG_CACHE_HOME", folder.path())
            .env_remove("WAYLAND_DISPLAY");
        let life = Process(life.env("WINIT_X11_SCALE_FACTOR", display_scale).spawn().unwrap());
        let mut desktop = Self { life, _server: server, display, window: String::new(), folder };
        desktop.window = eventually(|| {
            assert!(desktop.life.0.try_wait().unwrap().is_none(), "life ended before it showed a window");
            desktop.try_xdotool("search --onlyvisible --name ^life")
        });
        // There is no window manager to do these.
        desktop.xdotool("windowmove WINDOW 0 0 windowfocus --sync WINDOW");
        desktop
    }

    fn try_xdotool(&self, arguments: &str) -> Result<String, String> {
        let arguments = arguments.replace("WINDOW", &self.window);
        let output = Command::new("xdotool")
            .args(arguments.split_whitespace())
            .env("DISPLAY", &self.display)
            .output()
            .expect(INSTALL);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() {
            Ok(text(&output.stdout))
        } else {
            Err(format!("xdotool {arguments}: {}", text(&output.stderr)))
        }
    }

    #[track_caller]
    pub fn xdotool(&self, arguments: &str) -> String {
        self.try_xdotool(arguments).unwrap()
    }

    pub fn press(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    /// Waits for a title that holds all these parts.
    #[track_caller]
    pub fn title_with(&self, parts: &[&str]) -> String {
        eventually(|| {
            let title = self.xdotool("getwindowname WINDOW");
            if parts.iter().all(|part| title.contains(part)) {
                Ok(title)
            } else {
                Err(format!("{title:?} lacks some of {parts:?}"))
            }
        })
    }

    /// The screen's green channel, by row and column.
    fn screen(&self) -> Vec<Vec<u8>> {
        // The file is an X window dump: a header of big-endian words, a colour map, and pixels.
        let dump = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap()) as usize;
        let rows = dump[field(0) + 12 * field(19)..].chunks_exact(field(12));
        rows.map(|row| row.chunks_exact(4).map(|pixel| pixel[1]).collect()).collect()
    }

    /// Waits until the screen shows a picture, and returns its top-left corner. Each character is a
    /// square of `cell` pixels: `O` for a bright one, and `.` for a dark one.
    #[track_caller]
    pub fn find(&self, cell: usize, picture: &[&str]) -> [usize; 2] {
        eventually(|| {
            let screen = self.screen();
            let mut corners = (0..screen.len()).flat_map(|top| (0..screen[0].len()).map(move |left| [left, top]));
            corners.find(|&corner| is_at(&screen, corner, cell, picture)).ok_or(format!("nowhere is {picture:?}"))
        })
    }

    /// Waits until the screen shows a picture there.
    #[track_caller]
    pub fn shows(&self, corner: [usize; 2], cell: usize, picture: &[&str]) {
        eventually(|| {
            is_at(&self.screen(), corner, cell, picture)
                .then_some(())
                .ok_or(format!("{picture:?} is not at {corner:?}"))
        });
    }

    /// The file of this name in the window's own folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// How many times the window's main thread has gone to sleep.
    pub fn naps(&self) -> String {
        let status = fs::read_to_string(format!("/proc/{}/status", self.life.0.id())).unwrap();
        status.lines().find(|line| line.starts_with("voluntary_ctxt_switches")).unwrap().into()
    }

    /// Sends SIGTERM, and returns the exit status.
    pub fn terminate(&mut self) -> Option<i32> {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.life.0.id())]).status().unwrap().success());
        eventually(|| self.life.0.try_wait().unwrap().ok_or("life is still running".into())).code()
    }

    #[track_caller]
    pub fn quit(self) {
        self.press("ctrl+q");
        self.ends();
    }

    #[track_caller]
    pub fn ends(mut self) {
        assert!(eventually(|| self.life.0.try_wait().unwrap().ok_or("life is still running".into())).success());
    }
}

/// Looks just inside two opposite corners of each cell, past any grid line.
fn is_at(screen: &[Vec<u8>], [left, top]: [usize; 2], cell: usize, picture: &[&str]) -> bool {
    let line = (cell / 20).clamp(1, 2);
    let matches = |x: usize, y: usize, wanted: char| {
        [line, cell - 1].into_iter().all(|inset| {
            let green = screen.get(top + y * cell + inset).and_then(|row| row.get(left + x * cell + inset));
            green.is_some_and(|&green| if wanted == 'O' { green > 200 } else { green < 60 })
        })
    };
    picture.iter().enumerate().all(|(y, row)| row.chars().enumerate().all(|(x, wanted)| matches(x, y, wanted)))
}
