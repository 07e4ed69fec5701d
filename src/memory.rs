//! Asking before taking memory. An operating system that overcommits grants any request, and kills
//! the process later.

use bytesize::ByteSize;

use crate::platform;

/// A job needs more memory than the machine has free.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[error("it needs {} of memory, and {} is free", ByteSize(*.needed), ByteSize(*.free))]
pub struct OutOfMemory {
    /// In bytes.
    pub needed: u64,
    /// In bytes.
    pub free: u64,
}

/// Requests up to this size are granted without the cost of asking.
const MOST_UNCHECKED_BYTES: u64 = 64 << 20;

/// Checks that the machine, and the container if there is one, has this many bytes to spare.
pub(crate) fn ensure(needed: u64) -> Result<(), OutOfMemory> {
    if needed <= MOST_UNCHECKED_BYTES {
        return Ok(());
    }
    // Where the system cannot be asked, the allocation is left to succeed or fail.
    let free = platform::memory().map_or(u64::MAX, |machine| machine.free);
    if needed <= free { Ok(()) } else { Err(OutOfMemory { needed, free }) }
}

/// All the memory of the machine, or of the container if that has less.
pub fn total() -> u64 {
    platform::memory().map_or(2 << 30, |machine| machine.total)
}

/// Checks memory for something that grows in many small steps, asking only now and then.
#[derive(Default)]
pub(crate) struct Budget {
    unchecked: u64,
}

impl Budget {
    pub(crate) fn spend(&mut self, bytes: u64) -> Result<(), OutOfMemory> {
        self.unchecked = self.unchecked.saturating_add(bytes);
        if self.unchecked > MOST_UNCHECKED_BYTES {
            // Twice over, for the steps that come before the next check.
            ensure(std::mem::take(&mut self.unchecked).saturating_mul(2))?;
        }
        Ok(())
    }
}
