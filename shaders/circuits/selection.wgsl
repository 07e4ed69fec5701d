// B3/S23 for AMD, whose only three-input gates are selection, XOR, OR and AND-OR.
//
// Half of the 3x3 block's total, rounded up, must be 2: even, and not 4. A half of 0 needs no test,
// because then the total is even and the cell is dead. The compiler shares the first three gates
// between neighbouring cells. A randomised search found the two selections.
fn next_cells(b: Sum, c: Sum, outer: Sum, alive: Cells) -> Cells {
    let pair_is_odd = b.ones ^ c.ones;
    let parity = b.twos ^ c.twos ^ b.ones;
    let may_be_four = b.ones | c.twos;

    let half_is_odd = parity ^ outer.twos ^ choose(pair_is_odd, c.ones, outer.ones);
    let half_is_four = may_be_four & choose(parity, b.twos, outer.twos);
    let odd = pair_is_odd ^ outer.ones;
    return (odd | alive) & ~(half_is_four | half_is_odd);
}
