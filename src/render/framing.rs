//! Laying a picture of cells out for a file.

use super::{Camera, Image, Look, Picture};
use crate::{
    engine::{self, CellSource},
    model::{Rect, Universe},
};

/// The longest side, and the largest cells, when no scale is given.
const USUAL_SIDE: u64 = 1024;
const USUAL_CELL: u64 = 16;
/// The dead cells that are shown round a pattern.
const MARGIN: i64 = 2;
const BAND_PIXELS: u64 = 1 << 21;
const LONGEST_SIDE: u64 = 65535;

/// So many pixels to a cell, or so many cells to a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pixels: u64,
    cells: u64,
}

impl Scale {
    /// From 1 to 128 pixels to a cell.
    pub fn pixels_per_cell(pixels: u64) -> Option<Self> {
        (1..=128).contains(&pixels).then_some(Self { pixels, cells: 1 })
    }

    /// A power of two of cells to a pixel, up to 2^56.
    pub fn cells_per_pixel(cells: u64) -> Option<Self> {
        (cells.is_power_of_two() && cells <= 1 << 56).then_some(Self { pixels: 1, cells })
    }

    /// Whether each cell has pixels of its own.
    pub fn shows_single_cells(self) -> bool {
        self.cells == 1
    }

    fn fitting(rect: Rect) -> Self {
        let longest = rect.width().max(rect.height()).max(1);
        Self {
            pixels: (USUAL_SIDE / longest).clamp(1, USUAL_CELL),
            cells: longest.div_ceil(USUAL_SIDE).next_power_of_two(),
        }
    }
}

/// Why a picture cannot be laid out.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum FramingError {
    /// The region would overlap itself.
    #[error("the region is larger than the {0} torus")]
    LargerThan(Universe),
    /// A file cannot have so many pixels.
    #[error("a picture of {width}x{height} pixels is too large")]
    TooManyPixels {
        /// In pixels.
        width: u64,
        /// In pixels.
        height: u64,
    },
}

/// Which cells go to which pixels.
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    rect: Rect,
    scale: Scale,
    size: [u32; 2],
    look: Look,
}

impl Framing {
    /// Shows a region at a scale, or else at one that fits about 1024 pixels.
    pub fn new(universe: Universe, region: Rect, scale: Option<Scale>, look: Look) -> Result<Self, FramingError> {
        if !universe.holds(region) {
            return Err(FramingError::LargerThan(universe));
        }
        let scale = scale.unwrap_or(Scale::fitting(region));
        // A pixel shows a whole block, and blocks are counted from the anchor.
        let (anchor, block) = (universe.anchor(), scale.cells as i64);
        let [left, top] = [(region.left, anchor.x), (region.top, anchor.y)]
            .map(|(edge, anchor)| edge - (edge - anchor).rem_euclid(block));
        let blocks =
            [region.right.abs_diff(left), region.bottom.abs_diff(top)].map(|cells| cells.div_ceil(scale.cells).max(1));
        let [width, height] = blocks.map(|blocks| blocks.saturating_mul(scale.pixels));
        if width.max(height) > LONGEST_SIDE {
            return Err(FramingError::TooManyPixels { width, height });
        }
        let [right, bottom] = [(left, blocks[0]), (top, blocks[1])]
            .map(|(edge, blocks)| edge.wrapping_add_unsigned(blocks * scale.cells));
        Ok(Self { rect: Rect { left, top, right, bottom }, scale, size: [width as u32, height as u32], look })
    }

    /// The region that shows live cells with these bounds, and a little space round them.
    pub fn region_around(universe: Universe, bounds: Option<Rect>) -> Rect {
        let whole = universe.rect();
        bounds.unwrap_or(Rect::centred(1, 1)).grown(MARGIN).intersection(whole).unwrap_or(whole)
    }

    /// The picture's width and height in pixels.
    pub fn size(self) -> [u32; 2] {
        self.size
    }

    /// Draws the picture from the top, in pieces that any device has room for.
    pub fn bands(self, source: &mut dyn CellSource) -> impl Iterator<Item = engine::Result<Image>> {
        let Self { rect, scale: Scale { pixels, cells }, size: [width, height], look } = self;
        let blocks_down = u64::from(height) / pixels;
        let band_blocks = (BAND_PIXELS / u64::from(width) / pixels).max(1);
        (0..blocks_down).step_by(band_blocks as usize).map(move |first| {
            let last = blocks_down.min(first + band_blocks);
            let [top, bottom] = [first, last].map(|block| rect.top.wrapping_add_unsigned(block * cells));
            let picture = Picture { width, height: ((last - first) * pixels) as u32, display_scale: 1.0 };
            let camera =
                Camera::framing(source.universe(), picture, Rect { top, bottom, ..rect }, pixels as f64 / cells as f64);
            Image::draw(source, &camera, look)?.wait()
        })
    }
}
