//! The render pass.

use super::Camera;
use crate::{
    engine::{Engine, Gpu, Result, View},
    model::Universe,
};

/// `Scene` of draw.wgsl.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Scene {
    home: [f32; 4],
    torus: [u32; 2],
    corner_cell: [u32; 2],
    corner_offset: [f32; 2],
    first_block: [u32; 2],
    blocks_across: u32,
    scale: u32,
    cells_per_pixel: f32,
    cell_area: f32,
    line_pixels: f32,
    grid_opacity: f32,
    seam_opacity: f32,
    linear_target: u32,
}

const SHADER: &str = include_str!("../../shaders/draw.wgsl");

/// Draws any engine's cells into a texture.
#[derive(Debug)]
pub struct Renderer {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    format: wgpu::TextureFormat,
    /// Whether lines fade in between cells as they grow.
    pub grid_lines: bool,
}

impl Renderer {
    /// A renderer for targets of this format. A GPU engine must be on the same device.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = &gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("draw"), source });
        let pipeline = gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("draw"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { gpu: gpu.clone(), pipeline, format, grid_lines: true }
    }

    /// Draws what the camera sees, without waiting for the device.
    pub fn draw(&self, engine: &mut dyn Engine, camera: &Camera, target: &wgpu::TextureView) -> Result<()> {
        let gpu = &self.gpu;
        let populations = match engine.view(camera.viewport())? {
            View::Device(view) => view.buffer().clone(),
            View::Host(populations) => {
                let buffer = gpu.storage("view", size_of_val(&populations[..]) as u64);
                gpu.queue().write_buffer(&buffer, 0, bytemuck::cast_slice(&populations));
                buffer
            }
        };
        let scene = gpu.uniform(&self.scene(camera));
        let bindings = gpu.bind(
            &self.pipeline.get_bind_group_layout(0),
            [scene.as_entire_binding(), populations.as_entire_binding()],
        );

        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue().submit([encoder.finish()]);
        gpu.check()
    }

    fn scene(&self, camera: &Camera) -> Scene {
        let (viewport, cell, corner) = (camera.viewport(), camera.pixels_per_cell(), camera.corner());
        let display_scale = camera.picture().display_scale;
        let grid_opacity = if self.grid_lines { ((cell / display_scale - 4.0) / 8.0).clamp(0.0, 1.0) } else { 0.0 };
        let block = f64::from(viewport.scale).exp2();
        // The plane is drawn as a torus of the blocks in view, which is too large for its seams to show.
        let plane = Scene {
            home: [0.0, 0.0, f32::MAX, f32::MAX],
            torus: [viewport.blocks.width() as u32, viewport.blocks.height() as u32],
            corner_cell: [0; 2],
            corner_offset: corner
                .map(|along| (((along.cell & ((1 << viewport.scale) - 1)) as f64 + along.offset) / block) as f32),
            first_block: [0; 2],
            blocks_across: viewport.blocks.width() as u32,
            scale: 0,
            cells_per_pixel: (cell * block).recip() as f32,
            cell_area: (block * block) as f32,
            line_pixels: display_scale.floor().max(1.0) as f32,
            grid_opacity: grid_opacity as f32,
            seam_opacity: 0.0,
            linear_target: self.format.is_srgb().into(),
        };
        let Universe::Torus(torus) = camera.universe() else { return plane };

        let sides = [torus.width(), torus.height()];
        let [left, top] = corner.map(|along| -(along.cell as f64 + along.offset) * cell);
        let [width, height] = sides.map(|cells| (f64::from(cells) * cell).max(1.0));
        Scene {
            home: [left, top, left + width, top + height].map(|edge| edge as f32),
            torus: sides,
            corner_cell: [0, 1].map(|axis| corner[axis].cell.rem_euclid(sides[axis].into()) as u32),
            corner_offset: corner.map(|along| along.offset as f32),
            first_block: [viewport.blocks.left as u32, viewport.blocks.top as u32],
            scale: viewport.scale,
            cells_per_pixel: cell.recip() as f32,
            cell_area: 1.0,
            seam_opacity: 0.6,
            ..plane
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::shader_tests::{assert_same_layout, validated};

    #[test]
    fn the_scene_is_laid_out_as_the_shader_expects() {
        assert_same_layout!(
            validated(SHADER),
            Scene {
                home,
                torus,
                corner_cell,
                corner_offset,
                first_block,
                blocks_across,
                scale,
                cells_per_pixel,
                cell_area,
                line_pixels,
                grid_opacity,
                seam_opacity,
                linear_target
            }
        );
    }
}
