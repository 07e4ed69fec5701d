//! The platform on a desktop.

mod background;
#[cfg_attr(windows, path = "zeros_windows.rs")]
#[cfg_attr(not(windows), path = "zeros_unix.rs")]
mod zeros;

use std::path::PathBuf;

use etcetera::BaseStrategy;
use sysinfo::{CGroupLimits, ProcessRefreshKind, ProcessesToUpdate, System};

pub(crate) use self::{background::Background, zeros::Zeros};
use super::Memory;

/// Whether a thread may wait for a device.
pub(crate) const CAN_WAIT: bool = true;

/// The memory of the machine, or of this process's control group if that has less, unless the system
/// does not say. Containers, Slurm and systemd all set their limits by control groups.
pub(crate) fn memory() -> Option<Memory> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    // Not `available_memory`, which on macOS counts the pages that other programs are using.
    let (total, free) = (system.total_memory(), system.total_memory().saturating_sub(system.used_memory()));
    let Some(group) = control_group(&mut system) else { return Some(Memory { total, free }) };
    // A group's file cache is given up on demand, so only its resident memory counts as used.
    Some(Memory { total: total.min(group.total_memory), free: free.min(group.total_memory.saturating_sub(group.rss)) })
}

fn control_group(system: &mut System) -> Option<CGroupLimits> {
    let pid = sysinfo::get_current_pid().ok()?;
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    // Some containers hide the process's group, and show their own as the root.
    system.process(pid)?.cgroup_limits().or_else(|| system.cgroup_limits())
}

/// The bytes that a device has free, where wgpu would not refuse an allocation of more. Metal grants
/// it, and then fails the work that uses it.
#[cfg(target_vendor = "apple")]
#[expect(unsafe_code, reason = "wgpu has no safe way to ask Metal for its budget")]
pub(crate) fn free_on_device(device: &wgpu::Device) -> Option<u64> {
    use objc2_metal::MTLDevice;
    // SAFETY: the device is only asked for two numbers. It is neither changed nor destroyed.
    let metal = unsafe { device.as_hal::<wgpu::hal::api::Metal>() }?;
    let metal = metal.raw_device();
    Some(metal.recommendedMaxWorkingSetSize().saturating_sub(metal.currentAllocatedSize() as u64))
}

/// Here wgpu refuses an allocation that the device has no room for.
#[cfg(not(target_vendor = "apple"))]
pub(crate) fn free_on_device(_: &wgpu::Device) -> Option<u64> {
    None
}

pub(crate) fn processor_name() -> String {
    let Ok(mut system) = System::new() else { return "CPU".into() };
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    system.cpus().first().map_or("CPU", |cpu| cpu.brand().trim()).to_owned()
}

/// Our folder in the user's cache, which may not exist yet.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("toruslife"))
}
