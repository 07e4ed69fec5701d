//! Turning wgpu's failures into errors.

use std::{
    pin::pin,
    task::{Context, Poll, Waker},
};

use crate::engine::EngineError;

/// Runs `make`, and returns any error that it causes, which then does not reach the device's handlers.
///
/// A driver has its answer at once. A browser cannot be waited for, so there a failure shows as an
/// error of the first use.
pub(super) fn outcome_of<T>(device: &wgpu::Device, make: impl FnOnce() -> T) -> Result<T, wgpu::Error> {
    // Whatever is made from a failed allocation is invalid, so a shortage is the first cause.
    let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let made = make();
    let mut first_cause = None;
    for scope in scopes.into_iter().rev() {
        if let Poll::Ready(error) = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            first_cause = first_cause.or(error);
        }
    }
    first_cause.map_or(Ok(made), Err)
}

/// Puts one of wgpu's messages, which run over many lines, on one.
pub(super) fn failure(cause: impl ToString) -> EngineError {
    EngineError::Device(cause.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
}
