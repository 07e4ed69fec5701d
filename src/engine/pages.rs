//! Large arrays that cost memory only where they have been written.

use std::{
    io,
    marker::PhantomData,
    ops::{Deref, DerefMut, Range},
};

use bytemuck::Pod;

use crate::platform::Zeros;

/// An array that starts as zeros.
pub(super) struct Pages<T> {
    zeros: Zeros,
    element: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(length: usize) -> io::Result<Self> {
        let mut pages = Self::reserved(length)?;
        pages.commit(0..length)?;
        Ok(pages)
    }

    /// For an array of which little may ever be used. [Commit](Self::commit) an element before using it.
    pub fn reserved(length: usize) -> io::Result<Self> {
        Ok(Self { zeros: Zeros::reserve(length.saturating_mul(size_of::<T>()))?, element: PhantomData })
    }

    pub fn commit(&mut self, elements: Range<usize>) -> io::Result<()> {
        self.zeros.commit(elements.start * size_of::<T>()..elements.end * size_of::<T>())
    }

    /// Asks for large pages. They save page faults and address translation, and waste memory if the
    /// array is written only here and there.
    pub fn expect_dense_use(&self) {
        self.zeros.ask_for_large_pages();
    }

    /// Starts to fetch an element into the cache.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        const FIRST_LEVEL: i32 = 0;
        branches::prefetch_read_data::<_, FIRST_LEVEL>(
            self.zeros.bytes().as_ptr().wrapping_add(index * size_of::<T>()),
        );
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(self.zeros.bytes())
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.zeros.bytes_mut())
    }
}
