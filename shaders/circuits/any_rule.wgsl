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
    let low = sum_of(b.ones, c.ones, outer.ones);
    let high = sum_of(b.twos, c.twos, outer.twos);
    let ones = low.ones;
    let twos = high.ones ^ low.twos;
    let fours = high.twos ^ (high.ones & low.twos);
    let eights = high.twos & high.ones & low.twos;
    return cubic(0u, ones, twos, fours) ^ (alive & cubic(8u, ones, twos, fours)) ^ (eights & linear(16u, ones));
}
