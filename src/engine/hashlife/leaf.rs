//! The bottom of the tree: 16×16 cells, stepped 32×32 at a time.

use fearless_simd::{Simd, SimdBase, u32x8};

use crate::engine::circuit::{Circuit, Sum};

/// Row y is word y / 4 of group y % 4. A row's neighbours are then the same lane of other vectors.
#[derive(Clone, Copy, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Leaf([[u16; 4]; 4]);

impl Leaf {
    pub const LEVEL: u32 = 4;
    pub const SIDE: usize = 16;

    pub fn from_rows(row: impl Fn(usize) -> u16) -> Self {
        Self(std::array::from_fn(|group| std::array::from_fn(|word| row(4 * word + group))))
    }

    /// A row's cells, with the leftmost in the lowest bit.
    pub fn row(&self, y: usize) -> u16 {
        self.0[y % 4][y / 4]
    }

    pub fn words(self) -> [u64; 4] {
        bytemuck::cast(self)
    }

    pub fn population(self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// How many columns or rows are empty at the leaf's west, north, east and south sides.
    pub fn gaps(self) -> [u32; 4] {
        let (columns, rows) = (0..Self::SIDE)
            .fold((0, 0), |(columns, rows), y| (columns | self.row(y), rows | u16::from(self.row(y) != 0) << y));
        [u16::trailing_zeros(columns), u16::trailing_zeros(rows), columns.leading_zeros(), rows.leading_zeros()]
    }

    /// The middle of a square of four leaves.
    #[inline]
    pub fn centre(quarters: [Self; 4]) -> Self {
        Self::middle_of(Self::joined(quarters))
    }

    /// The middle of a square of four leaves, up to eight generations on.
    #[inline(always)]
    pub fn future<S: Simd>(simd: S, circuit: &impl Circuit<u32x8<S>>, quarters: [Self; 4], generations: u32) -> Self {
        let [a, b, c, d] = Self::joined(quarters);
        let mut rows = [
            u32x8::load_array(simd, a),
            u32x8::load_array(simd, b),
            u32x8::load_array(simd, c),
            u32x8::load_array(simd, d),
        ];
        for _ in 0..generations {
            let (a, b, c, d) = (row_sum(rows[0]), row_sum(rows[1]), row_sum(rows[2]), row_sum(rows[3]));
            // What wraps round the square's edge spoils only cells that are outside the middle.
            let above = Sum { ones: d.ones.rotate_elements_right::<1>(), twos: d.twos.rotate_elements_right::<1>() };
            let below = Sum { ones: a.ones.rotate_elements_left::<1>(), twos: a.twos.rotate_elements_left::<1>() };
            rows = [
                circuit.next(a, b, above, rows[0]),
                circuit.next(a, b, c, rows[1]),
                circuit.next(c, d, b, rows[2]),
                circuit.next(c, d, below, rows[3]),
            ];
        }
        Self::middle_of([*rows[0], *rows[1], *rows[2], *rows[3]])
    }

    /// 32 rows of 32 cells, in groups like a leaf's.
    #[inline(always)]
    fn joined([nw, ne, sw, se]: [Self; 4]) -> [[u32; 8]; 4] {
        let mut groups = [[0; 8]; 4];
        for (index, group) in groups.iter_mut().enumerate() {
            for word in 0..4 {
                group[word] = u32::from(nw.0[index][word]) | u32::from(ne.0[index][word]) << 16;
                group[4 + word] = u32::from(sw.0[index][word]) | u32::from(se.0[index][word]) << 16;
            }
        }
        groups
    }

    #[inline(always)]
    fn middle_of(groups: [[u32; 8]; 4]) -> Self {
        let mut leaf = Self::default();
        for (words, group) in leaf.0.iter_mut().zip(&groups) {
            for (word, row) in words.iter_mut().zip(&group[2..]) {
                *word = (row >> 8) as u16;
            }
        }
        leaf
    }
}

#[inline(always)]
fn row_sum<S: Simd>(rows: u32x8<S>) -> Sum<u32x8<S>> {
    Sum::of(rows << 1, rows >> 1, rows)
}
