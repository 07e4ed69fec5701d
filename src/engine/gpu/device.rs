//! Opening an adapter, and what all the engines on it share.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use super::{
    errors::{failure, outcome_of},
    pipelines::Pipelines,
};
use crate::engine::{EngineError, Result};

/// The cell updates a second that a device is taken to do until it has shown more: under half of
/// what software manages on two cores.
const LEAST_RATE: u64 = 10_000_000_000;

/// An open device, with the shaders that have been compiled for it. Clones share both.
#[derive(Clone, Debug)]
pub struct Gpu(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    adapter: wgpu::Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    pipelines: Pipelines,
    rate: AtomicU64,
    /// The first failure. wgpu reports them to callbacks, and would otherwise panic.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter, with no window.
    pub fn open() -> Result<Self> {
        pollster::block_on(Self::request(&Self::instance(), None, |limits| limits))
    }

    /// A wgpu instance, which wgpu's environment variables such as `WGPU_BACKEND` can adjust.
    pub fn instance() -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // Validating an indirect dispatch costs another dispatch, and plan.wgsl keeps to the limit.
        descriptor.flags = wgpu::InstanceFlags::empty();
        // Some drivers would rather spill into the machine's memory, which is very slow, than refuse.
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
        Self::on_adapter(adapter, limit).await
    }

    /// Opens an adapter of the caller's choice, with whatever `limit` makes of its own limits.
    pub async fn on_adapter(adapter: wgpu::Adapter, limit: impl FnOnce(wgpu::Limits) -> wgpu::Limits) -> Result<Self> {
        let info = adapter.get_info();
        log::info!(
            "adapter: {} ({:?}, {}, {} {})",
            info.name,
            info.device_type,
            info.backend,
            info.driver,
            info.driver_info
        );

        // Timestamps are for tuning, and a browser blurs them too much for that.
        let is_browser = info.backend == wgpu::Backend::BrowserWebGpu;
        let wanted_features = if is_browser { wgpu::Features::empty() } else { wgpu::Features::TIMESTAMP_QUERY };
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted_features,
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
            losses.get_or_init(|| format!("the device was lost ({message})"));
        });
        Ok(Self::new(adapter, device, queue, fault))
    }

    /// Works on a device of the caller's own, which needs no feature and no more than wgpu's
    /// default limits. Its error handlers are left as they are, so its failures go to those.
    /// Kernels are tuned on it only if it has [`wgpu::Features::TIMESTAMP_QUERY`].
    pub fn from_device(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self::new(adapter, device, queue, Arc::default())
    }

    fn new(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue, fault: Arc<OnceLock<String>>) -> Self {
        let (info, pipelines) = (adapter.get_info(), Pipelines::new(&device));
        Self(Arc::new(Shared { adapter, device, queue, info, pipelines, rate: LEAST_RATE.into(), fault }))
    }

    /// What the adapter says of itself.
    pub fn info(&self) -> &wgpu::AdapterInfo {
        &self.0.info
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
        if self.info().name.is_empty() { "WebGPU".into() } else { self.info().name.clone() }
    }

    /// Whether the adapter is only a program on the CPU.
    pub fn is_software(&self) -> bool {
        self.info().device_type == wgpu::DeviceType::Cpu
    }

    /// Returns the device's first failure, if it has had one.
    pub fn check(&self) -> Result<()> {
        self.0.fault.get().map_or(Ok(()), |fault| Err(failure(fault)))
    }

    pub(super) fn pipelines(&self) -> &Pipelines {
        &self.0.pipelines
    }

    /// The most cell updates a second that dense passes have been seen to do. It errs low.
    pub(super) fn rate(&self) -> f64 {
        self.0.rate.load(Ordering::Relaxed) as f64
    }

    pub(super) fn record_rate(&self, rate: f64) {
        // A browser's clock is so coarse that a submission can seem to take no time.
        if rate.is_finite() {
            self.0.rate.fetch_max(rate as u64, Ordering::Relaxed);
        }
    }

    /// How long so many cell updates take at [`rate`](Self::rate).
    pub(super) fn time_for(&self, updates: f64) -> Duration {
        Duration::try_from_secs_f64(updates / self.rate()).unwrap_or(Duration::MAX)
    }

    pub(super) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        self.device().poll(how).map_err(failure)?;
        self.check()
    }

    /// What `make` makes, unless the device has no memory for it.
    pub(super) fn allocate<T>(&self, make: impl FnOnce() -> T) -> Result<Option<T>> {
        match outcome_of(self.device(), make) {
            Ok(made) => self.check().map(|()| Some(made)),
            Err(wgpu::Error::OutOfMemory { .. }) => Ok(None),
            Err(error) => Err(failure(error)),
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
