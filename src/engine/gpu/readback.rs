//! Bringing bytes back from the device.

use std::sync::mpsc;

use super::{Gpu, device::failure};
use crate::engine::{Pending, Result, pending::Source};

struct Readback<F> {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    /// Hears of the mapping, until it has.
    mapping: Option<mpsc::Receiver<std::result::Result<(), wgpu::BufferAsyncError>>>,
    decode: F,
}

/// Submits `encoder` with a copy of these slices, one after another, at its end.
pub(super) fn submit_and_fetch<T>(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    sources: &[wgpu::BufferSlice<'_>],
    decode: impl Fn(&[u8]) -> T + 'static,
) -> Pending<T> {
    let size = sources.iter().map(wgpu::BufferSlice::size).sum();
    let buffer = gpu.buffer("readback", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let mut offset = 0;
    for source in sources {
        encoder.copy_buffer_to_buffer(source.buffer(), source.offset(), &buffer, offset, source.size());
        offset += source.size();
    }
    let submission = gpu.queue().submit([encoder.finish()]);
    let (sender, mapping) = mpsc::channel();
    // Nobody listens once the value is no longer wanted.
    buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
    Pending::new(Readback { gpu: gpu.clone(), buffer, submission, mapping: Some(mapping), decode })
}

impl<T, F: Fn(&[u8]) -> T> Source<T> for Readback<F> {
    fn is_ready(&mut self) -> Result<bool> {
        if let Some(mapping) = &self.mapping {
            self.gpu.poll(wgpu::PollType::Poll)?;
            let Ok(outcome) = mapping.try_recv() else { return Ok(false) };
            self.mapping = None;
            outcome.map_err(failure)?;
        }
        Ok(true)
    }

    fn wait(self: Box<Self>) -> Result<T> {
        if let Some(mapping) = self.mapping {
            self.gpu.poll(wgpu::PollType::Wait { submission_index: Some(self.submission), timeout: None })?;
            mapping.recv().map_err(failure)?.map_err(failure)?;
        }
        Ok((self.decode)(&self.buffer.get_mapped_range(..).map_err(failure)?))
    }
}
