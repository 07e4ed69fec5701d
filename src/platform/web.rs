//! The platform in a web browser.

use std::{io, ops::Range, path::PathBuf};

use super::Memory;

/// A page must return to the browser before a device can answer.
pub(crate) const CAN_WAIT: bool = false;

/// A page cannot ask how much memory there is, so this is what even a phone will give it.
pub(crate) fn memory() -> Option<Memory> {
    Some(Memory { total: 512 << 20, free: 512 << 20 })
}

pub(crate) fn free_on_device(_: &wgpu::Device) -> Option<u64> {
    None
}

pub(crate) fn cache_folder() -> Option<PathBuf> {
    None
}

/// A job that is done at once, since there is one thread. The browser itself compiles shaders on another.
pub(crate) struct Background<T>(Box<T>);

impl<T> Background<T> {
    pub fn start(job: impl FnOnce() -> T) -> Self {
        Self(Box::new(job()))
    }

    pub fn is_finished(&self) -> bool {
        true
    }

    pub fn wait(self) -> T {
        *self.0
    }
}

pub(crate) fn processor_name() -> String {
    "WebAssembly".into()
}

/// Bytes that are aligned for SIMD, and their length.
pub(crate) struct Zeros(Box<[u128]>, usize);

impl Zeros {
    pub fn reserve(length: usize) -> io::Result<Self> {
        let words = bytemuck::try_zeroed_slice_box(length.div_ceil(size_of::<u128>()));
        words.map(|words| Self(words, length)).map_err(|()| io::ErrorKind::OutOfMemory.into())
    }

    pub fn commit(&mut self, _: Range<usize>) -> io::Result<()> {
        Ok(())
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
