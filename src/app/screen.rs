//! The window and its surface.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use toruslife::{engine::Gpu, render::Picture};
use wgpu::CurrentSurfaceTexture;
use winit::{dpi::LogicalSize, event_loop::ActiveEventLoop, window::Window};

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    /// Set while the system says that nobody can see the window.
    pub occluded: bool,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
}

impl Screen {
    /// Makes a window, which stays hidden until there is something to show.
    pub fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("life")
            .with_inner_size(LogicalSize::new(1200, 760))
            .with_visible(false);
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let instance = Gpu::instance();
        let surface = instance.create_surface(Arc::clone(&window)).map_err(|error| {
            log::info!("{error}");
            toruslife::engine::EngineError::NoAdapter
        })?;
        let gpu = Gpu::open_with(&instance, Some(&surface), |limits| limits)?;
        let config = surface.get_default_config(gpu.adapter(), 1, 1).context("the GPU cannot draw to this display")?;
        let config = wgpu::SurfaceConfiguration { present_mode: wgpu::PresentMode::AutoVsync, ..config };
        Ok(Self { window, gpu, occluded: false, instance, surface, config, configured: false })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    pub fn picture(&self) -> Picture {
        let (size, most) = (self.window.inner_size(), self.gpu.device().limits().max_texture_dimension_2d);
        Picture {
            width: size.width.min(most),
            height: size.height.min(most),
            display_scale: self.window.scale_factor(),
        }
    }

    pub fn frame_time(&self) -> Option<Duration> {
        let millihertz = self.window.current_monitor()?.refresh_rate_millihertz()?;
        Duration::from_secs(1000).checked_div(millihertz)
    }

    /// A texture of this size to draw into, unless the system has none to give just now.
    pub fn next_frame(&mut self, picture: Picture) -> Result<Option<wgpu::SurfaceTexture>> {
        if !self.configured || (picture.width, picture.height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height, self.configured) = (picture.width, picture.height, true);
            self.surface.configure(self.gpu.device(), &self.config);
            self.gpu.check()?;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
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
