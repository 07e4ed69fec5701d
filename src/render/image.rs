//! Drawing on the CPU, which needs no adapter. This mirrors draw.wgsl, and a test checks that the two agree.

use std::iter::repeat_n;

use rayon::prelude::*;

use super::{
    Camera, Colour, Look, Picture,
    scene::{self, Scene},
};
use crate::engine::{CellSource, Pending, Result, View};

/// A picture of a universe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// In reading order.
    pub pixels: Vec<Colour>,
}

type Shade = [f32; 4];

impl Image {
    /// Draws what a camera sees, as [`Renderer`](super::Renderer) does.
    ///
    /// ```
    /// use toruslife::{Simulation, render::{Camera, Image, Look, Picture}};
    ///
    /// let (mut life, look) = (Simulation::of(toruslife::load("block")?)?, Look::default());
    /// let camera = Camera::new(life.universe(), Picture { width: 4, height: 4, display_scale: 1.0 }, 1.0);
    /// let image = Image::draw(life.engine(), &camera, look)?.wait()?;
    /// assert_eq!(image.pixels.iter().filter(|&&pixel| pixel == look.palette.alive).count(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn draw(engine: &mut dyn CellSource, camera: &Camera, look: Look) -> Result<Pending<Self>> {
        let (now, before) = scene::views(engine, camera, look)?;
        let views = std::iter::once(now).chain(before).map(View::into_populations).collect::<Result<_>>()?;
        let (scene, Picture { width, height, .. }) = (Scene::new(camera, look), camera.picture());
        Ok(Pending::gathering(views, move |views| {
            let (now, before) = (&views[0], &views[views.len() - 1]);
            let [columns, rows] = [(0, width), (1, height)].map(|(axis, pixels)| Line::runs(&scene, axis, pixels));
            let stripe = |(row, height): &(Line, usize)| {
                let mut pixels = Vec::with_capacity(width as usize);
                for (column, width) in &columns {
                    let index = (row.block * scene.blocks_across + column.block) as usize;
                    let [red, green, blue, _] = shade(&scene, column, row, now[index], before[index]);
                    pixels.extend(repeat_n([red, green, blue].map(|value| (255.0 * value + 0.5) as u8), *width));
                }
                pixels.repeat(*height)
            };
            let pixels = rows.par_iter().with_min_len(32).map(stripe).collect::<Vec<_>>().concat();
            Self { width, height, pixels }
        }))
    }
}

/// What the pixels of one column, or of one row, have in common.
#[derive(Clone, Copy, PartialEq)]
struct Line {
    /// The block's column or row in the view.
    block: u32,
    block_cells: f32,
    on_grid: bool,
    beyond: bool,
    on_seam: bool,
}

impl Line {
    /// The lines of an axis, each with how many consecutive pixels share it.
    fn runs(scene: &Scene, axis: usize, pixels: u32) -> Vec<(Self, usize)> {
        let lines: Vec<_> = (0..pixels).map(|pixel| Self::new(scene, axis, pixel)).collect();
        lines.chunk_by(PartialEq::eq).map(|run| (run[0], run.len())).collect()
    }

    fn new(scene: &Scene, axis: usize, pixel: u32) -> Self {
        let (pixel, side) = (pixel as f32 + 0.5, scene.torus[axis]);
        let position = scene.corner_offset[axis] + pixel * scene.cells_per_pixel;
        let cell = (scene.corner_cell[axis] + position as u32) % side;
        let (block, blocks) = (cell >> scene.scale, ((side - 1) >> scene.scale) + 1);
        let line = scene.line_pixels * scene.cells_per_pixel;
        Self {
            block: (block + blocks - scene.first_block[axis]) % blocks,
            block_cells: (side - (block << scene.scale)).min(1 << scene.scale) as f32,
            on_grid: position.fract() < line,
            beyond: !(scene.home[axis]..scene.home[axis + 2]).contains(&pixel),
            on_seam: cell as f32 + position.fract() < line && side as f32 > 8.0 * line,
        }
    }
}

fn mix(from: Shade, to: Shade, share: f32) -> Shade {
    std::array::from_fn(|index| from[index] + (to[index] - from[index]) * share)
}

fn shade(scene: &Scene, column: &Line, row: &Line, population: u32, before: u32) -> Shade {
    let [dead, sparse, crowded, alive, born, died, grid, seam, beyond] = scene.colours;
    let mut shade = match (population, population == before) {
        (0, true) => dead,
        (0, false) => died,
        (_, false) => born,
        (_, true) => {
            let level = (population as f32 / (column.block_cells * row.block_cells * scene.cell_area)).sqrt();
            mix(mix(sparse, crowded, (2.0 * level).min(1.0)), alive, (2.0 * level - 1.0).max(0.0))
        }
    };
    if column.on_grid || row.on_grid {
        shade = mix(shade, grid, scene.grid_opacity);
    }
    if column.beyond || row.beyond {
        shade = mix(beyond, shade, 0.45);
    }
    if column.on_seam || row.on_seam {
        shade = mix(shade, seam, scene.seam_opacity);
    }
    shade
}
