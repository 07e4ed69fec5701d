//! Timing everything but generations.

use std::{
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use toruslife::{
    engine::Gpu,
    format::{self, Format},
    model::Torus,
    render::{Camera, Picture, Renderer},
    simulation::{Simulation, Start},
};

use super::{
    machine::{Machine, seconds, soup},
    table::{Figure, Table},
};
use crate::app::{self, Engines, Session};

const PICTURE: Picture = Picture { width: 1920, height: 1080, display_scale: 1.0 };
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub fn headless(machine: &Machine, table: &mut Table) -> Result<()> {
    for torus in machine.usual_sizes()? {
        let simulation = &mut machine.simulation(torus, soup(torus))?;
        table.add("soup fill", torus, Figure::Seconds(machine.median(|| seconds(simulation, Simulation::reset))?))?;
        let count = machine.median(|| {
            simulation.run(1)?;
            seconds(simulation, Simulation::measure)
        })?;
        table.add("count and bounding box", torus, Figure::Seconds(count))?;
        let report = machine
            .median(|| seconds(simulation, |simulation| simulation.run(1).and_then(|()| simulation.measure())))?;
        table.add("a generation of --every 1", torus, Figure::Seconds(report))?;

        simulation.reset()?;
        let (mut text, expected) = (Vec::new(), simulation.measure()?);
        let save = machine.median(|| {
            text.clear();
            seconds(simulation, |simulation| simulation.save(&mut text, Format::Rle))
        })?;
        table.add("save RLE to memory", torus, Figure::BytesPerSecond(text.len() as f64 / save))?;
        let load = machine.median(|| {
            seconds(simulation, |simulation| anyhow::Ok(simulation.load(Start::Document(format::read(&text[..])?))?))
        })?;
        ensure!(simulation.measure()? == expected, "the soup did not survive saving and loading");
        table.add("load RLE from memory", torus, Figure::BytesPerSecond(text.len() as f64 / load))?;
    }

    let whole_process = machine.median(|| {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(["run", "glider", "--size", "64", "--gens", "4", "--engine", &machine.kind.to_string()])
            .stdout(Stdio::null());
        let start = Instant::now();
        ensure!(command.status()?.success(), "{command:?} failed");
        Ok(start.elapsed().as_secs_f64())
    })?;
    table.add("whole process, glider", Torus::new(64, 64)?, Figure::Seconds(whole_process))
}

pub fn window(machine: &Machine, table: &mut Table) -> Result<()> {
    let Some(gpu) = &machine.gpu else { return Ok(()) };
    let target = off_screen(gpu);
    let finish = || gpu.device().poll(wgpu::PollType::wait_indefinitely());
    // Showing a frame that software drew waits for it. A failure shows at the next call.
    let present = || _ = gpu.is_software().then(finish);
    for torus in machine.usual_sizes()? {
        let mut simulation = machine.simulation(torus, soup(torus))?;
        let renderer = Renderer::new(gpu, FORMAT);
        for (zoom, cell_size) in [("16:1", 16.0), ("1:1", 1.0), ("1:4", 0.25), ("1:16", 0.0625), ("furthest", 0.0)] {
            let camera = Camera::new(torus, PICTURE, cell_size);
            let frame = machine.median(|| {
                simulation.run(1)?;
                seconds(&mut simulation, |simulation| {
                    renderer.draw(simulation.engine(), &camera, &target)?;
                    anyhow::Ok(finish()?)
                })
            })?;
            table.add(&format!("1920x1080 frame, zoom {zoom}"), torus, Figure::Seconds(frame))?;
        }

        let engines = Engines { torus, named: None, max_memory: None };
        let mut session = Session::new(simulation, String::new(), engines, gpu, FORMAT, PICTURE)?;
        (0..32).try_for_each(|_| session.obey(app::Command::Faster, None))?;
        let rate = machine.median(|| {
            session.obey(app::Command::Reset, None)?;
            session.obey(app::Command::StartOrPause, None)?;
            finish()?;
            let start = Instant::now();
            // A soup would grow old in a longer run on a fast card.
            while start.elapsed() < Duration::from_secs(2) && session.generation() < 3000 {
                let next = session.tick()?;
                if session.frame_due().is_some_and(|due| due <= Instant::now()) {
                    session.draw(&target, present)?;
                }
                std::thread::sleep(next.map_or(Duration::ZERO, |next| next.saturating_duration_since(Instant::now())));
            }
            finish()?;
            Ok(session.generation() as f64 * torus.area() as f64 / start.elapsed().as_secs_f64())
        })?;
        table.add("young soup, window at full speed", torus, Figure::SkippingRate(rate))?;
    }
    Ok(())
}

fn off_screen(gpu: &Gpu) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("off screen"),
        size: wgpu::Extent3d { width: PICTURE.width, height: PICTURE.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    gpu.device().create_texture(&descriptor).create_view(&Default::default())
}
