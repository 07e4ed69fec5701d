//! All that colouring a pixel needs to know, apart from the cells.

use super::{Camera, Look, Palette};
use crate::{
    engine::{CellSource, Result, View},
    model::Universe,
};

/// `Scene` of draw.wgsl, which explains its fields.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Scene {
    pub colours: [[f32; 4]; 9],
    pub home: [f32; 4],
    pub size: [f32; 2],
    pub torus: [u32; 2],
    pub corner_cell: [u32; 2],
    pub corner_offset: [f32; 2],
    pub first_block: [u32; 2],
    pub blocks_across: u32,
    pub scale: u32,
    pub cells_per_pixel: f32,
    pub cell_area: f32,
    pub line_pixels: f32,
    pub grid_opacity: f32,
    pub seam_opacity: f32,
    pub linear_target: u32,
    pub padding: [u32; 2],
}

impl Scene {
    pub fn new(camera: &Camera, look: Look) -> Self {
        let (viewport, cell, corner) = (camera.viewport(), camera.pixels_per_cell(), camera.corner());
        let display_scale = camera.picture().display_scale;
        let grid_opacity = if look.grid_lines { ((cell / display_scale - 4.0) / 8.0).clamp(0.0, 1.0) } else { 0.0 };
        let Palette { dead, sparse, crowded, alive, born, died, grid, seam, beyond } = look.palette;
        let block = f64::from(viewport.scale).exp2();
        // The plane is drawn as a torus of the blocks in view, which is too large for its seams to show.
        let plane = Self {
            home: [0.0, 0.0, f32::MAX, f32::MAX],
            torus: [viewport.blocks.width() as u32, viewport.blocks.height() as u32],
            corner_cell: [0; 2],
            corner_offset: corner
                .map(|along| (((along.cell & ((1 << viewport.scale) - 1)) as f64 + along.offset) / block) as f32),
            first_block: [0; 2],
            blocks_across: viewport.blocks.width() as u32,
            scale: 0,
            cells_per_pixel: (cell * block).recip() as f32,
            cell_area: (block * block / viewport.plane_unit() as f64) as f32,
            line_pixels: display_scale.floor().max(1.0) as f32,
            grid_opacity: grid_opacity as f32,
            seam_opacity: 0.0,
            linear_target: 0,
            size: [camera.picture().width, camera.picture().height].map(|side| side as f32),
            padding: [0; 2],
            colours: [dead, sparse, crowded, alive, born, died, grid, seam, beyond]
                .map(|[red, green, blue]| [red, green, blue, 0].map(|value| f32::from(value) / 255.0)),
        };
        let Universe::Torus(torus) = camera.universe() else { return plane };

        let sides = [torus.width(), torus.height()];
        let [left, top] = corner.map(|along| -(along.cell as f64 + along.offset) * cell);
        let [width, height] = sides.map(|cells| (f64::from(cells) * cell).max(1.0));
        Self {
            home: if look.seams { [left, top, left + width, top + height].map(|edge| edge as f32) } else { plane.home },
            torus: sides,
            corner_cell: [0, 1].map(|axis| corner[axis].cell.rem_euclid(sides[axis].into()) as u32),
            corner_offset: corner.map(|along| along.offset as f32),
            first_block: [viewport.blocks.left as u32, viewport.blocks.top as u32],
            scale: viewport.scale,
            cells_per_pixel: cell.recip() as f32,
            cell_area: 1.0,
            seam_opacity: if look.seams { 0.6 } else { 0.0 },
            ..plane
        }
    }
}

/// The view for a camera, and that of the generation before if changes will show.
pub(super) fn views(engine: &mut dyn CellSource, camera: &Camera, look: Look) -> Result<(View, Option<View>)> {
    let viewport = camera.viewport();
    let before = if look.changes && viewport.scale == 0 { engine.view_before(viewport)? } else { None };
    Ok((engine.view(viewport)?, before))
}
