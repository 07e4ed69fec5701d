//! Ctrl+C. The first stops a run at a whole generation, and the second gives up on saving it. The
//! third does not even wait for the unfinished file to be removed.

use std::{
    io::{self, Write},
    sync::atomic::{AtomicU32, Ordering},
};

/// What a shell reports for a program that Ctrl+C ended.
pub const STATUS: u8 = 130;

static COUNT: AtomicU32 = AtomicU32::new(0);

pub fn catch() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        if COUNT.fetch_add(1, Ordering::Relaxed) >= 2 {
            std::process::exit(STATUS.into());
        }
    })
}

pub fn count() -> u32 {
    COUNT.load(Ordering::Relaxed)
}

/// Fails from the second Ctrl+C on.
pub struct Interruptible<W>(pub W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if count() >= 2 { Err(io::Error::other("Ctrl+C was pressed again")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
