//! Counting and hashing cells on the device, as a whole and block by block.
//!
//! No submission takes on more than `most_cells`, so that none keeps the device busy for long.

use std::sync::Arc;

use super::{
    commands::{Commands, Job},
    device::Gpu,
    edit::Area,
    layout::{Layout, SlabArea, TEXEL_CELLS},
    options::LOWEST_TILE,
    proof::Proof,
    shaders::{COUNT_ROWS, Utility},
    slabs::{Side, Slabs},
};
use crate::{
    engine::{Pending, Result},
    model::{Measurement, Rect, Viewport},
};

/// `Survey` of cells.wgsl.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Survey {
    pub area: Area,
    pub first_row: u32,
}

/// `Totals` of count.wgsl.
#[derive(Clone, Copy, bytemuck::AnyBitPattern)]
#[repr(C)]
pub(super) struct Totals {
    pub population_low: u32,
    pub population_high: u32,
    pub bounds: [u32; 4],
}

/// `View` of view.wgsl.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct View {
    pub area: Area,
    pub first_block: [i32; 2],
    pub first_row: u32,
    pub scale: u32,
    pub blocks_across: u32,
    pub piece_width: u32,
    pub piece_height: u32,
    pub pieces_across: u32,
}

/// A view in a storage buffer, a `u32` a block.
#[derive(Debug)]
pub struct DeviceView {
    gpu: Gpu,
    proof: Arc<Proof>,
    buffer: wgpu::Buffer,
}

impl DeviceView {
    /// The buffer, which belongs to the engine's device.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    pub(crate) fn fetch(&self) -> Result<Pending<Vec<u32>>> {
        let commands = Commands::new(&self.gpu, &self.proof, None);
        commands.fetch(&[self.buffer.slice(..)], |bytes| bytemuck::cast_slice(bytes).to_vec())
    }
}

/// Runs a utility over all the cells, and decodes the totals that it leaves.
fn survey<Sums: bytemuck::AnyBitPattern, T>(
    layout: &Layout,
    slabs: &mut Slabs,
    most_cells: u64,
    utility: Utility,
    decode: impl Fn(Sums) -> T + Send + 'static,
) -> Result<Pending<T>> {
    let (gpu, whole) = (&slabs.gpu.clone(), layout.torus.rect());
    let totals = gpu.storage("totals", size_of::<Sums>() as u64);
    let mut commands = slabs.commands(None);
    slabs.refresh_flags(&mut commands);
    for band in layout.slab_areas(whole.relative_to(whole)).flat_map(|slab_area| slab_area.bands(most_cells)) {
        commands.make_room(band.cells(), most_cells)?;
        let SlabArea { slab, area, to_torus } = band;
        let survey = Survey { area: area.into(), first_row: (area.top + to_torus) as u32 };
        let invocations = layout.columns * (area.height() as u32).div_ceil(COUNT_ROWS);
        slabs.run(&mut commands, &Job::new(gpu, utility, slab, invocations, &survey, &totals));
    }
    commands.fetch(&[totals.slice(..)], move |bytes| decode(bytemuck::pod_read_unaligned(bytes)))
}

pub(super) fn digest(layout: &Layout, slabs: &mut Slabs, most_cells: u64) -> Result<Pending<u64>> {
    survey(layout, slabs, most_cells, Utility::Digest, |sums: u64| sums)
}

pub(super) fn measure(layout: &Layout, slabs: &mut Slabs, most_cells: u64) -> Result<Pending<Measurement>> {
    let whole = layout.torus.rect();
    survey(layout, slabs, most_cells, Utility::Count, move |totals| {
        let Totals { population_low, population_high, bounds: [left, top, right, bottom] } = totals;
        let population = u128::from(population_high) << 32 | u128::from(population_low);
        let bounds = Rect { left: (!left).into(), top: (!top).into(), right: right.into(), bottom: bottom.into() };
        Measurement { population, bounds: (population > 0).then(|| bounds.moved(whole.left, whole.top)) }
    })
}

pub(super) fn view(
    layout: &Layout,
    slabs: &mut Slabs,
    most_cells: u64,
    viewport: Viewport,
    side: Side,
) -> Result<DeviceView> {
    let gpu = &slabs.gpu.clone();
    let buffer = gpu.storage("view", 4 * viewport.area() as u64);
    let block = 1 << viewport.scale;
    let (piece_width, piece_height) = (TEXEL_CELLS.min(block), LOWEST_TILE.min(block));
    let mut commands = slabs.commands(None);
    slabs.refresh_flags(&mut commands);
    for part in viewport.parts(layout.torus) {
        for band in layout.slab_areas(part.cells).flat_map(|slab_area| slab_area.bands(most_cells)) {
            commands.make_room(band.cells(), most_cells)?;
            let SlabArea { slab, area, to_torus } = band;
            let view = View {
                area: area.into(),
                first_block: [part.first_block.x as i32, part.first_block.y as i32],
                first_row: (area.top + to_torus) as u32,
                scale: viewport.scale,
                blocks_across: viewport.blocks.width() as u32,
                piece_width,
                piece_height,
                pieces_across: (area.width() as u32).div_ceil(piece_width),
            };
            let pieces_down = (view.first_row % piece_height + area.height() as u32).div_ceil(piece_height);
            slabs.run_on(
                side,
                &mut commands,
                &Job::new(gpu, Utility::Tally, slab, view.pieces_across * pieces_down, &view, &buffer),
            );
        }
    }
    commands.submit()?;
    Ok(DeviceView { gpu: gpu.clone(), proof: slabs.proof.clone(), buffer })
}
