//! How a torus of any size is made of textures.
//!
//! The step shader knows only a *slab*: a ring of 128-cell texels by a ring of rows. Two kinds of
//! copy turn slabs into any torus, and keep all seams out of that shader.
//!
//! - A width that is not a multiple of 128 gets a *margin*. The cells that fill up the ring repeat
//!   the torus's first cells and then its last ones, so each edge sees its true neighbours.
//! - A torus too large for one texture is cut into slabs, each with a *halo* of its neighbours'
//!   rows above and below its own.
//!
//! Wrong cells creep inwards from the far side of a copy, a cell a generation. The copies are made
//! afresh before that reaches a real cell.

use std::ops::Range;

use super::kernel::LONGEST_STREAMED_PASS;
use crate::{
    engine::{EngineError, Result},
    model::{Rect, Torus},
};

pub(super) const TEXEL_CELLS: u32 = 128;
pub(super) const TEXEL_BYTES: u64 = 16;

#[derive(Debug)]
pub(super) struct Layout {
    pub torus: Torus,
    /// Texels in a row, margin included.
    pub columns: u32,
    /// Rows of halo above and below each slab.
    pub halo: u32,
    /// How many generations the margins and halos last, or `None` if there are none.
    pub copies_last: Option<u32>,
    pub tile_rows: u32,
    pub slabs: Vec<SlabLayout>,
}

#[derive(Debug)]
pub(super) struct SlabLayout {
    /// The torus's rows that the slab owns.
    pub own_rows: Range<u32>,
    pub grid: Grid,
    pub texture: wgpu::Extent3d,
}

/// `Grid` of cells.wgsl.
#[derive(Clone, Copy, Debug, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Grid {
    pub width: u32,
    pub columns: u32,
    pub rows: u32,
    pub halo: u32,
    pub panel_columns: u32,
    pub page_rows_log2: u32,
    pub pages_across_log2: u32,
    pub tile_rows: u32,
}

/// The part of a rectangle that one slab owns.
#[derive(Clone, Copy, Debug)]
pub(super) struct SlabArea {
    pub slab: usize,
    /// In the slab's own rows, which count its halo.
    pub area: Rect,
    /// What to add to a row of the slab to get the torus's.
    pub to_torus: i64,
}

impl SlabArea {
    /// The area cut into bands of whole rows, each of about so many cells.
    pub fn bands(self, most_cells: u64) -> impl Iterator<Item = Self> {
        let most_cells = most_cells.min(self.area.width().next_multiple_of(64) * self.area.height());
        self.area.bands(most_cells).map(move |area| Self { area, ..self })
    }

    pub fn cells(self) -> u64 {
        self.area.width() * self.area.height()
    }
}

impl Layout {
    /// Lays a torus out, with margins and halos that last for at least `longest_pass` generations.
    pub fn new(torus: Torus, limits: &wgpu::Limits, longest_pass: u32, tile_rows: u32) -> Result<Self> {
        let (columns, margin) = ring(torus.width(), longest_pass);
        let pager = Pager::new(columns, limits);
        let most_rows = pager.most_rows(limits);
        // Where there is room, a halo allows any streamed pass, in case tuning finds a long one faster.
        let roomy_halo = LONGEST_STREAMED_PASS.min(most_rows / 4);
        let halo = if torus.height() <= most_rows { 0 } else { longest_pass.max(roomy_halo) };
        // Evening out may halve a slab, and it must still own the rows that its neighbours copy.
        if most_rows < 4 * halo {
            return Err(EngineError::TooWide(torus));
        }

        let count = torus.height().div_ceil(most_rows - 2 * halo);
        let boundary = |index: u32| (u64::from(index) * u64::from(torus.height()) / u64::from(count)) as u32;
        let slabs = (0..count).map(|index| {
            let own_rows = boundary(index)..boundary(index + 1);
            let rows = own_rows.len() as u32 + 2 * halo;
            let paging = pager.paging(rows);
            let grid = Grid {
                width: torus.width(),
                columns,
                rows,
                halo,
                panel_columns: pager.panel_columns,
                page_rows_log2: paging.rows_log2,
                pages_across_log2: paging.across_log2,
                tile_rows,
            };
            SlabLayout { own_rows, grid, texture: paging.texture }
        });
        let copies_last = [margin / 2, halo].into_iter().filter(|&cells| cells > 0).min();
        Ok(Self { torus, columns, halo, copies_last, tile_rows, slabs: slabs.collect() })
    }

    /// Whether `address` in cells.wgsl needs its long form, which is right for any slab.
    pub fn is_folded(&self) -> bool {
        self.slabs.iter().any(|SlabLayout { grid, .. }| grid.panel_columns < grid.columns || grid.pages_across_log2 > 0)
    }

    /// The device memory that the slabs take.
    pub fn bytes(&self) -> u64 {
        let bytes = |slab: &SlabLayout| {
            2 * (texels(slab.texture) * TEXEL_BYTES + slab.grid.flag_bytes()) + slab.grid.work_list_bytes()
        };
        self.slabs.iter().map(bytes).sum()
    }

    /// Divides a rectangle, counted from the torus's top-left cell, among the slabs.
    pub fn slab_areas(&self, rect: Rect) -> impl Iterator<Item = SlabArea> {
        self.slabs.iter().enumerate().filter_map(move |(slab, SlabLayout { own_rows, .. })| {
            let owned = rect.intersection(Rect { top: own_rows.start.into(), bottom: own_rows.end.into(), ..rect })?;
            let to_torus = i64::from(own_rows.start) - i64::from(self.halo);
            Some(SlabArea { slab, area: owned.moved(0, -to_torus), to_torus })
        })
    }
}

/// The texels in a row, and the cells of margin among them.
fn ring(width: u32, longest_pass: u32) -> (u32, u32) {
    // Where one more texel costs little, it buys a margin that lasts for many passes.
    let least_margin = match width {
        _ if width.is_multiple_of(TEXEL_CELLS) => 0,
        ..1024 => 2 * longest_pass,
        _ => 96.max(2 * longest_pass),
    };
    let columns = (width + least_margin).div_ceil(TEXEL_CELLS);
    (columns, columns * TEXEL_CELLS - width)
}

fn texels(texture: wgpu::Extent3d) -> u64 {
    u64::from(texture.width) * u64::from(texture.height) * u64::from(texture.depth_or_array_layers)
}

impl Grid {
    pub fn tiles(self) -> u32 {
        self.rows.div_ceil(self.tile_rows) * self.columns
    }

    pub fn flag_words(self) -> u32 {
        self.rows.div_ceil(self.tile_rows) * self.columns.div_ceil(32)
    }

    pub fn flag_bytes(self) -> u64 {
        8 * u64::from(self.flag_words())
    }

    /// Room for the header, every tile, and two spare slots for each word of flags.
    pub fn work_list_bytes(self) -> u64 {
        4 * (7 + u64::from(self.tiles()) + 2 * u64::from(self.flag_words()))
    }
}

/// Fits a slab's texels into a texture array, as `address` in cells.wgsl finds them.
struct Pager {
    panels: u32,
    panel_columns: u32,
    most_layers: u32,
    most_rows_log2: u32,
    most_across_log2: u32,
}

struct Paging {
    rows_log2: u32,
    across_log2: u32,
    texture: wgpu::Extent3d,
}

impl Pager {
    fn new(columns: u32, limits: &wgpu::Limits) -> Self {
        let side = limits.max_texture_dimension_2d;
        let panels = columns.div_ceil(side);
        let panel_columns = columns.div_ceil(panels);
        Self {
            panels,
            panel_columns,
            most_layers: limits.max_texture_array_layers,
            most_rows_log2: side.ilog2(),
            most_across_log2: (side / panel_columns).ilog2(),
        }
    }

    fn most_rows(&self, limits: &wgpu::Limits) -> u32 {
        let lines = u64::from(self.most_layers) << (self.most_rows_log2 + self.most_across_log2);
        // A texture is one allocation, as a buffer is. A work list takes up to a 20th as much, and
        // shaders count texels in 31 bits.
        let bytes = limits.max_buffer_size.min(20 * limits.max_storage_buffer_binding_size).min(TEXEL_BYTES << 31);
        let lines_in_bytes = bytes / 16 * 15 / TEXEL_BYTES / u64::from(self.panel_columns);
        (lines.min(lines_in_bytes) / u64::from(self.panels)) as u32
    }

    fn paging(&self, rows: u32) -> Paging {
        let lines = rows * self.panels;
        let paging = |rows_log2: u32, across_log2: u32| {
            let texture = wgpu::Extent3d {
                width: self.panel_columns << across_log2,
                height: lines.min(1 << rows_log2),
                depth_or_array_layers: lines.div_ceil(1 << rows_log2).div_ceil(1 << across_log2),
            };
            Paging { rows_log2, across_log2, texture }
        };
        let needed = u64::from(lines) * u64::from(self.panel_columns);
        (0..=self.most_across_log2)
            .flat_map(|across| (0..=self.most_rows_log2).rev().map(move |rows| paging(rows, across)))
            .filter(|paging| paging.texture.depth_or_array_layers <= self.most_layers)
            .min_by_key(|Paging { texture, .. }| {
                // Drivers pad rows, which matters once there are many of them.
                let padded = texture.depth_or_array_layers > 1 && texture.width < 64;
                (64 * (texels(*texture) - needed) / needed, padded)
            })
            .expect("`most_rows` leaves room for the largest pages")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn h100() -> wgpu::Limits {
        wgpu::Limits {
            max_texture_dimension_2d: 32768,
            max_texture_array_layers: 2048,
            max_buffer_size: 4 << 30,
            max_storage_buffer_binding_size: 2 << 30,
            ..Default::default()
        }
    }

    #[test]
    fn large_tori_take_little_over_two_bits_a_cell() {
        let sizes = [(16384, 16384), (65537, 32769), (524_288, 524_288), (16_000_000, 100), (128, 16_000_000)];
        for limits in [h100(), wgpu::Limits::default()] {
            for (width, height) in sizes {
                let torus = Torus::new(width, height).unwrap();
                let layout = Layout::new(torus, &limits, 6, 16).unwrap();
                let bits = 8.0 * layout.bytes() as f64 / torus.area() as f64;
                assert!((2.0..2.15).contains(&bits), "{torus}: {bits}");
                for SlabLayout { texture, grid, .. } in layout.slabs {
                    assert!(texture.width.max(texture.height) <= limits.max_texture_dimension_2d);
                    assert!(texture.depth_or_array_layers <= limits.max_texture_array_layers);
                    assert!(texels(texture) * TEXEL_BYTES <= limits.max_buffer_size);
                    assert!(grid.work_list_bytes() <= limits.max_storage_buffer_binding_size);
                }
            }
        }
    }

    #[test]
    fn a_round_torus_needs_no_copies_and_no_folding() {
        let layout = Layout::new(Torus::new(65536, 65536).unwrap(), &h100(), 6, 16).unwrap();
        assert_eq!(layout.copies_last, None);
        let [SlabLayout { texture, .. }] = &layout.slabs[..] else { panic!("{layout:?}") };
        assert_eq!((texture.width, texture.height, texture.depth_or_array_layers), (512, 32768, 2));
        assert!(!layout.is_folded());
    }
}
