//! Large arrays that cost memory only where they have been written.

use std::{
    io,
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

use bytemuck::Pod;
use memmap2::{MmapMut, MmapOptions};

/// An array of zeros that starts on a cache line.
pub(super) struct Pages<T> {
    bytes: MmapMut,
    element: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(length: usize) -> io::Result<Self> {
        let bytes = MmapOptions::new().len(length * size_of::<T>()).no_reserve_swap().map_anon()?;
        Ok(Self { bytes, element: PhantomData })
    }

    /// Asks for large pages. They save page faults and address translation, and waste memory if the
    /// array is written only here and there.
    pub fn expect_dense_use(&self) {
        // Only a hint, so a refusal does not matter.
        #[cfg(target_os = "linux")]
        let _ = self.bytes.advise(memmap2::Advice::HugePage);
    }

    /// Starts to fetch an element into the cache.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        const FIRST_LEVEL: i32 = 0;
        branches::prefetch_read_data::<_, FIRST_LEVEL>(self.bytes.as_ptr().wrapping_add(index * size_of::<T>()));
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.bytes)
    }
}
