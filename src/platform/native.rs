//! A desktop.

use std::io;

use memmap2::{MmapMut, MmapOptions};

use super::Memory;

/// That of the machine, or of the container if that has less, unless the system does not say.
pub(crate) fn memory() -> Option<Memory> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let (total, free) = (system.total_memory(), system.available_memory());
    // A container's file cache is given up on demand, so only its resident memory counts as used.
    let within = |limits: sysinfo::CGroupLimits| Memory {
        total: total.min(limits.total_memory),
        free: free.min(limits.total_memory.saturating_sub(limits.rss)),
    };
    Some(system.cgroup_limits().map_or(Memory { total, free }, within))
}

pub(crate) fn processor_name() -> String {
    let Ok(mut system) = sysinfo::System::new() else { return "CPU".into() };
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    system.cpus().first().map_or("CPU", |cpu| cpu.brand().trim()).to_owned()
}

/// Bytes that start on a cache line, and cost memory only where they have been written.
pub(crate) struct Zeros(MmapMut);

impl Zeros {
    pub fn new(length: usize) -> io::Result<Self> {
        MmapOptions::new().len(length).no_reserve_swap().map_anon().map(Self)
    }

    pub fn ask_for_large_pages(&self) {
        // Only a hint, so a refusal does not matter.
        #[cfg(target_os = "linux")]
        let _ = self.0.advise(memmap2::Advice::HugePage);
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
