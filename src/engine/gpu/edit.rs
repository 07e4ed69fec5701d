//! Moving cells in and out through a staging buffer, and renewing margins and halos.

use super::{
    commands::Job,
    device::Gpu,
    layout::{Layout, SlabArea, TEXEL_BYTES, TEXEL_CELLS},
    shaders::Utility,
    slabs::{Side, Slabs},
};
use crate::{
    engine::{Ink, Pending, Result},
    model::{Rect, Soup, Tile},
};

/// `Area` of cells.wgsl.
#[derive(Clone, Copy, Default, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Area {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl From<Rect> for Area {
    fn from(rect: Rect) -> Self {
        Self { left: rect.left as u32, top: rect.top as u32, right: rect.right as u32, bottom: rect.bottom as u32 }
    }
}

/// `Edit` of edit.wgsl.
#[derive(Clone, Copy, Default, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Edit {
    pub area: Area,
    pub origin: [i32; 2],
    pub seed: [u32; 2],
    pub threshold: u32,
    pub all_alive: u32,
    pub painting: u32,
    pub ink: u32,
}

/// Transfers go in chunks, because a staging buffer that cannot be allocated loses the device.
const MOST_STAGED_BYTES: u64 = 16 << 20;

/// Reads and changes a torus's cells. Its rectangles are counted from the torus's top-left cell.
pub(super) struct Editor {
    gpu: Gpu,
    staging: wgpu::Buffer,
    /// The latest large upload, for which the driver may still hold memory.
    last_upload: Option<wgpu::SubmissionIndex>,
}

/// The rectangle widened to whole texels.
fn in_whole_texels(rect: Rect) -> Rect {
    let cells = i64::from(TEXEL_CELLS);
    Rect { left: rect.left / cells * cells, right: (rect.right + cells - 1) / cells * cells, ..rect }
}

fn texels(rect: Rect) -> u64 {
    in_whole_texels(rect).width() / u64::from(TEXEL_CELLS) * rect.height()
}

impl Editor {
    pub fn new(gpu: &Gpu, layout: &Layout) -> Self {
        let whole = TEXEL_BYTES * u64::from(layout.columns) * u64::from(layout.torus.height());
        let bytes = whole.min(MOST_STAGED_BYTES).min(gpu.device().limits().max_storage_buffer_binding_size);
        Self { gpu: gpu.clone(), staging: gpu.storage("staging", bytes), last_upload: None }
    }

    /// Cuts an area into chunks that fit the staging buffer.
    fn chunks(&self, area: Rect) -> impl Iterator<Item = Rect> + use<> {
        let room = self.staging.size() / TEXEL_BYTES;
        let whole = in_whole_texels(area);
        let columns = (whole.width() / u64::from(TEXEL_CELLS)).min(room);
        whole.pieces(columns * u64::from(TEXEL_CELLS), room / columns).filter_map(move |chunk| chunk.intersection(area))
    }

    fn chunks_by_slab(&self, layout: &Layout, rect: Rect) -> Vec<SlabArea> {
        layout
            .slab_areas(rect)
            .flat_map(|slab_area| self.chunks(slab_area.area).map(move |area| SlabArea { area, ..slab_area }))
            .collect()
    }

    fn job(&self, utility: Utility, slab: usize, area: Rect, edit: Edit) -> Job {
        Job::new(&self.gpu, utility, slab, texels(area) as u32, &Edit { area: area.into(), ..edit }, &self.staging)
    }

    /// A job that stages a change, and the one that commits it.
    fn stage_and_commit(&self, utility: Utility, slab: usize, area: Rect, edit: Edit) -> [Job; 2] {
        let stage = self.job(utility, slab, area, edit);
        let commit = stage.with_utility(Utility::Commit);
        [stage, commit]
    }

    fn submit(&self, slabs: &Slabs, jobs: &[Job]) -> Result<wgpu::SubmissionIndex> {
        let mut commands = slabs.commands(None);
        jobs.iter().for_each(|job| slabs.run(&mut commands, job));
        commands.submit()
    }

    /// Empties both textures, so that every tile sleeps. A submission takes on at most so many cells.
    pub fn clear(&self, layout: &Layout, slabs: &mut Slabs, most_cells: u64) -> Result<()> {
        let mut commands = slabs.commands(None);
        slabs.refresh_flags(&mut commands);
        for (slab, grid) in layout.slabs.iter().map(|slab| slab.grid).enumerate() {
            let with_copies = Rect::new(0, 0, (grid.columns * TEXEL_CELLS).into(), grid.rows.into());
            for band in (SlabArea { slab, area: with_copies, to_torus: 0 }).bands(most_cells) {
                commands.make_room(band.cells(), most_cells)?;
                let tiles_down = (band.area.height() as u32).div_ceil(grid.tile_rows) + 1;
                let job = self.job(Utility::Clear, slab, band.area, Edit::default());
                let job = job.with_invocations(grid.columns * tiles_down);
                slabs.run_on(Side::Current, &mut commands, &job);
                slabs.run_on(Side::Other, &mut commands, &job);
            }
        }
        slabs.run_on_flags(&mut commands, Utility::ClearFlags);
        commands.submit().map(drop)
    }

    /// Sows a soup over `rect`, which has the soup's size.
    pub fn sow(&self, layout: &Layout, slabs: &Slabs, soup: &Soup, rect: Rect) -> Result<()> {
        let threshold = soup.density.threshold();
        for SlabArea { slab, area, to_torus } in self.chunks_by_slab(layout, rect) {
            let edit = Edit {
                origin: [-rect.left as i32, (to_torus - rect.top) as i32],
                seed: [soup.seed as u32, (soup.seed >> 32) as u32],
                threshold: threshold.unwrap_or(0),
                all_alive: threshold.is_none().into(),
                ..Edit::default()
            };
            self.submit(slabs, &self.stage_and_commit(Utility::Sow, slab, area, edit))?;
        }
        Ok(())
    }

    /// Writes a tile over `rect`, which has the tile's size. With an ink, it paints only the tile's live cells.
    pub fn write(&mut self, layout: &Layout, slabs: &Slabs, tile: &Tile, rect: Rect, ink: Option<Ink>) -> Result<()> {
        let edit = Edit {
            painting: ink.is_some().into(),
            ink: if ink == Some(Ink::Alive) { !0 } else { 0 },
            ..Edit::default()
        };
        let to_tile = tile.rect().relative_to(rect).corner();
        for SlabArea { slab, area, to_torus } in self.chunks_by_slab(layout, rect) {
            let chunk = tile.cropped(in_whole_texels(area).moved(to_tile.x, to_tile.y + to_torus));
            self.gpu.queue().write_buffer(&self.staging, 0, bytemuck::cast_slice(chunk.words()));
            let upload = self.submit(slabs, &self.stage_and_commit(Utility::Insert, slab, area, edit))?;
            // A large pattern must not pile up in the driver's memory as well.
            if texels(area) * TEXEL_BYTES >= MOST_STAGED_BYTES / 256
                && let Some(previous) = self.last_upload.replace(upload)
            {
                self.gpu.poll(wgpu::PollType::Wait { submission_index: Some(previous), timeout: None })?;
            }
        }
        Ok(())
    }

    /// Reads the cells of `rect`, into a tile that is in the torus's own coordinates.
    pub fn fetch(&self, layout: &Layout, slabs: &Slabs, rect: Rect) -> Result<Pending<Tile>> {
        let mut chunks = Vec::new();
        for SlabArea { slab, area, to_torus } in self.chunks_by_slab(layout, rect) {
            let mut commands = slabs.commands(None);
            slabs.run(&mut commands, &self.job(Utility::Extract, slab, area, Edit::default()));
            let staged = self.staging.slice(..texels(area) * TEXEL_BYTES);
            let chunk = commands.fetch(&[staged], move |bytes| {
                let mut chunk = Tile::empty(in_whole_texels(area).moved(0, to_torus));
                bytemuck::cast_slice_mut(chunk.words_mut()).copy_from_slice(bytes);
                chunk
            })?;
            chunks.push(chunk);
        }
        let corner = layout.torus.rect().corner();
        Ok(Pending::gathering(chunks, move |chunks| {
            let mut tile = Tile::empty(rect);
            chunks.iter().for_each(|chunk| tile.overlay(chunk));
            tile.moved(corner.x, corner.y)
        }))
    }

    /// The jobs that make every margin and halo afresh.
    pub fn renewal(&self, layout: &Layout) -> Vec<Job> {
        let (width, halo) = (i64::from(layout.torus.width()), i64::from(layout.halo));
        let ring = i64::from(layout.columns * TEXEL_CELLS);
        let own_bottom = |slab: usize| i64::from(layout.slabs[slab].grid.rows) - halo;
        let mut jobs = Vec::new();
        if ring > width {
            for SlabArea { slab, area, .. } in self
                .chunks_by_slab(layout, Rect { left: width, top: 0, right: ring, bottom: layout.torus.height().into() })
            {
                jobs.extend(self.stage_and_commit(Utility::FillMargin, slab, area, Edit::default()));
            }
        }
        if halo == 0 {
            return jobs;
        }
        // Halos come second, so that they take the new margins with them.
        for upper in 0..layout.slabs.len() {
            let lower = (upper + 1) % layout.slabs.len();
            for rows in self.chunks(Rect { left: 0, top: 0, right: ring, bottom: halo }) {
                let down = ((upper, own_bottom(upper) - halo), (lower, 0));
                let up = ((lower, halo), (upper, own_bottom(upper)));
                for ((source, source_top), (target, target_top)) in [down, up] {
                    jobs.push(self.job(Utility::Extract, source, rows.moved(0, source_top), Edit::default()));
                    jobs.extend(self.stage_and_commit(
                        Utility::Insert,
                        target,
                        rows.moved(0, target_top),
                        Edit::default(),
                    ));
                }
            }
        }
        jobs
    }
}
