//! Timing a submission on the device, where frames and other engines do not add to it.

use std::time::Duration;

use super::device::Gpu;

/// The device's clock at the start of a submission and at its end.
pub(super) type Ticks = [u64; 2];

pub(super) struct Stopwatch {
    queries: wgpu::QuerySet,
    /// Holds the [`Ticks`] afterwards.
    pub reading: wgpu::Buffer,
}

impl Stopwatch {
    pub const FEATURE: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY;

    pub fn new(gpu: &Gpu) -> Self {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        Self {
            queries: gpu.device().create_query_set(&descriptor),
            reading: gpu.buffer("ticks", size_of::<Ticks>() as u64, usage),
        }
    }

    pub fn timestamp_writes(&self) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        }
    }

    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..2, &self.reading, 0);
    }

    /// The time between two ticks, unless the driver left either out.
    pub fn elapsed(gpu: &Gpu, [start, end]: Ticks) -> Option<Duration> {
        let is_plausible = 0 < start && start < end && end < u64::MAX;
        let nanoseconds = end.wrapping_sub(start) as f64 * f64::from(gpu.queue().get_timestamp_period());
        is_plausible.then(|| Duration::from_nanos(nanoseconds as u64))
    }
}
