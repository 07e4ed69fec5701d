//! The window and its surface.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use toruslife::engine::{EngineError, EngineKind, Gpu, gpu::WarmUp};
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    /// Set while the system says that nobody can see the window.
    pub occluded: bool,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    _warm_up: Option<WarmUp>,
}

impl Screen {
    /// Opens a device that can draw to a window. `named` is the engine that the user asked for.
    pub async fn open(window: Arc<Window>, named: Option<EngineKind>) -> Result<Self> {
        let instance = Gpu::instance();
        let surface = instance.create_surface(Arc::clone(&window)).map_err(|error| {
            log::info!("{error}");
            EngineError::NoAdapter
        })?;
        let gpu = Gpu::request(&instance, Some(&surface), |limits| limits).await?;
        let config = surface.get_default_config(gpu.adapter(), 1, 1).context("the GPU cannot draw to this display")?;
        // egui blends in sRGB, so it wants a target that takes colours as they are.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(gpu.adapter()).formats;
        let format = formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        let config = wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::AutoVsync, ..config };
        let may_step = named.map_or(!gpu.is_software(), |kind| kind == EngineKind::Gpu);
        let _warm_up = may_step.then(|| WarmUp::start(&gpu));
        Ok(Self { window, gpu, occluded: false, instance, surface, config, configured: false, _warm_up })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// In physical pixels. Windows gives a minimised window none.
    fn size(&self) -> [u32; 2] {
        let (size, most) = (self.window.inner_size(), self.gpu.device().limits().max_texture_dimension_2d);
        [size.width.min(most), size.height.min(most)]
    }

    pub fn is_visible(&self) -> bool {
        !self.occluded && !self.size().contains(&0)
    }

    pub fn frame_time(&self) -> Option<Duration> {
        let millihertz = self.window.current_monitor()?.refresh_rate_millihertz()?;
        Duration::from_secs(1000).checked_div(millihertz)
    }

    /// A texture to draw into, unless the system has none to give just now.
    pub fn next_frame(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size @ [width, height] = self.size();
        if !self.is_visible() {
            return Ok(None);
        }
        if !self.configured || size != [self.config.width, self.config.height] {
            (self.config.width, self.config.height, self.configured) = (width, height, true);
            self.surface.configure(self.gpu.device(), &self.config);
            self.gpu.check()?;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => return Ok(Some(frame)),
            // It will do for this frame. A surface cannot be configured while it has one out.
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.configured = false;
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Validation => {}
            CurrentSurfaceTexture::Outdated => self.configured = false,
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(Arc::clone(&self.window)).context("the window was lost")?;
                self.configured = false;
            }
        }
        Ok(self.gpu.check().map(|()| None)?)
    }
}
