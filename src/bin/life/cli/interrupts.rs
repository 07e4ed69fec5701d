//! Ctrl+C, SIGTERM and SIGHUP. Any of them stops a job where it can be saved.
//!
//! A second Ctrl+C gives up on the save, and a third does not even wait for the unfinished file to
//! be removed. The other two never do that, since schedulers and shells often send them twice.

use std::{
    io::{self, Write},
    process::ExitCode,
    sync::atomic::{AtomicU8, AtomicU32, Ordering},
    time::{Duration, Instant},
};

use anyhow::Result;

/// A shell reports this plus its number for a program that a signal ended.
const SIGNALLED: u8 = 128;
const SIGINT: u8 = 2;
/// Nobody presses twice as quickly as this, but `timeout` and the like signal twice.
const DUPLICATE_INTERVAL: Duration = Duration::from_millis(100);

static FIRST_SIGNAL: AtomicU8 = AtomicU8::new(0);
static PRESSES: AtomicU32 = AtomicU32::new(0);

/// From now on, a signal only sets [`received`].
pub fn catch() -> Result<()> {
    catch_and(|| ())
}

/// Like [`catch`], and the first signal has another thread call `act`.
pub fn catch_and(act: impl Fn() + Clone + Send + 'static) -> Result<()> {
    let note = move |signal: u8| {
        if FIRST_SIGNAL.compare_exchange(0, signal, Ordering::Relaxed, Ordering::Relaxed).is_ok() {
            act();
        }
    };
    #[cfg(unix)]
    catch_terminations(note.clone())?;
    let mut last_press: Option<Instant> = None;
    Ok(ctrlc::set_handler(move || {
        note(SIGINT);
        let is_a_duplicate = last_press.replace(Instant::now()).is_some_and(|last| last.elapsed() < DUPLICATE_INTERVAL);
        if !is_a_duplicate && PRESSES.fetch_add(1, Ordering::Relaxed) >= 2 {
            std::process::exit((SIGNALLED + SIGINT).into());
        }
    })?)
}

#[cfg(unix)]
fn catch_terminations(note: impl Fn(u8) + Send + 'static) -> io::Result<()> {
    // `nohup` has us ignore SIGHUP.
    let wanted = [libc::SIGTERM, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|signal| note(signal as u8))).map(drop)
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "signal-hook cannot say what a signal's action was")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with a null action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

pub fn received() -> bool {
    FIRST_SIGNAL.load(Ordering::Relaxed) != 0
}

/// For a job that a signal has stopped.
pub fn exit_code() -> ExitCode {
    ExitCode::from(SIGNALLED + FIRST_SIGNAL.load(Ordering::Relaxed))
}

/// Fails from the second Ctrl+C on.
pub struct Interruptible<W>(pub W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if PRESSES.load(Ordering::Relaxed) >= 2 {
            return Err(io::Error::other("Ctrl+C was pressed again"));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
