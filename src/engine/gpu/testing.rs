//! What the unit tests share.

use super::kernel::Kernel;

/// A card of this vendor's.
pub(super) fn adapter(vendor: u32) -> wgpu::AdapterInfo {
    wgpu::AdapterInfo { vendor, ..wgpu::AdapterInfo::new(wgpu::DeviceType::DiscreteGpu, wgpu::Backend::Vulkan) }
}

pub(super) fn any_kernel() -> Kernel {
    Kernel::default_for(&adapter(0x10de))
}
