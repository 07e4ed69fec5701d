// Any B/S rule, as the polynomial of src/engine/polynomial.rs. TERMS is a constant, so the
// compiler drops the terms that the rule lacks, and each `cubic` becomes one three-input gate.

fn term(index: u32) -> Cells {
    return Cells(select(0u, ~0u, ((TERMS >> index) & 1u) == 1u));
}

fn linear(first: u32, ones: Cells) -> Cells {
    return term(first) ^ (ones & term(first + 1u));
}

fn quadratic(first: u32, ones: Cells, twos: Cells) -> Cells {
    return linear(first, ones) ^ (twos & linear(first + 2u, ones));
}

fn cubic(first: u32, ones: Cells, twos: Cells, fours: Cells) -> Cells {
    return quadratic(first, ones, twos) ^ (fours & quadratic(first + 4u, ones, twos));
}

fn next_cells(b: Sum, c: Sum, outer: Sum, alive: Cells) -> Cells {
    // The bits of the 3x3 block's total.
    let ones = b.ones ^ c.ones ^ outer.ones;
    let carry = majority(b.ones, c.ones, outer.ones);
    let odd_twos = b.twos ^ c.twos ^ outer.twos;
    let two_twos = majority(b.twos, c.twos, outer.twos);
    let twos = odd_twos ^ carry;
    let fours = two_twos ^ (odd_twos & carry);
    let eights = two_twos & odd_twos & carry;
    return cubic(0u, ones, twos, fours) ^ (alive & cubic(8u, ones, twos, fours)) ^ (eights & linear(16u, ones));
}
