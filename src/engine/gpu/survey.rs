//! Counting and hashing cells on the device, as a whole and block by block.

use super::{
    Gpu,
    commands::{Commands, Job},
    edit::Area,
    layout::{Layout, Share, TEXEL_CELLS},
    programs::{COUNT_ROWS, Chore},
    slabs::{Side, Slabs},
    tuning::LOWEST_TILE,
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
    buffer: wgpu::Buffer,
}

impl DeviceView {
    /// The buffer, which belongs to the engine's device.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    pub(crate) fn fetch(&self) -> Result<Pending<Vec<u32>>> {
        Commands::new(&self.gpu).fetch(&[self.buffer.slice(..)], |bytes| bytemuck::cast_slice(bytes).to_vec())
    }
}

/// Runs a chore over all the cells, and decodes the totals that it leaves.
fn survey<Sums: bytemuck::AnyBitPattern, T>(
    gpu: &Gpu,
    layout: &Layout,
    slabs: &mut Slabs,
    chore: Chore,
    decode: impl Fn(Sums) -> T + 'static,
) -> Result<Pending<T>> {
    let whole = layout.torus.rect();
    let totals = gpu.storage("totals", size_of::<Sums>() as u64);
    let mut commands = Commands::new(gpu);
    slabs.refresh_flags(&mut commands);
    for Share { slab, area, to_torus } in layout.shares(whole.relative_to(whole)) {
        let survey = Survey { area: area.into(), first_row: (area.top + to_torus) as u32 };
        let invocations = layout.columns * (area.height() as u32).div_ceil(COUNT_ROWS);
        slabs.run(&mut commands, &Job::new(gpu, chore, slab, invocations, &survey, &totals));
    }
    commands.fetch(&[totals.slice(..)], move |bytes| decode(bytemuck::pod_read_unaligned(bytes)))
}

pub(super) fn digest(gpu: &Gpu, layout: &Layout, slabs: &mut Slabs) -> Result<Pending<u64>> {
    survey(gpu, layout, slabs, Chore::Digest, |sums: u64| sums)
}

pub(super) fn measure(gpu: &Gpu, layout: &Layout, slabs: &mut Slabs) -> Result<Pending<Measurement>> {
    let whole = layout.torus.rect();
    survey(gpu, layout, slabs, Chore::Count, move |totals| {
        let Totals { population_low, population_high, bounds: [left, top, right, bottom] } = totals;
        let population = u128::from(population_high) << 32 | u128::from(population_low);
        let bounds = Rect { left: (!left).into(), top: (!top).into(), right: right.into(), bottom: bottom.into() };
        Measurement { population, bounds: (population > 0).then(|| bounds.moved(whole.left, whole.top)) }
    })
}

pub(super) fn view(
    gpu: &Gpu,
    layout: &Layout,
    slabs: &mut Slabs,
    viewport: Viewport,
    side: Side,
) -> Result<DeviceView> {
    let buffer = gpu.storage("view", 4 * viewport.area() as u64);
    let block = 1 << viewport.scale;
    let (piece_width, piece_height) = (TEXEL_CELLS.min(block), LOWEST_TILE.min(block));
    let mut commands = Commands::new(gpu);
    slabs.refresh_flags(&mut commands);
    for part in viewport.parts(layout.torus) {
        for Share { slab, area, to_torus } in layout.shares(part.cells) {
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
                &Job::new(gpu, Chore::Tally, slab, view.pieces_across * pieces_down, &view, &buffer),
            );
        }
    }
    commands.submit()?;
    Ok(DeviceView { gpu: gpu.clone(), buffer })
}
