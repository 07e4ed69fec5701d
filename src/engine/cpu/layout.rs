//! How the CPU engine cuts a torus into tiles, and lays out the cells of each.
//!
//! A tile is stepped inside a *block* of 256 columns: its own, with a halo of its neighbours' on
//! either side. Column c of the block is bit c / 16 of *plane* c % 16, and a plane is an array of
//! 16-bit words, one a row. So a cell's left and right neighbours are the same bit of the next
//! planes, those above and below are the next words, and a vector of words needs no shifting or
//! shuffling to meet them.

use std::ops::Range;

use crate::model::{Rect, Torus};

pub(super) const PLANES: usize = 16;
pub(super) const BLOCK_COLUMNS: usize = 256;
/// The generations of a pass, and so the width of the halo. Tiles sleep when their period divides it.
pub(super) const HALO: usize = 12;
const TILE_COLUMNS: usize = BLOCK_COLUMNS - 2 * HALO;
pub(super) const TILE_ROWS: usize = 256;
/// The words in the widest vector.
pub(super) const WIDEST: usize = 32;

/// A set of a block's columns: a word for each plane.
pub(super) type Columns = [u16; PLANES];

pub(super) fn columns(range: Range<usize>) -> Columns {
    let below = |end: usize, plane: usize| (1u32 << ((end + PLANES - 1 - plane) / PLANES)) - 1;
    std::array::from_fn(|plane| (below(range.end, plane) & !below(range.start, plane)) as u16)
}

/// One side of the torus, cut into tiles of nearly equal length. Unless there is only one, each is
/// longer than the halo.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub cells: usize,
    pub tiles: usize,
}

impl Axis {
    fn new(cells: u32, longest: usize) -> Self {
        Self { cells: cells as usize, tiles: (cells as usize).div_ceil(longest) }
    }

    pub fn span(self, tile: usize) -> Range<usize> {
        let start = |tile: usize| (tile as u64 * self.cells as u64 / self.tiles as u64) as usize;
        start(tile)..start(tile + 1)
    }

    pub fn tile_of(self, cell: usize) -> usize {
        (((cell as u64 + 1) * self.tiles as u64 - 1) / self.cells as u64) as usize
    }

    /// The cell that is `distance` before this one, round the torus.
    pub fn before(self, cell: usize, distance: usize) -> usize {
        (cell + self.cells - distance % self.cells) % self.cells
    }

    /// A tile with the ones before and after it.
    pub fn around(self, tile: usize) -> [usize; 3] {
        [if tile == 0 { self.tiles } else { tile } - 1, tile, if tile + 1 == self.tiles { 0 } else { tile + 1 }]
    }
}

/// Where a plane gets its one column of one side's halo.
#[derive(Clone, Copy, Default)]
pub(super) struct HaloSource {
    /// From the start of a row of tiles, in words.
    pub offset: usize,
    pub from_bit: u32,
    pub to_bit: u32,
    /// Has `to_bit` set, or nothing if the halo has no column in this plane.
    pub mask: u16,
}

/// What the tiles of one column have in common.
pub(super) struct TileColumn {
    /// The block's columns that belong to the tile, and not to its halo.
    pub own: Columns,
    /// The tile's own columns that are in the neighbours' halos.
    pub west_edge: Columns,
    pub east_edge: Columns,
    pub halo: [[HaloSource; 2]; PLANES],
}

/// Tiles are numbered in reading order, and each is stored as its planes, one after another, with
/// every bit that is not its own 0.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub across: Axis,
    pub down: Axis,
    /// The words in a stored plane.
    pub stride: usize,
}

impl Layout {
    pub fn new(torus: Torus) -> Self {
        let down = Axis::new(torus.height(), TILE_ROWS);
        let stride = down.cells.div_ceil(down.tiles).next_multiple_of(WIDEST);
        Self { across: Axis::new(torus.width(), TILE_COLUMNS), down, stride }
    }

    pub fn tiles(self) -> usize {
        self.across.tiles * self.down.tiles
    }

    pub fn tile_words(self) -> usize {
        PLANES * self.stride
    }

    /// A tile's cells, counted from the torus's top-left cell.
    pub fn rect(self, tile: usize) -> Rect {
        let (x, y) = (self.across.span(tile % self.across.tiles), self.down.span(tile / self.across.tiles));
        Rect { left: x.start as i64, top: y.start as i64, right: x.end as i64, bottom: y.end as i64 }
    }

    /// The tiles that have cells in a rectangle, in order.
    pub fn tiles_in(self, rect: Rect) -> impl Iterator<Item = usize> {
        let tiles = |axis: Axis, start: i64, end: i64| {
            if start < end { axis.tile_of(start as usize)..axis.tile_of(end as usize - 1) + 1 } else { 0..0 }
        };
        let across = tiles(self.across, rect.left, rect.right);
        tiles(self.down, rect.top, rect.bottom)
            .flat_map(move |row| across.clone().map(move |column| row * self.across.tiles + column))
    }

    pub fn tile_column(self, index: usize) -> TileColumn {
        let span = self.across.span(index);
        let end = HALO + span.len();
        let mut halo = [[HaloSource::default(); 2]; PLANES];
        for (side, range) in [0..HALO, end..end + HALO].into_iter().enumerate() {
            for column in range {
                let x = self.across.before(span.start + column, HALO);
                let tile = self.across.tile_of(x);
                let source = HALO + x - self.across.span(tile).start;
                halo[column % PLANES][side] = HaloSource {
                    offset: tile * self.tile_words() + source % PLANES * self.stride,
                    from_bit: (source / PLANES) as u32,
                    to_bit: (column / PLANES) as u32,
                    mask: 1 << (column / PLANES),
                };
            }
        }
        TileColumn {
            own: columns(HALO..end),
            west_edge: columns(HALO..2 * HALO),
            east_edge: columns(end - HALO..end),
            halo,
        }
    }
}
