//! An answer that a device may still be working out.

use super::Result;

/// A value that can be polled for, and taken when it has arrived.
pub struct Pending<T>(Box<dyn Source<T>>);

/// Where a [`Pending`] value comes from.
pub(super) trait Source<T>: Send {
    fn is_ready(&mut self) -> Result<bool>;
    fn wait(self: Box<Self>) -> Result<T>;
}

/// Several pending values, and the function that combines them.
struct Gathering<P, F>(Vec<Pending<P>>, F);

impl<P, T, F: FnOnce(Vec<P>) -> T + Send> Source<T> for Gathering<P, F> {
    fn is_ready(&mut self) -> Result<bool> {
        self.0.iter_mut().try_fold(true, |all, part| Ok(all && part.is_ready()?))
    }

    fn wait(self: Box<Self>) -> Result<T> {
        self.0.into_iter().map(Pending::wait).collect::<Result<_>>().map(self.1)
    }
}

impl<T: Send + 'static> Pending<T> {
    /// A value that is known already.
    pub fn known(value: T) -> Self {
        Self::gathering(Vec::<Self>::new(), |_| value)
    }

    pub(crate) fn gathering<P: 'static>(
        parts: Vec<Pending<P>>,
        combine: impl FnOnce(Vec<P>) -> T + Send + 'static,
    ) -> Self {
        Self::new(Gathering(parts, combine))
    }

    pub(crate) fn map<U: Send + 'static>(self, convert: impl FnOnce(T) -> U + Send + 'static) -> Pending<U> {
        Pending::gathering(vec![self], |mut values| convert(values.remove(0)))
    }
}

impl<T> Pending<T> {
    pub(super) fn new(source: impl Source<T> + 'static) -> Self {
        Self(Box::new(source))
    }

    /// Whether the value has arrived. Never blocks.
    pub fn is_ready(&mut self) -> Result<bool> {
        self.0.is_ready()
    }

    /// The value, after blocking until it arrives. A browser cannot block, so poll first there.
    pub fn wait(self) -> Result<T> {
        self.0.wait()
    }
}
