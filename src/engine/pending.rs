//! An answer that a device may still be working out.

use super::Result;

/// A value that can be polled for, or waited for.
pub struct Pending<T>(Box<dyn Source<T>>);

/// Where a [`Pending`] value comes from.
pub(super) trait Source<T> {
    fn poll(&mut self) -> Result<Option<T>>;
    fn wait(&mut self) -> Result<T>;
}

struct Known<T>(T);

impl<T: Clone> Source<T> for Known<T> {
    fn poll(&mut self) -> Result<Option<T>> {
        self.wait().map(Some)
    }

    fn wait(&mut self) -> Result<T> {
        Ok(self.0.clone())
    }
}

impl<T: Clone + 'static> Pending<T> {
    /// A value that is known already.
    pub fn known(value: T) -> Self {
        Self::new(Known(value))
    }
}

impl<T> Pending<T> {
    pub(super) fn new(source: impl Source<T> + 'static) -> Self {
        Self(Box::new(source))
    }

    /// The value, if it has arrived. Never blocks.
    pub fn poll(&mut self) -> Result<Option<T>> {
        self.0.poll()
    }

    /// Blocks until the value arrives.
    pub fn wait(mut self) -> Result<T> {
        self.0.wait()
    }
}
