//! Timing the window's own loop, panel and all, drawn off screen.

use std::time::{Duration, Instant};

use anyhow::Result;
use toruslife::{
    EngineOptions, Setup, SetupOptions,
    engine::Gpu,
    model::Torus,
    render::{Camera, Picture, Renderer},
};

use super::{
    harness::{Harness, seconds, soup},
    table::{Figure, Table},
};
use crate::{
    app::{Command, Session, compositor::Compositor},
    setup::NamedSetup,
};

const PICTURE: Picture = Picture { width: 1920, height: 1080, display_scale: 1.0 };
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// A soup would grow old in a longer run on a fast card.
const YOUNG_GENERATIONS: u128 = 3000;
const KEY_PRESSES: u32 = 10;

pub fn frames_and_speed(harness: &Harness, table: &mut Table) -> Result<()> {
    let Some(gpu) = &harness.gpu else { return Ok(()) };
    for torus in harness.usual_sizes()? {
        let mut simulation = harness.simulation(torus, soup(torus))?;
        let (mut renderer, target) = (Renderer::new(gpu, FORMAT), off_screen(gpu).create_view(&Default::default()));
        for (zoom, cell_size) in [("16:1", 16.0), ("1:1", 1.0), ("1:4", 0.25), ("1:16", 0.0625), ("furthest", 0.0)] {
            let camera = Camera::new(torus, PICTURE, cell_size);
            let frame = harness.median(|| {
                simulation.run(1)?;
                seconds(&mut simulation, |simulation| {
                    renderer.draw(simulation.engine(), &camera, &target)?;
                    finish(gpu)
                })
            })?;
            table.add(&format!("1920x1080 frame, zoom {zoom}"), torus, Figure::Seconds(frame))?;
        }
        drop(simulation);

        let mut window = OffScreen::at_full_speed(harness, gpu, torus)?;
        let rate = harness.median(|| {
            window.restart()?;
            let start = Instant::now();
            window.run_until(start + Duration::from_secs(3))?;
            finish(gpu)?;
            Ok(window.generation() as f64 * torus.area() as f64 / start.elapsed().as_secs_f64())
        })?;
        table.add("young soup, window at full speed", torus, Figure::SkippingRate(rate))?;
    }
    Ok(())
}

/// From a key going down, wherever in its work the loop is, until the device has drawn the answer.
pub fn latency(harness: &Harness, table: &mut Table) -> Result<()> {
    let Some(gpu) = &harness.gpu else { return Ok(()) };
    for torus in harness.vast_sizes()? {
        let mut window = OffScreen::at_full_speed(harness, gpu, torus)?;
        for view in ["all in view", "close up"] {
            window.restart()?;
            window.run_until(Instant::now() + Duration::from_secs(2))?;
            let mut waits = Vec::new();
            for press in 0..KEY_PRESSES * harness.runs {
                if window.generation() >= YOUNG_GENERATIONS {
                    window.restart()?;
                }
                let pressed = Instant::now() + Duration::from_millis(30 + u64::from(press) * 37 % 100);
                window.run_until(pressed)?;
                let pressed = pressed.min(Instant::now());
                window.session.ask(if press % 2 == 0 { Command::ZoomIn } else { Command::ZoomOut });
                while !window.turn(Instant::now())? {}
                finish(gpu)?;
                waits.push(pressed.elapsed().as_secs_f64());
            }
            waits.sort_by(f64::total_cmp);
            table.add(&format!("key to frame, {view}, median"), torus, Figure::Seconds(waits[waits.len() / 2]))?;
            table.add(&format!("key to frame, {view}, worst"), torus, Figure::Seconds(waits[waits.len() - 1]))?;
            window.session.canvas.close_up();
        }
    }
    Ok(())
}

struct OffScreen {
    gpu: Gpu,
    session: Session,
    compositor: Compositor,
    target: wgpu::Texture,
}

impl OffScreen {
    fn at_full_speed(harness: &Harness, gpu: &Gpu, torus: Torus) -> Result<Self> {
        let engine = EngineOptions { kind: Some(harness.kind), max_memory: None };
        let options = SetupOptions { universe: Some(torus.into()), engine, ..SetupOptions::default() };
        let setup = NamedSetup { setup: Setup::new(soup(torus), options)?, name: String::new(), torus };
        let mut session = Session::new(setup, Some(gpu.clone()), || ())?;
        (0..32).for_each(|_| session.ask(Command::Faster));
        Ok(Self { gpu: gpu.clone(), session, compositor: Compositor::new(gpu, FORMAT), target: off_screen(gpu) })
    }

    fn generation(&self) -> u128 {
        self.session.history.present().generation()
    }

    fn restart(&mut self) -> Result<()> {
        self.session.ask(Command::NewSoup);
        let camera = *self.session.canvas.camera();
        while self.session.has_pending_work() {
            self.turn(Instant::now())?;
        }
        *self.session.canvas.take_camera() = camera;
        self.session.ask(Command::StartOrPause);
        finish(&self.gpu)
    }

    fn run_until(&mut self, end: Instant) -> Result<()> {
        while Instant::now() < end && self.generation() < YOUNG_GENERATIONS {
            self.turn(end)?;
        }
        Ok(())
    }

    /// One turn of the event loop, which wakes by `latest`. Says whether it drew.
    fn turn(&mut self, latest: Instant) -> Result<bool> {
        let next = self.session.tick()?;
        let is_due = self.compositor.frame_due(&self.session).is_some_and(|due| due <= Instant::now());
        if is_due {
            let size = egui::vec2(PICTURE.width as f32, PICTURE.height as f32);
            let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
            self.compositor.lay_out(&mut self.session, egui::RawInput { screen_rect, ..Default::default() });
            // Showing a frame that software drew waits for it. A failure shows at the next call.
            self.compositor.draw(&mut self.session, &self.target, || {
                if self.gpu.is_software() {
                    _ = finish(&self.gpu);
                }
            })?;
        }
        std::thread::sleep(next.unwrap_or(latest).min(latest).saturating_duration_since(Instant::now()));
        Ok(is_due)
    }
}

fn finish(gpu: &Gpu) -> Result<()> {
    gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    Ok(())
}

fn off_screen(gpu: &Gpu) -> wgpu::Texture {
    gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: Some("off screen"),
        size: wgpu::Extent3d { width: PICTURE.width, height: PICTURE.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}
