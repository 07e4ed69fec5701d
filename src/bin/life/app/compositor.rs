//! A session with its panel, drawn into any texture.

use std::time::Duration;

use toruslife::{
    engine::Gpu,
    render::{Camera, Look, Renderer},
};
use web_time::Instant;

use super::{
    Session,
    frames::{FrameContent, Frames},
    history::Result,
    panel::Panel,
    playback::Motion,
    session::Controls,
};

/// The minimap reads the whole universe, so it is redrawn less often than the main view, by this factor.
const MINIMAP_SLOWDOWN: u32 = 12;

/// A picture of the cells, which is kept until it is due to be made again.
struct Layer {
    renderer: Renderer,
    frames: Frames,
}

impl Layer {
    fn due(&self, session: &Session, camera: Camera, look: Look) -> Option<(FrameContent, Instant)> {
        let moment = session.history.engine_moment().filter(|moment| moment.universe() == camera.universe())?;
        let content = FrameContent { moment: moment.clone(), camera, look };
        self.frames.due(&content, session.motion(), session.frame_time).map(|due| (content, due))
    }

    /// Makes the picture again if it is due, and says whether it did.
    fn refresh(&mut self, session: &mut Session, camera: Camera, look: Look, slack: Duration) -> Result<bool> {
        let (due, start) = (self.due(session, camera, look), Instant::now());
        let Some((content, _)) = due.filter(|&(_, due)| due <= start + slack) else { return Ok(false) };
        self.renderer.look = look;
        self.renderer.prepare(session.history.cells()?, &camera)?;
        self.frames.record(content, start);
        Ok(true)
    }
}

pub struct Compositor {
    pub context: egui::Context,
    gpu: Gpu,
    panel: Panel,
    painter: egui_wgpu::Renderer,
    board: Layer,
    minimap: Layer,
    /// The panel as it was last laid out, and the instant that it showed.
    shapes: Vec<egui::epaint::ClippedShape>,
    laid_out_at: Instant,
    /// Textures that are no longer wanted after the next frame.
    textures_to_free: Vec<egui::TextureId>,
    /// When the panel is next out of date.
    repaint_at: Option<Instant>,
}

impl Compositor {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        Panel::prepare(&context);
        let layer = |slowdown| Layer { renderer: Renderer::new(gpu, format), frames: Frames::new(slowdown) };
        Self {
            context,
            gpu: gpu.clone(),
            panel: Panel::default(),
            painter: egui_wgpu::Renderer::new(
                gpu.device(),
                format,
                egui_wgpu::RendererOptions { dithering: false, ..Default::default() },
            ),
            board: layer(1),
            minimap: layer(MINIMAP_SLOWDOWN),
            shapes: Vec::new(),
            laid_out_at: Instant::now(),
            textures_to_free: Vec::new(),
            repaint_at: Some(Instant::now()),
        }
    }

    /// Asks for a frame by this time.
    pub fn repaint_by(&mut self, time: Instant) {
        self.repaint_at = Some(self.repaint_at.map_or(time, |earlier| earlier.min(time)));
    }

    /// Has the panel take in some input, without drawing it.
    pub fn lay_out(&mut self, session: &mut Session, input: egui::RawInput) -> egui::PlatformOutput {
        (session.feedback.changed, self.repaint_at, self.laid_out_at) = (false, None, Instant::now());
        let mut output = self.context.run_ui(input, |ui| self.panel.show(ui, &mut Controls::of(session)));
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        self.repaint_at = delay.and_then(|delay| self.laid_out_at.checked_add(delay));
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(self.gpu.device(), self.gpu.queue(), id, delta));
        }
        self.textures_to_free.extend(output.textures_delta.free.drain());
        self.shapes = output.shapes;
        output.platform_output
    }

    /// When to draw next, if anything on screen is out of date.
    pub fn frame_due(&self, session: &Session) -> Option<Instant> {
        let (now, canvas) = (Instant::now(), &session.canvas);
        let board = self.board.due(session, canvas.camera_at(now), canvas.look);
        let minimap = canvas.overview.and_then(|camera| self.minimap.due(session, camera, minimap_look(canvas.look)));
        let minimap = minimap.filter(|_| session.motion() == Some(Motion::Paused));
        let cells = board.into_iter().chain(minimap).map(|(_, due)| due);
        cells.chain(self.repaint_at).chain(session.feedback.changed.then_some(now)).min()
    }

    /// Draws the cells and the panel as it was last laid out, and has `present` show them.
    pub fn draw(&mut self, session: &mut Session, target: &wgpu::Texture, present: impl FnOnce()) -> Result<()> {
        let (start, look, slack) = (Instant::now(), session.canvas.look, session.frame_time / 2);
        let camera = session.canvas.camera_at(self.laid_out_at);
        let is_fresh = self.board.refresh(session, camera, look, slack)?;
        if let Some(camera) = session.canvas.overview {
            self.minimap.refresh(session, camera, minimap_look(look), Duration::ZERO)?;
        }
        self.paint(target, session.canvas.overview.is_some());
        let drawing = start.elapsed();
        present();
        if is_fresh {
            // Software does its work while a frame is presented. Hardware only waits for the display.
            self.board.frames.cost = if self.gpu.is_software() { start.elapsed() } else { drawing };
        }
        Ok(self.gpu.check()?)
    }

    fn paint(&mut self, target: &wgpu::Texture, with_minimap: bool) {
        let (device, queue, pixels_per_point) = (self.gpu.device(), self.gpu.queue(), self.context.pixels_per_point());
        let meshes = self.context.tessellate(std::mem::take(&mut self.shapes), pixels_per_point);
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &meshes, &screen);

        let view = target.create_view(&Default::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor).forget_lifetime();
        let corners = self.panel.corners;
        for (layer, corner) in [(&self.board, corners.board), (&self.minimap, corners.minimap)]
            .into_iter()
            .take(1 + usize::from(with_minimap))
        {
            layer.renderer.paint(&mut pass, corner.x as u32, corner.y as u32);
        }
        self.painter.render(&mut pass, &meshes, &screen);
        drop(pass);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.textures_to_free.drain(..).for_each(|id| self.painter.free_texture(&id));
    }
}

fn minimap_look(look: Look) -> Look {
    Look { grid_lines: false, changes: false, seams: false, ..look }
}
