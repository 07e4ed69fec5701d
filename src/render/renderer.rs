//! The render pass.

use super::{
    Camera, Look, Picture,
    scene::{self, Scene},
};
use crate::engine::{CellSource, Gpu, Result, View};

const SHADER: &str = include_str!("../../shaders/draw.wgsl");

/// Draws any engine's cells into a texture.
#[derive(Debug)]
pub struct Renderer {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    format: wgpu::TextureFormat,
    prepared: Option<(wgpu::BindGroup, Picture)>,
    /// How the next picture will look.
    pub look: Look,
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
        Self { gpu: gpu.clone(), pipeline, format, prepared: None, look: Look::default() }
    }

    /// Gathers what the camera sees for [`paint`](Self::paint), without waiting for the device.
    pub fn prepare(&mut self, engine: &mut dyn CellSource, camera: &Camera) -> Result<()> {
        let gpu = &self.gpu;
        let on_device = |view| match view {
            View::Device(view) => view.buffer().clone(),
            View::Host(populations) => {
                let buffer = gpu.storage("view", size_of_val(&populations[..]) as u64);
                gpu.queue().write_buffer(&buffer, 0, bytemuck::cast_slice(&populations));
                buffer
            }
        };
        let (now, before) = scene::views(engine, camera, self.look)?;
        let now = on_device(now);
        let before = before.map_or_else(|| now.clone(), on_device);
        let scene =
            gpu.uniform(&Scene { linear_target: self.format.is_srgb().into(), ..Scene::new(camera, self.look) });
        let resources = [&scene, &now, &before].map(wgpu::Buffer::as_entire_binding);
        self.prepared = Some((gpu.bind(&self.pipeline.get_bind_group_layout(0), resources), camera.picture()));
        gpu.check()
    }

    /// Draws what was last prepared into a pass of the caller's, with its top-left corner at this
    /// pixel. It changes the pass's viewport.
    pub fn paint(&self, pass: &mut wgpu::RenderPass<'_>, left: u32, top: u32) {
        let Some((bindings, picture)) = &self.prepared else { return };
        pass.set_viewport(left as f32, top as f32, picture.width as f32, picture.height as f32, 0.0, 1.0);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.draw(0..3, 0..1);
    }

    /// Fills a target of the camera's size with what it sees, without waiting for the device.
    pub fn draw(&mut self, engine: &mut dyn CellSource, camera: &Camera, target: &wgpu::TextureView) -> Result<()> {
        self.prepare(engine, camera)?;
        let gpu = &self.gpu;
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
        self.paint(&mut pass, 0, 0);
        drop(pass);
        gpu.queue().submit([encoder.finish()]);
        gpu.check()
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
                colours,
                home,
                size,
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
                linear_target,
                padding
            }
        );
    }
}
