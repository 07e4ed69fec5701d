//! The render pass, off screen.

use toruslife::{
    engine::{CellSource, Change, Engine, HashLifeEngine, ReferenceEngine},
    model::{Point, Rect, Rule, Torus, Universe},
    render::{self, Camera, Look, Palette, Picture, Pixel, Renderer},
};

use crate::support::{Contender, GPU, built_in, run, soup, torus};

const SIDE: u32 = 256;
const PICTURE: Picture = Picture { width: SIDE, height: SIDE, display_scale: 1.0 };

#[derive(PartialEq)]
struct Image(Vec<[u8; 4]>);

impl Image {
    fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.0[(y * SIDE + x) as usize]
    }
}

/// Draws with the render pass, and checks that its twin on the CPU agrees.
fn draw(engine: &mut dyn Engine, camera: &Camera) -> Image {
    let (image, twin) =
        (render_pass(engine, camera), render::Image::draw(engine, camera, Look::default()).unwrap().wait().unwrap());
    for (index, (pixel, twin)) in image.0.iter().zip(twin.pixels).enumerate() {
        assert!(
            pixel.iter().zip(twin).all(|(a, b)| a.abs_diff(b) <= 1),
            "pixel {index}: {pixel:?} and {twin:?} from {camera:?}"
        );
    }
    image
}

fn render_pass(engine: &mut dyn Engine, camera: &Camera) -> Image {
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let size = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let dimension = wgpu::TextureDimension::D2;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    };
    let texture = GPU.device().create_texture(&descriptor);
    Renderer::new(&GPU, format).draw(engine, camera, &texture.create_view(&Default::default())).unwrap();

    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let buffer = GPU.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * SIDE * SIDE).into(),
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    let mut encoder = GPU.device().create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        size,
    );
    let (mapped, mapping) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |outcome| mapped.send(outcome).unwrap());
    GPU.queue().submit([encoder.finish()]);
    GPU.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapping.recv().unwrap().unwrap();
    Image(bytemuck::cast_slice(&buffer.get_mapped_range(..).unwrap()).to_vec())
}

fn gpu_engine(torus: Torus) -> Box<dyn Engine> {
    Contender::Gpu(crate::support::untuned()).engine(torus, Rule::LIFE)
}

#[test]
fn close_up_cells_are_crisp_squares_between_grid_lines() {
    // So far along that a float alone would misplace them.
    let torus = torus(100_000_001, 20);
    let glider = built_in("glider");
    let mut engine = Contender::Cpu.engine(torus, Rule::LIFE);
    engine.apply(&Change::Write(glider.clone())).unwrap();
    let image = draw(&mut *engine, &Camera::new(torus, PICTURE, 16.0));

    let (line, dead, alive) = (image.at(0, 8), image.at(8, 8), image.at(136, 120));
    assert!(dead[1] < line[1] && line[1] < 80 && alive[1] > 200, "{dead:?} {line:?} {alive:?}");
    for Point { x, y } in Rect::new(0, 0, SIDE.into(), SIDE.into()).points() {
        let cell = if glider.get(Point { x: x / 16 - 8, y: y / 16 - 8 }) { alive } else { dead };
        assert_eq!(image.at(x as u32, y as u32), if x % 16 == 0 || y % 16 == 0 { line } else { cell }, "({x}, {y})");
    }
}

#[test]
fn a_lone_glider_shows_from_any_distance() {
    let torus = torus(5000, 3001);
    let (mut empty, mut engine) = (gpu_engine(torus), gpu_engine(torus));
    engine.apply(&Change::Write(built_in("glider"))).unwrap();
    let mut camera = Camera::new(torus, PICTURE, 1.0);
    for _ in 0..12 {
        camera.zoom_about(camera.middle(), 0.7);
        let (without, with) = (draw(&mut *empty, &camera), draw(&mut *engine, &camera));
        assert!(
            with.0.iter().zip(&without.0).any(|(with, without)| with[2] > without[2].saturating_add(80)),
            "{camera:?}"
        );
    }
}

#[test]
fn the_wrap_shows_as_a_seam_and_dimmed_copies() {
    let torus = torus(32, 32);
    let mut engine = gpu_engine(torus);
    engine.apply(&Change::Write(built_in("block").moved(-12, 0))).unwrap();
    let image = draw(&mut *engine, &Camera::new(torus, PICTURE, 4.0));

    let (block, copy, dead) = (image.at(80, 128), image.at(80 + 128, 128), image.at(128, 128));
    assert!(block[1] > copy[1] + 80 && copy[1] > dead[1] + 80, "{block:?} {copy:?} {dead:?}");
    for [red, _, blue, _] in [image.at(64, 100), image.at(192, 100), image.at(100, 64), image.at(100, 192)] {
        assert!(red > 2 * blue);
    }
}

#[test]
fn every_engine_draws_the_same_picture() {
    let torus = torus(777, 411);
    let mut engines = [
        Box::new(ReferenceEngine::new(torus, Rule::LIFE).unwrap()),
        gpu_engine(torus),
        Contender::Cpu.engine(torus, Rule::LIFE),
    ];
    engines.iter_mut().for_each(|engine| engine.apply(&Change::Sow(soup(0.1, 4, torus.rect()))).unwrap());
    for cell_size in [3.0, 1.0, 0.4, 0.12] {
        let mut camera = Camera::new(torus, PICTURE, cell_size);
        camera.pan(Pixel { x: 380.0 * cell_size, y: 200.0 * cell_size });
        let [reference, gpu, cpu] = engines.each_mut().map(|engine| draw(&mut **engine, &camera));
        assert!(gpu == reference && cpu == reference, "{camera:?}");
    }
}

#[test]
fn the_plane_looks_the_same_however_far_out() {
    let pictures = |offset: i64| {
        let cells = soup(0.3, 6, Rect::new(offset, -offset, 100, 60));
        let mut engine = HashLifeEngine::new(Rule::LIFE, None).unwrap();
        engine.apply(&Change::Sow(cells)).unwrap();
        let mut camera = Camera::new(Universe::Plane, PICTURE, 1.0);
        camera.fit(cells.rect);
        [4.0, 0.1, 0.1, 0.001].map(|factor| {
            camera.zoom_about(Pixel { x: 100.0, y: 150.0 }, factor);
            draw(&mut engine, &camera)
        })
    };
    let near = pictures(0);
    assert!(near.iter().all(|image| image.0.iter().any(|pixel| pixel[2] > 120)));
    assert!(pictures(1 << 50) == near && pictures(1 << 62) == near);
}

#[test]
fn births_and_deaths_have_their_own_colours() {
    let torus = torus(16, 16);
    let mut engine = gpu_engine(torus);
    engine.apply(&Change::Write(built_in("blinker"))).unwrap();
    run(&mut *engine, 1);
    let image = draw(&mut *engine, &Camera::new(torus, PICTURE, 16.0));
    let Palette { alive, born, died, .. } = Palette::DARK;
    for (x, y, colour) in [(136, 136, alive), (136, 120, born), (120, 136, died)] {
        assert!(image.at(x, y).iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= 1), "({x}, {y})");
    }
}

#[test]
fn density_shows_however_many_cells_a_pixel_has() {
    let middles = [1 << 14, 1 << 50].map(|generations| {
        let mut engine = HashLifeEngine::new(Rule::LIFE, None).unwrap();
        engine.apply(&Change::Write(built_in("max"))).unwrap();
        run(&mut engine, generations);
        let mut camera = Camera::new(Universe::Plane, PICTURE, 1.0);
        camera.fit(engine.measure().unwrap().wait().unwrap().bounds.unwrap());
        draw(&mut engine, &camera).at(140, 140)
    });
    assert_eq!(middles[0], middles[1]);
}
