//! Any rule as a circuit that works on many cells at once.

use crate::model::Rule;

/// A cell's next state as a polynomial, with XOR for plus and AND for times, in its own state and
/// in the bits (`ones`, `twos`, `fours`, `eights`) of the total of its 3×3 block.
///
/// Term n below 16 is the product of `ones`, `twos`, `fours` and `alive` as bits 0 to 3 of n pick
/// them. Term 16 is `eights`, and term 17 is `eights` × `ones`: no total is above 9.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Polynomial {
    /// Bit n is set if the polynomial has term n.
    pub terms: u32,
}

impl Polynomial {
    pub const TERMS: usize = 18;

    pub fn of(rule: Rule) -> Self {
        // Totals 8 and 9 have the low bits of 0 and 1, and the last two terms correct the difference.
        let eight = rule.next(false, 8) ^ rule.next(false, 0);
        let nine = rule.next(true, 8) ^ rule.next(true, 0) ^ eight;
        let next = |index: u32| match index {
            0..8 => rule.next(false, index),
            // A live cell's total is never 0, so this place is free for a total of 8.
            8 => rule.next(true, 7) ^ eight,
            _ => rule.next(true, index - 9),
        };
        // The Möbius transform turns a truth table into coefficients.
        let mut terms: u32 = (0..16).map(|index| u32::from(next(index)) << index).sum();
        for (stride, without_variable) in [(1, 0x5555), (2, 0x3333), (4, 0x0f0f), (8, 0x00ff)] {
            terms ^= (terms & without_variable) << stride;
        }
        Self { terms: terms | u32::from(eight) << 16 | u32::from(nine) << 17 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_is_its_polynomial() {
        for masks in 0..1u32 << 18 {
            let rule = Rule::from_masks(masks as u16, (masks >> 9) as u16);
            let polynomial = Polynomial::of(rule);
            for (alive, neighbours) in (0..18).map(|case| (case / 9, case % 9)) {
                let total = neighbours + alive;
                let variables = total % 8 + 8 * alive;
                let is_one = |&term: &usize| {
                    if term < 16 { term & !variables == 0 } else { total >= term - 8 }
                };
                let sum =
                    (0..Polynomial::TERMS).filter(is_one).filter(|&term| polynomial.terms >> term & 1 == 1).count();
                assert_eq!(sum % 2 == 1, rule.next(alive == 1, neighbours as u32), "{rule}");
            }
        }
    }
}
