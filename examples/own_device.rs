//! A program with a wgpu device of its own runs Life on it, and draws that into part of its own
//! render pass. The target here is read back and printed; a game's would be its window.

use std::{error::Error, sync::mpsc};

use toruslife::{
    Rule, Simulation, Torus,
    engine::{Gpu, GpuEngine},
    render::{Camera, Picture, Renderer},
    wgpu,
};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 64, height: 28, depth_or_array_layers: 1 };

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", gun_after(60)?);
    Ok(())
}

fn gun_after(generations: u128) -> Result<String, Box<dyn Error>> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });

    // The cells stay on the device from here on. A game would call `advance` once a frame.
    let gpu = Gpu::from_device(adapter, device.clone(), queue.clone());
    let torus = Torus::new(4096, 4096)?;
    let engine = GpuEngine::new(&gpu, torus, Rule::LIFE)?;
    let mut life = Simulation::new(Box::new(engine), Rule::LIFE, toruslife::load("gosper-gun")?)?;
    life.run(generations)?;

    // A pixel to a cell, with a pixel of our own background round it.
    let mut camera =
        Camera::new(torus, Picture { width: SIZE.width - 2, height: SIZE.height - 2, display_scale: 1.0 }, 1.0);
    camera.centre_on(life.measure()?.bounds.ok_or("nothing is alive")?);
    let mut renderer = Renderer::new(&gpu, FORMAT);
    renderer.prepare(life.engine(), &camera)?;

    let (mut encoder, view) =
        (device.create_command_encoder(&Default::default()), target.create_view(&Default::default()));
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::RED), store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    renderer.paint(&mut pass, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);
    as_text(&device, &queue, &target)
}

fn as_text(device: &wgpu::Device, queue: &wgpu::Queue, target: &wgpu::Texture) -> Result<String, Box<dyn Error>> {
    let (row_bytes, usage) = (4 * SIZE.width, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let size = (row_bytes * SIZE.height).into();
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(target.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, SIZE);
    let (mapped, mapping) = mpsc::channel();
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |outcome| drop(mapped.send(outcome)));
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    mapping.recv()??;

    let character = |pixel: &[u8]| match pixel {
        [255, 0, ..] => '#',
        [_, 128..=255, ..] => 'O',
        _ => ' ',
    };
    let pixels = buffer.get_mapped_range(..)?;
    let rows: Vec<String> =
        pixels.chunks(row_bytes as usize).map(|row| row.chunks(4).map(character).collect()).collect();
    Ok(rows.join("\n"))
}

#[test]
fn the_gun_and_two_gliders_are_drawn_inside_the_border() {
    let text = gun_after(60).unwrap();
    assert_eq!([text.matches('O').count(), text.matches('#').count()], [36 + 2 * 5, 2 * (64 + 26)]);
}
