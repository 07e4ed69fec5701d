//! The part of a universe that is on screen.

use super::{Piece, Point, Rect, Tile, Torus, low_bits, wrapping::wrap};

/// A rectangle of square blocks of cells, each about a pixel or larger.
///
/// Blocks are numbered from the universe's [anchor](super::Universe::anchor), and those at a torus's
/// right and bottom edges may be cut short. A view holds the population of each block, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// A block is 2 to this power cells wide and high.
    pub scale: u32,
    /// The blocks in view. They may wrap round the torus, but not repeat.
    pub blocks: Rect,
}

/// A piece of a [`Viewport`] that does not wrap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ViewPart {
    /// Counted from the torus's top-left cell.
    pub cells: Rect,
    /// The block that would be first in the view if the whole view lay about this piece.
    pub first_block: Point,
}

impl Viewport {
    /// All the blocks of a torus at a scale.
    pub fn whole(torus: Torus, scale: u32) -> Self {
        let blocks = |cells: u32| u64::from(cells).div_ceil(1 << scale);
        Self { scale, blocks: Rect::new(0, 0, blocks(torus.width()), blocks(torus.height())) }
    }

    /// The number of blocks.
    pub fn area(self) -> usize {
        (self.blocks.width() * self.blocks.height()) as usize
    }

    /// On the plane, a block may have more cells than a view can count. It counts them in units of
    /// so many, rounded up.
    pub fn plane_unit(self) -> u128 {
        1 << (2 * self.scale.saturating_sub(15))
    }

    pub(crate) fn parts(self, torus: Torus) -> impl Iterator<Item = ViewPart> {
        wrap(self.blocks, Self::whole(torus, self.scale).blocks).map(move |Piece { rect: blocks, shift }| ViewPart {
            cells: Rect {
                left: blocks.left << self.scale,
                top: blocks.top << self.scale,
                right: (blocks.right << self.scale).min(torus.width().into()),
                bottom: (blocks.bottom << self.scale).min(torus.height().into()),
            },
            first_block: Point { x: self.blocks.left + shift.x, y: self.blocks.top + shift.y },
        })
    }

    /// Adds a rectangle of one part to a view, as `count` finds its piece of each block.
    #[inline(always)]
    pub(crate) fn tally_pieces(self, part: ViewPart, rect: Rect, view: &mut [u32], count: impl Fn(Rect) -> u32) {
        let Self { scale, blocks } = self;
        for y in rect.top >> scale..=(rect.bottom - 1) >> scale {
            for x in rect.left >> scale..=(rect.right - 1) >> scale {
                let Some(piece) = Rect::new(x << scale, y << scale, 1 << scale, 1 << scale).intersection(rect) else {
                    continue;
                };
                let index = ((y - part.first_block.y) * blocks.width() as i64 + x - part.first_block.x) as usize;
                view[index] = view[index].saturating_add(count(piece));
            }
        }
    }

    /// Adds those cells of a tile that lie in one part to a view.
    #[inline(always)] // So that an engine can compile it with the processor's bit count.
    pub(crate) fn tally(self, part: ViewPart, tile: &Tile, view: &mut [u32]) {
        let Some(rect) = tile.rect().intersection(part.cells) else { return };
        let step = 1 << self.scale.min(6);
        let mask = low_bits(step);
        for y in rect.top..rect.bottom {
            let row = &mut view[((y >> self.scale) - part.first_block.y) as usize * self.blocks.width() as usize..];
            for left in (rect.left / step * step..rect.right).step_by(64) {
                let word = tile.word(Point { x: left, y }) & low_bits(rect.right - left);
                for bit in (0..64 - i64::from(word.leading_zeros())).step_by(step as usize) {
                    let count = &mut row[(((left + bit) >> self.scale) - part.first_block.x) as usize];
                    *count = count.saturating_add((word >> bit & mask).count_ones());
                }
            }
        }
    }
}
