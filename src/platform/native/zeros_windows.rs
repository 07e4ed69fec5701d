//! Large arrays on Windows, which charges the whole of a mapping to the machine's memory at once,
//! written or not. Only address space can be had for nothing.

#![expect(unsafe_code, reason = "no safe library reserves address space without committing it")]

use std::{
    io,
    ops::Range,
    ptr::{self, NonNull},
    slice,
};

use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc, VirtualFree,
};

/// Bytes that start on a cache line, and cost memory only where they have been committed.
pub(crate) struct Zeros {
    start: NonNull<u8>,
    length: usize,
}

// SAFETY: it owns its bytes as a `Box` does, and changes them only through `&mut self`.
unsafe impl Send for Zeros {}
// SAFETY: as for `Send`.
unsafe impl Sync for Zeros {}

impl Zeros {
    /// No byte may be used before it is [committed](Self::commit). Doing so stops the program.
    pub fn reserve(length: usize) -> io::Result<Self> {
        // SAFETY: with no address given, the system picks one that nothing uses.
        let start = unsafe { VirtualAlloc(ptr::null(), length.max(1), MEM_RESERVE, PAGE_READWRITE) };
        Ok(Self { start: NonNull::new(start.cast()).ok_or_else(io::Error::last_os_error)?, length })
    }

    pub fn commit(&mut self, bytes: Range<usize>) -> io::Result<()> {
        assert!(bytes.end <= self.length);
        if bytes.is_empty() {
            return Ok(());
        }
        let first = self.start.as_ptr().wrapping_add(bytes.start);
        // SAFETY: the range is within the reservation. Pages that are committed already keep their contents.
        let committed = unsafe { VirtualAlloc(first.cast(), bytes.len(), MEM_COMMIT, PAGE_READWRITE) };
        if committed.is_null() { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub fn ask_for_large_pages(&self) {}

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the range is ours until `drop`. A page of it reads as zeros at first, or else faults.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as for `bytes`, and `&mut self` rules out any other view.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

impl Drop for Zeros {
    fn drop(&mut self) {
        // SAFETY: this is the address that `reserve` got, and no view of it outlives `self`.
        unsafe { VirtualFree(self.start.as_ptr().cast(), 0, MEM_RELEASE) };
    }
}
