//! Bringing bytes back from the device.

use std::sync::mpsc;

use super::{
    device::Gpu,
    errors::failure,
    proof::{Proof, Submission},
};
use crate::engine::{EngineError, Pending, Result, pending::Source};

struct Readback<F> {
    gpu: Gpu,
    /// The bytes that were asked for, and then the ticket that the device had acknowledged.
    buffer: wgpu::Buffer,
    submission: Submission,
    /// Receives the outcome of mapping the buffer. `None` once that has arrived.
    mapping: Option<mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>>,
    decode: F,
}

/// Submits `encoder` with a copy of these slices, one after another, at its end.
pub(super) fn submit_and_fetch<T>(
    gpu: &Gpu,
    proof: &Proof,
    mut encoder: wgpu::CommandEncoder,
    sources: &[wgpu::BufferSlice<'_>],
    decode: impl Fn(&[u8]) -> T + Send + 'static,
) -> Pending<T> {
    let sources = [sources, &[proof.acknowledged.slice(..)]].concat();
    let size = sources.iter().map(wgpu::BufferSlice::size).sum();
    let buffer = gpu.buffer("readback", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let mut offset = 0;
    for source in sources {
        encoder.copy_buffer_to_buffer(source.buffer(), source.offset(), &buffer, offset, source.size());
        offset += source.size();
    }
    let submission = proof.submit(gpu, [encoder.finish()]);
    let (sender, mapping) = mpsc::channel();
    // Sending fails only if the `Pending` has been dropped, which does no harm.
    buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
    Pending::new(Readback { gpu: gpu.clone(), buffer, submission, mapping: Some(mapping), decode })
}

impl<T, F: Fn(&[u8]) -> T + Send> Source<T> for Readback<F> {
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
            self.gpu.poll(wgpu::PollType::Wait { submission_index: Some(self.submission.index), timeout: None })?;
            mapping.recv().map_err(failure)?.map_err(failure)?;
        }
        let bytes = self.buffer.get_mapped_range(..).map_err(failure)?;
        match bytes.strip_suffix(bytemuck::bytes_of(&self.submission.ticket)) {
            Some(proven) => Ok((self.decode)(proven)),
            None => Err(EngineError::WorkNotDone { adapter: self.gpu.name() }),
        }
    }
}
