//! Proof that the device has done all that it was given.
//!
//! A submission can fail and still be reported complete, as on Metal, and its buffers then read as
//! zeros. So each submission uploads a numbered ticket, and ends with a shader that acknowledges
//! it, but only if the ticket before it was acknowledged. Every read-back brings the last
//! acknowledged number with it. One lost upload, pass or copy breaks the chain for good.

use std::sync::{Mutex, PoisonError};

use super::device::Gpu;

/// `Ticket` of acknowledge.wgsl.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Ticket {
    pub previous: u32,
    pub number: u32,
}

/// One chain of submissions.
#[derive(Debug)]
pub(super) struct Proof {
    last_number: Mutex<u32>,
    ticket: wgpu::Buffer,
    pub acknowledged: wgpu::Buffer,
    pub bindings: wgpu::BindGroup,
}

impl Proof {
    pub fn new(gpu: &Gpu) -> Self {
        let ticket = gpu.uniform(&Ticket { previous: 0, number: 0 });
        let acknowledged = gpu.storage("acknowledged", size_of::<u32>() as u64);
        let bindings =
            gpu.bind(&gpu.pipelines().utility_layout, [ticket.as_entire_binding(), acknowledged.as_entire_binding()]);
        Self { last_number: Mutex::new(0), ticket, acknowledged, bindings }
    }

    /// Submits commands that end in an acknowledgement, and returns the number that it must leave.
    pub fn submit(&self, gpu: &Gpu, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> Submission {
        let mut last_number = self.last_number.lock().unwrap_or_else(PoisonError::into_inner);
        // Odd, so never 0, and from a random start, so not what another chain left in reused memory.
        let number = if *last_number == 0 { fastrand::u32(..) | 1 } else { last_number.wrapping_add(2) };
        let ticket = Ticket { previous: std::mem::replace(&mut last_number, number), number };
        gpu.queue().write_buffer(&self.ticket, 0, bytemuck::bytes_of(&ticket));
        Submission { index: gpu.queue().submit(commands), ticket: number }
    }
}

pub(super) struct Submission {
    pub index: wgpu::SubmissionIndex,
    pub ticket: u32,
}
