//! Large arrays, on systems that charge for a page only when it is written.

use std::{io, ops::Range};

use memmap2::{MmapMut, MmapOptions};

/// Bytes that start on a cache line, and cost memory only where they have been written.
pub(crate) struct Zeros(MmapMut);

impl Zeros {
    /// No byte may be used before it is [committed](Self::commit).
    pub fn reserve(length: usize) -> io::Result<Self> {
        MmapOptions::new().len(length).no_reserve_swap().map_anon().map(Self)
    }

    pub fn commit(&mut self, _: Range<usize>) -> io::Result<()> {
        Ok(())
    }

    pub fn ask_for_large_pages(&self) {
        // Only a hint, so a refusal does not matter.
        #[cfg(target_os = "linux")]
        let _ = self.0.advise(memmap2::Advice::HugePage);
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
