//! A torus's memory on a device, and keeping its margins and halos up to date.

use std::ops::Range;

use super::{
    commands::{Commands, Job},
    device::Gpu,
    edit::Editor,
    layout::Layout,
    schedule::Pass,
    slabs::{Slabs, Stepper},
};
use crate::{
    engine::{EngineError, Result},
    memory,
    model::Torus,
    platform,
};

/// Room that a large torus leaves for uploads, views and frames. wgpu takes a failed upload for a
/// lost device, so a torus that only just fitted would be lost at its first edit.
const HEADROOM: u64 = 256 << 20;
const MORE_THAN_ANY_CARD: u64 = 4 << 40;

pub(super) struct DeviceTorus {
    pub layout: Layout,
    pub slabs: Slabs,
    pub editor: Editor,
    /// The jobs that renew the margins and halos, and the generations until those must run.
    renewal: Vec<Job>,
    copies_left: u32,
}

impl DeviceTorus {
    /// An empty torus.
    pub fn new(gpu: &Gpu, layout: Layout) -> Result<Self> {
        let (torus, bytes) = (layout.torus, layout.bytes());
        let headroom = HEADROOM.min(bytes).min(gpu.device().limits().max_buffer_size).next_multiple_of(4);
        ensure_room(gpu, torus, bytes + headroom)?;
        let too_large = || EngineError::DeviceMemory { torus, needed: bytes + headroom, adapter: gpu.name() };

        // Holding the headroom while all else is allocated proves that it will be free afterwards.
        let held = gpu.allocate(|| gpu.storage("headroom", headroom))?.ok_or_else(too_large)?;
        let slabs = Slabs::new(gpu, &layout)?.ok_or_else(too_large)?;
        let editing = gpu.allocate(|| {
            let editor = Editor::new(gpu, &layout);
            (editor.renewal(&layout), editor)
        });
        let (renewal, editor) = editing?.ok_or_else(too_large)?;
        held.destroy();
        Ok(Self { layout, slabs, editor, renewal, copies_left: 0 })
    }

    /// Has the margins and halos renewed before the next pass, as a change of cells or rule requires.
    pub fn outdate_copies(&mut self) {
        self.copies_left = 0;
    }

    /// Does some parts of a pass, as [`Slabs::step`] does.
    pub fn step(&mut self, commands: &mut Commands, pass: Pass, stepper: &Stepper, parts: Range<u32>) {
        if let Some(copies_last) = self.layout.copies_last.filter(|_| parts.start == 0) {
            if self.copies_left < pass.generations {
                self.renewal.iter().for_each(|job| self.slabs.run(commands, job));
                self.copies_left = copies_last;
            }
            self.copies_left -= pass.generations;
        }
        self.slabs.step(commands, pass, stepper, parts);
    }
}

/// Fails if so many bytes are not free. An allocation alone is no test, since it may be overcommitted.
pub(super) fn ensure_room(gpu: &Gpu, torus: Torus, needed: u64) -> Result<()> {
    // Any other adapter takes the machine's memory, and running out of that is fatal.
    if gpu.info().device_type != wgpu::DeviceType::DiscreteGpu {
        memory::ensure(needed).map_err(|shortage| EngineError::Memory { torus, shortage })?;
    }
    if needed > platform::free_on_device(gpu.device()).unwrap_or(MORE_THAN_ANY_CARD) {
        return Err(EngineError::DeviceMemory { torus, needed, adapter: gpu.name() });
    }
    Ok(())
}
