//! One pass over one tile: gather it with its halo, step it in the first-level cache, put it back.

use fearless_simd::{Simd, SimdInt};

use super::{
    activity::{ChangedEdges, Outcome},
    layout::{HALO, HaloSource, Layout, PLANES, TILE_ROWS, TileColumn, WIDEST},
};

use crate::engine::circuit::{Circuit, Sum};

/// A tile's rows and its halo's, and room for the last vector to run over.
const BLOCK_ROWS: usize = (TILE_ROWS + 2 * HALO).next_multiple_of(WIDEST) + WIDEST;

/// A thread's working space.
#[repr(align(64))]
pub(super) struct Block([[u16; BLOCK_ROWS]; PLANES]);

/// What all the tiles of a pass share.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub layout: Layout,
    pub columns: &'a [TileColumn],
    pub before: &'a [u16],
    pub generations: usize,
}

/// Three cells above one another.
#[derive(Clone, Copy)]
struct Line<V> {
    sum: Sum<V>,
    middle: V,
}

/// Memory that will be needed soon, and is fetched a cache line at a time while the arithmetic runs.
struct Upcoming<'a> {
    /// The one tile that the next tile needs and this one did not.
    next_neighbour: &'a [u16],
    after: &'a [u16],
    fetched: usize,
}

impl Upcoming<'_> {
    #[inline(always)]
    fn prefetch(&mut self) {
        const SECOND_LEVEL: i32 = 1;
        if self.fetched < self.after.len() {
            for words in [self.next_neighbour, self.after] {
                branches::prefetch_read_data::<_, SECOND_LEVEL>(words.as_ptr().wrapping_add(self.fetched));
            }
            self.fetched += WIDEST;
        }
    }
}

// Everything here is inlined, so that it is compiled for the instructions that the caller detected.
impl Block {
    pub fn new() -> Self {
        Self([[0; BLOCK_ROWS]; PLANES])
    }

    #[inline(always)]
    pub fn step_tile<S: Simd, V: SimdInt<S, Element = u16>>(
        &mut self,
        simd: S,
        circuit: &impl Circuit<V>,
        pass: Pass<'_>,
        tile: usize,
        after: &mut [u16],
    ) -> Outcome {
        let Pass { layout, generations, .. } = pass;
        let (row, column) = (tile / layout.across.tiles, tile % layout.across.tiles);
        let span = layout.down.span(row);
        self.gather::<S, V>(
            simd,
            pass,
            column,
            layout.down.before(span.start, generations),
            span.len() + 2 * generations,
        );
        let next_neighbour = pass.before.get((tile + 2) * layout.tile_words()..).unwrap_or(pass.before);
        let mut upcoming = Upcoming { next_neighbour, after, fetched: 0 };
        for remaining in (0..generations).rev() {
            self.step(simd, circuit, span.len() + 2 * remaining, &mut upcoming);
        }
        let before = &pass.before[tile * layout.tile_words()..][..after.len()];
        self.scatter::<S, V>(simd, &pass.columns[column], span.len(), before, after)
    }

    /// Fills the block with `rows` rows from row `y` of the torus down.
    #[inline(always)]
    fn gather<S: Simd, V: SimdInt<S, Element = u16>>(
        &mut self,
        simd: S,
        pass: Pass<'_>,
        column: usize,
        mut y: usize,
        rows: usize,
    ) {
        let Pass { layout, before, columns, .. } = pass;
        let mut filled = 0;
        while filled < rows {
            let tile_row = layout.down.tile_of(y);
            let span = layout.down.span(tile_row);
            let taken = (span.end - y).min(rows - filled);
            // Whole vectors are copied. The rows that follow overwrite the excess.
            let length = taken.next_multiple_of(V::LEN);
            let source = &before[tile_row * layout.across.tiles * layout.tile_words() + y - span.start..];
            for (index, (plane, &[west, east])) in self.0.iter_mut().zip(&columns[column].halo).enumerate() {
                let vectors = |offset: usize| source[offset..][..length].chunks_exact(V::LEN);
                let own = vectors(column * layout.tile_words() + index * layout.stride);
                let sources = own.zip(vectors(west.offset)).zip(vectors(east.offset));
                for (target, ((own, from_west), from_east)) in
                    plane[filled..][..length].chunks_exact_mut(V::LEN).zip(sources)
                {
                    let halo = halo_column::<S, V>(simd, west, from_west) | halo_column::<S, V>(simd, east, from_east);
                    (V::from_slice(simd, own) | halo).store_slice(target);
                }
            }
            filled += taken;
            y = if y + taken == layout.down.cells { 0 } else { y + taken };
        }
    }

    /// Works out `rows` rows of the next generation. Each is stored one row up from where it was, on a
    /// row that is no longer needed, so the block needs no second copy.
    #[inline(always)]
    fn step<S: Simd, V: SimdInt<S, Element = u16>>(
        &mut self,
        simd: S,
        circuit: &impl Circuit<V>,
        rows: usize,
        upcoming: &mut Upcoming<'_>,
    ) {
        assert!(rows <= BLOCK_ROWS - WIDEST - 2);
        let mut y = 0;
        while y < rows {
            upcoming.prefetch();
            let (first, last) = (self.line::<S, V>(simd, 0, y), self.line::<S, V>(simd, PLANES - 1, y));
            // The plane before the first is the last, one bit along, and the other way round.
            let mut west = Sum { ones: last.sum.ones << 1, twos: last.sum.twos << 1 };
            let mut b = first;
            // Written out, because the compiler would keep a loop, and its bounds checks.
            macro_rules! pairs {
                ($($plane:literal)*) => {$(
                    let (c, east) = (self.line(simd, $plane + 1, y), self.line(simd, $plane + 2, y));
                    self.step_pair(circuit, $plane, y, west, [b, c], east.sum);
                    (west, b) = (c.sum, east);
                )*};
            }
            pairs!(0 2 4 6 8 10 12);
            let east = Sum { ones: first.sum.ones >> 1, twos: first.sum.twos >> 1 };
            self.step_pair(circuit, PLANES - 2, y, west, [b, last], east);
            y += V::LEN;
        }
    }

    #[inline(always)]
    fn line<S: Simd, V: SimdInt<S, Element = u16>>(&self, simd: S, plane: usize, y: usize) -> Line<V> {
        let words = &self.0[plane][y..y + V::LEN + 2];
        let middle = V::from_slice(simd, &words[1..=V::LEN]);
        Line { sum: Sum::of(V::from_slice(simd, &words[2..]), middle, V::from_slice(simd, &words[..V::LEN])), middle }
    }

    #[inline(always)]
    fn step_pair<S: Simd, V: SimdInt<S, Element = u16>>(
        &mut self,
        circuit: &impl Circuit<V>,
        plane: usize,
        y: usize,
        west: Sum<V>,
        [b, c]: [Line<V>; 2],
        east: Sum<V>,
    ) {
        circuit.next(b.sum, c.sum, west, b.middle).store_slice(&mut self.0[plane][y..y + V::LEN]);
        circuit.next(b.sum, c.sum, east, c.middle).store_slice(&mut self.0[plane + 1][y..y + V::LEN]);
    }

    /// Stores the tile's own cells, and compares them with what they were.
    #[inline(always)]
    fn scatter<S: Simd, V: SimdInt<S, Element = u16>>(
        &mut self,
        simd: S,
        column: &TileColumn,
        rows: usize,
        before: &[u16],
        after: &mut [u16],
    ) -> Outcome {
        let stride = before.len() / PLANES;
        let length = rows.next_multiple_of(V::LEN);
        let south_starts = rows.saturating_sub(HALO) / V::LEN * V::LEN;
        let zeros = V::splat(simd, 0);
        let [mut alive, mut anywhere, mut north, mut south, mut west, mut east] = [zeros; 6];
        for (index, plane) in self.0.iter_mut().enumerate() {
            if rows < length {
                zeros.store_slice(&mut plane[rows..rows + V::LEN]);
            }
            let (before, after) = (&before[index * stride..][..length], &mut after[index * stride..][..length]);
            let own = V::splat(simd, column.own[index]);
            let mut changes = zeros;
            for ((new, old), target) in
                plane.chunks_exact(V::LEN).zip(before.chunks_exact(V::LEN)).zip(after.chunks_exact_mut(V::LEN))
            {
                let new = V::from_slice(simd, new) & own;
                changes |= new ^ V::from_slice(simd, old);
                alive |= new;
                new.store_slice(target);
            }
            anywhere |= changes;
            west |= changes & column.west_edge[index];
            east |= changes & column.east_edge[index];
            let north_ends = HALO.next_multiple_of(V::LEN).min(length);
            north |= differences::<S, V>(simd, &before[..north_ends], after);
            south |= differences::<S, V>(simd, &before[south_starts..], &after[south_starts..]);
        }
        let change = ChangedEdges { north: any(north), south: any(south), west: any(west), east: any(east) };
        Outcome { occupied: any(alive), change: any(anywhere).then_some(change) }
    }
}

#[inline(always)]
fn halo_column<S: Simd, V: SimdInt<S, Element = u16>>(simd: S, source: HaloSource, words: &[u16]) -> V {
    V::from_slice(simd, words) >> source.from_bit << source.to_bit & source.mask
}

#[inline(always)]
fn differences<S: Simd, V: SimdInt<S, Element = u16>>(simd: S, old: &[u16], new: &[u16]) -> V {
    let mut differences = V::splat(simd, 0);
    for (old, new) in old.chunks_exact(V::LEN).zip(new.chunks_exact(V::LEN)) {
        differences |= V::from_slice(simd, old) ^ V::from_slice(simd, new);
    }
    differences
}

#[inline(always)]
fn any<S: Simd, V: SimdInt<S, Element = u16>>(bits: V) -> bool {
    bits.reduce_max() != 0
}
