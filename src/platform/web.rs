//! A browser.

use std::io;

use super::Memory;

/// A page cannot ask, so this is what even a phone will give one.
pub(crate) fn memory() -> Option<Memory> {
    Some(Memory { total: 512 << 20, free: 512 << 20 })
}

pub(crate) fn processor_name() -> String {
    "WebAssembly".into()
}

/// Bytes that start on a vector's boundary, with their number.
pub(crate) struct Zeros(Box<[u128]>, usize);

impl Zeros {
    pub fn new(length: usize) -> io::Result<Self> {
        let words = bytemuck::try_zeroed_slice_box(length.div_ceil(size_of::<u128>()));
        words.map(|words| Self(words, length)).map_err(|()| io::ErrorKind::OutOfMemory.into())
    }

    pub fn ask_for_large_pages(&self) {}

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.0)[..self.1]
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.0)[..self.1]
    }
}
