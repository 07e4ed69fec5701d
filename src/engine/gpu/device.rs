//! Opening an adapter, and turning its failures into errors.

use std::{
    pin::pin,
    sync::{Arc, OnceLock},
    task::{Context, Poll, Waker},
};

use super::programs::Programs;
use crate::engine::{EngineError, Result};

/// An open device, with the shaders that have been compiled for it. Clones share both.
#[derive(Clone, Debug)]
pub struct Gpu(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    adapter: wgpu::Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    programs: Programs,
    /// The first failure. wgpu reports them to callbacks, and would otherwise panic.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter, with no window.
    pub fn open() -> Result<Self> {
        pollster::block_on(Self::request(&Self::instance(), None, |limits| limits))
    }

    /// The way in to wgpu, which its environment variables such as `WGPU_BACKEND` can adjust.
    pub fn instance() -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // Validating an indirect dispatch costs another dispatch, and plan.wgsl keeps to the limit.
        descriptor.flags = wgpu::InstanceFlags::empty();
        // Some drivers would rather spill into the machine's memory, and crawl, than refuse.
        descriptor.memory_budget_thresholds.for_resource_creation = Some(98);
        wgpu::Instance::new(descriptor.with_env())
    }

    /// Opens the fastest adapter that can draw to `surface`, with whatever `limit` makes of the
    /// adapter's own limits.
    pub async fn request(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        limit: impl FnOnce(wgpu::Limits) -> wgpu::Limits,
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|error| {
            log::info!("{error}");
            EngineError::NoAdapter
        })?;
        let info = adapter.get_info();
        log::info!(
            "adapter: {} ({:?}, {}, {} {})",
            info.name,
            info.device_type,
            info.backend,
            info.driver,
            info.driver_info
        );

        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limit(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(failure)?;

        let fault = Arc::new(OnceLock::new());
        let (errors, losses) = (Arc::clone(&fault), Arc::clone(&fault));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            errors.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, message| {
            losses.get_or_init(|| format!("the device was lost {message}"));
        });
        Ok(Self(Arc::new(Shared { programs: Programs::new(&device), adapter, device, queue, fault })))
    }

    /// Works on a device of the caller's own, which needs no feature and no more than wgpu's
    /// default limits. Its error handlers are left as they are, so its failures go to those.
    pub fn from_device(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self(Arc::new(Shared { programs: Programs::new(&device), adapter, device, queue, fault: Arc::default() }))
    }

    /// The adapter that the device was opened on.
    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.0.adapter
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// The adapter's name, which a browser may keep to itself.
    pub fn name(&self) -> String {
        Some(self.adapter().get_info().name).filter(|name| !name.is_empty()).unwrap_or_else(|| "WebGPU".into())
    }

    /// Whether the adapter is only a program on the CPU.
    pub fn is_software(&self) -> bool {
        self.device_type() == wgpu::DeviceType::Cpu
    }

    /// Fails if the device ever has.
    pub fn check(&self) -> Result<()> {
        self.0.fault.get().map_or(Ok(()), |fault| Err(failure(fault)))
    }

    pub(super) fn device_type(&self) -> wgpu::DeviceType {
        self.adapter().get_info().device_type
    }

    pub(super) fn programs(&self) -> &Programs {
        &self.0.programs
    }

    pub(super) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        self.device().poll(how).map_err(failure)?;
        self.check()
    }

    /// What `make` makes, unless the device has no memory for it.
    pub(super) fn allocate<T>(&self, make: impl FnOnce() -> T) -> Result<Option<T>> {
        // Whatever is made from a failed allocation is invalid, so those errors are caught too.
        let consequences = self.device().push_error_scope(wgpu::ErrorFilter::Validation);
        let shortage = self.device().push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let made = make();
        match (verdict(shortage), verdict(consequences)) {
            (Some(_), _) => Ok(None),
            (None, Some(error)) => Err(failure(error)),
            (None, None) => self.check().map(|()| Some(made)),
        }
    }

    /// A buffer of zeros.
    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A buffer of zeros that shaders can write, and that can be copied to and from.
    pub(crate) fn storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        self.buffer(
            label,
            size,
            wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
        )
    }

    /// A uniform buffer that holds one value.
    pub(crate) fn uniform(&self, value: &impl bytemuck::NoUninit) -> wgpu::Buffer {
        let bytes = bytemuck::bytes_of(value);
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = self.buffer("uniform", bytes.len().next_multiple_of(16) as u64, usage);
        self.queue().write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// Binds resources to bindings 0, 1 and so on.
    pub(crate) fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device().create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

/// A scope's error. A driver has it at once. A browser cannot be waited for, so there an allocation
/// that has failed shows as an error of its first use.
fn verdict(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}

/// Puts one of wgpu's messages, which run over many lines, on one.
pub(super) fn failure(cause: impl ToString) -> EngineError {
    EngineError::Device(cause.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
}
