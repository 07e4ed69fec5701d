//! Rules as logic on whole vectors of cells.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::polynomial::Polynomial;

/// Any number of cells side by side, a bit each.
pub(super) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>> Bits for T {}

/// How many of three cells in a line are alive: 0 to 3.
#[derive(Clone, Copy)]
pub(super) struct Sum<V> {
    pub ones: V,
    pub twos: V,
}

impl<V: Bits> Sum<V> {
    #[inline(always)]
    pub fn of(a: V, b: V, c: V) -> Self {
        Self { ones: a ^ b ^ c, twos: a & b | (a ^ b) & c }
    }
}

pub(super) trait Circuit<V> {
    /// The next state of a cell whose 3×3 block is these three lines. Two cells side by side have
    /// `b` and `c` in common, and the compiler shares the gates that use nothing else.
    fn next(&self, b: Sum<V>, c: Sum<V>, outer: Sum<V>, alive: V) -> V;
}

/// B3/S23 in six shared gates and nine more for each cell, found by a randomised search.
pub(super) struct Life;

impl<V: Bits> Circuit<V> for Life {
    #[inline(always)]
    fn next(&self, b: Sum<V>, c: Sum<V>, outer: Sum<V>, alive: V) -> V {
        // The pair's total is `odd` plus twice the sum of three bits: both twos, and a carry.
        let odd = b.ones ^ c.ones;
        let partial = b.twos ^ (b.ones & c.ones);
        let odd_twos = partial ^ c.twos;
        let one_or_two_twos = partial | (b.twos ^ c.twos);

        // Rounded up, totals of 3 and 4 are both two twos.
        let ones = odd ^ outer.ones;
        let rounded_up = ones | outer.ones;
        let even_twos = !(odd_twos ^ outer.twos ^ rounded_up);
        let not_zero_or_four = one_or_two_twos ^ (outer.twos & rounded_up);
        (ones | alive) & not_zero_or_four & even_twos
    }
}

/// Any rule, by its polynomial.
///
/// Each pair of terms that differ only in `ones` comes to 0, 1, `ones` or its inverse. Looking that
/// up among four stored vectors takes a load and no gate, and gates are what the processor lacks.
pub(super) struct AnyRule {
    /// For each pair, its two coefficients.
    pairs: [usize; Polynomial::TERMS / 2],
}

impl AnyRule {
    pub fn new(polynomial: Polynomial) -> Self {
        Self { pairs: std::array::from_fn(|pair| polynomial.terms as usize >> (2 * pair) & 3) }
    }

    #[inline(always)]
    fn linear<V: Bits>(&self, first: usize, ones: &[V; 4]) -> V {
        ones[self.pairs[first / 2] & 3]
    }

    #[inline(always)]
    fn quadratic<V: Bits>(&self, first: usize, ones: &[V; 4], twos: V) -> V {
        self.linear(first, ones) ^ (twos & self.linear(first + 2, ones))
    }

    #[inline(always)]
    fn cubic<V: Bits>(&self, first: usize, ones: &[V; 4], twos: V, fours: V) -> V {
        self.quadratic(first, ones, twos) ^ (fours & self.quadratic(first + 4, ones, twos))
    }
}

impl<V: Bits> Circuit<V> for AnyRule {
    #[inline(always)]
    fn next(&self, b: Sum<V>, c: Sum<V>, outer: Sum<V>, alive: V) -> V {
        let Sum { ones, twos: carry } = Sum::of(b.ones, c.ones, outer.ones);
        let Sum { ones: odd_twos, twos: two_twos } = Sum::of(b.twos, c.twos, outer.twos);
        let zeros = ones & !ones;
        let ones = &[zeros, !zeros, ones, !ones];
        let twos = odd_twos ^ carry;
        let fours = two_twos ^ (odd_twos & carry);
        let eights = two_twos & (odd_twos & carry);
        self.cubic(0, ones, twos, fours) ^ (alive & self.cubic(8, ones, twos, fours)) ^ (eights & self.linear(16, ones))
    }
}
