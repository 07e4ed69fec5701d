//! Random soups, as a function of a seed and a position.
//!
//! Every cell draws a 32-bit number and is alive if that is below the density's threshold. The
//! numbers are drawn a bit at a time, from the highest, for 64 cells at once, and drawing stops
//! when every cell is decided. `docs/soups.md` has the exact definition, which never changes.

use std::{fmt, str::FromStr};

use super::{Point, Rect, Tile};

/// The chance that a cell of a soup is alive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Density(f64);

/// A density was not a number from 0 to 1.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[error("a density is a number from 0 to 1, such as 0.375")]
pub struct DensityError;

impl Density {
    /// Near the density at which Life's soups leave the most behind.
    pub const DEFAULT: Self = Self(0.375);
    /// Every cell is dead.
    pub const EMPTY: Self = Self(0.0);
    /// Every cell is alive.
    pub const FULL: Self = Self(1.0);

    /// A density from 0 to 1.
    pub fn new(share: f64) -> Result<Self, DensityError> {
        (0.0..=1.0).contains(&share).then_some(Self(share)).ok_or(DensityError)
    }

    /// The number from 0 to 1.
    pub fn share(self) -> f64 {
        self.0
    }

    /// The number that a live cell's draw is below, or `None` if every draw is.
    pub(crate) fn threshold(self) -> Option<u32> {
        u32::try_from((self.0 * 2f64.powi(32)).round() as u64).ok()
    }
}

impl FromStr for Density {
    type Err = DensityError;

    fn from_str(text: &str) -> Result<Self, DensityError> {
        Self::new(text.parse().map_err(|_| DensityError)?)
    }
}

impl fmt::Display for Density {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Random cells that are the same on every engine, machine and release.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    /// The share of cells that are alive.
    pub density: Density,
    /// Chooses among the soups of that density.
    pub seed: u64,
    /// The cells that it covers. Positions count from its top-left cell.
    pub rect: Rect,
}

/// How many words are drawn side by side, for the compiler to vectorise.
const BATCH: usize = 16;

impl Soup {
    /// A random seed that is short enough to copy by hand.
    pub fn fresh_seed() -> u64 {
        fastrand::u32(..).into()
    }

    /// The soup's cells in `rect`, which must lie inside it.
    #[inline(always)] // So that an engine can compile it for the processor's widest vectors.
    pub fn tile(&self, rect: Rect) -> Tile {
        let within = rect.relative_to(self.rect);
        let aligned = Rect { left: within.left / 64 * 64, right: (within.right + 63) / 64 * 64, ..within };
        let mut tile = Tile::empty(aligned);
        for top in (aligned.top..aligned.bottom).step_by(BATCH) {
            for (index, column) in (aligned.left / 64..aligned.right / 64).enumerate() {
                for (word, y) in self.words(column as u32, top as u32).into_iter().zip(top..aligned.bottom) {
                    tile.row_mut(y)[index] = word;
                }
            }
        }
        let Point { x, y } = self.rect.corner();
        if aligned == within { tile } else { tile.cropped(within) }.moved(x, y)
    }

    /// One column of words, for a batch of rows from `top` down.
    #[inline(always)]
    fn words(&self, column: u32, top: u32) -> [u64; BATCH] {
        let Some(mut threshold) = self.density.threshold() else { return [u64::MAX; BATCH] };
        let mut alive = [[0; BATCH]; 2];
        let mut undecided = [[u32::MAX; BATCH]; 2];
        let mut plane = 0;
        while threshold != 0 && undecided != [[0; BATCH]; 2] {
            let limit = if threshold >> 31 == 1 { u32::MAX } else { 0 };
            for row in 0..BATCH {
                let drawn = threefry(self.seed, [32 * column + plane, top + row as u32]);
                for half in 0..2 {
                    alive[half][row] |= undecided[half][row] & limit & !drawn[half];
                    undecided[half][row] &= !(limit ^ drawn[half]);
                }
            }
            threshold <<= 1;
            plane += 1;
        }
        std::array::from_fn(|row| u64::from(alive[0][row]) | u64::from(alive[1][row]) << 32)
    }
}

/// Threefry-2x32 with 20 rounds (Salmon, Moraes, Dror and Shaw, 2011): a counter-based generator
/// that needs only what a shader has, 32-bit adds, rotates and xors.
#[inline(always)]
pub(crate) fn threefry(seed: u64, counter: [u32; 2]) -> [u32; 2] {
    #[inline(always)]
    fn four_rounds([mut a, mut b]: [u32; 2], rotations: [u32; 4], key: [u32; 2]) -> [u32; 2] {
        for rotation in rotations {
            a = a.wrapping_add(b);
            b = b.rotate_left(rotation) ^ a;
        }
        [a.wrapping_add(key[0]), b.wrapping_add(key[1])]
    }
    const ODD: [u32; 4] = [13, 15, 26, 6];
    const EVEN: [u32; 4] = [17, 29, 16, 24];
    let (low, high) = (seed as u32, (seed >> 32) as u32);
    let parity = low ^ high ^ 0x1bd1_1bda;
    let state = [counter[0].wrapping_add(low), counter[1].wrapping_add(high)];
    let state = four_rounds(state, ODD, [high, parity.wrapping_add(1)]);
    let state = four_rounds(state, EVEN, [parity, low.wrapping_add(2)]);
    let state = four_rounds(state, ODD, [low, high.wrapping_add(3)]);
    let state = four_rounds(state, EVEN, [high, parity.wrapping_add(4)]);
    four_rounds(state, ODD, [parity, low.wrapping_add(5)])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn soup(density: f64, seed: u64, rect: Rect) -> Soup {
        Soup { density: Density::new(density).unwrap(), seed, rect }
    }

    #[test]
    fn threefry_gives_its_published_answers() {
        assert_eq!(threefry(0, [0, 0]), [0x6b20_0159, 0x99ba_4efe]);
        assert_eq!(threefry(u64::MAX, [u32::MAX; 2]), [0x1cb9_96fc, 0xbb00_2be7]);
        assert_eq!(threefry(0x0370_7344_1319_8a2e, [0x243f_6a88, 0x85a3_08d3]), [0xc492_3a9c, 0x483d_f7a0]);
    }

    #[test]
    fn cells_follow_the_definition() {
        for density in [0.0, 0.001, 0.3, 0.5, 0.999, 1.0] {
            let soup = soup(density, 0xfeed_0000_beef, Rect::centred(300, 40));
            let rect = Rect::new(-77, -3, 150, 20);
            let defined = Tile::from_cells(rect, |point| {
                let (x, y) = ((point.x - soup.rect.left) as u32, (point.y - soup.rect.top) as u32);
                let bit = |plane| threefry(soup.seed, [x / 64 * 32 + plane, y])[x as usize / 32 % 2] >> (x % 32) & 1;
                let draw = (0..32).fold(0, |draw, plane| draw << 1 | bit(plane));
                f64::from(draw) < (density * 2f64.powi(32)).round()
            });
            assert_eq!(soup.tile(rect), defined);
        }
    }

    #[test]
    fn neighbouring_seeds_and_distant_places_are_unrelated() {
        let everywhere = Rect::new(0, 0, 1 << 30, 1 << 30);
        let sample = |seed, x, y| soup(0.5, seed, everywhere).tile(Rect::new(x, y, 256, 256)).moved(-x, -y);
        let base = sample(1, 0, 0);
        for other in [sample(2, 0, 0), sample(1 + (1 << 32), 0, 0), sample(1, 1 << 20, 0), sample(1, 0, 1 << 29)] {
            let differing = Tile::from_words(base.rect(), |point| base.word(point) ^ other.word(point));
            // Half of 65,536, give or take four standard deviations.
            assert!(differing.measure().population.abs_diff(32768) < 512);
        }
    }

    #[test]
    fn densities_outside_0_to_1_are_refused() {
        for text in ["-0.1", "1.01", "NaN", "inf", "half"] {
            assert_eq!(text.parse::<Density>(), Err(DensityError), "{text}");
        }
    }
}
