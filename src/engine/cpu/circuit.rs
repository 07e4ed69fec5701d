//! Rules as logic on whole vectors of cells.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::engine::polynomial::Polynomial;

/// Any number of cells side by side, a bit each.
pub(super) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>> Bits
    for T
{
}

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

/// Any rule, with each term of its polynomial switched on or off by a mask.
pub(super) struct AnyRule<V> {
    terms: [V; Polynomial::TERMS],
}

impl<V: Bits> AnyRule<V> {
    #[inline(always)]
    pub fn new(polynomial: Polynomial, zeros: V) -> Self {
        let mut terms = [zeros; Polynomial::TERMS];
        for (index, term) in terms.iter_mut().enumerate() {
            if polynomial.has(index) {
                *term = !zeros;
            }
        }
        Self { terms }
    }

    #[inline(always)]
    fn linear(&self, first: usize, ones: V) -> V {
        self.terms[first] ^ (ones & self.terms[first + 1])
    }

    #[inline(always)]
    fn quadratic(&self, first: usize, ones: V, twos: V) -> V {
        self.linear(first, ones) ^ (twos & self.linear(first + 2, ones))
    }

    #[inline(always)]
    fn cubic(&self, first: usize, ones: V, twos: V, fours: V) -> V {
        self.quadratic(first, ones, twos) ^ (fours & self.quadratic(first + 4, ones, twos))
    }
}

impl<V: Bits> Circuit<V> for AnyRule<V> {
    #[inline(always)]
    fn next(&self, b: Sum<V>, c: Sum<V>, outer: Sum<V>, alive: V) -> V {
        let Sum { ones, twos: carry } = Sum::of(b.ones, c.ones, outer.ones);
        let Sum { ones: odd_twos, twos: two_twos } = Sum::of(b.twos, c.twos, outer.twos);
        let twos = odd_twos ^ carry;
        let fours = two_twos ^ (odd_twos & carry);
        let eights = two_twos & (odd_twos & carry);
        self.cubic(0, ones, twos, fours)
            ^ (alive & self.cubic(8, ones, twos, fours))
            ^ (eights & self.linear(16, ones))
    }
}
