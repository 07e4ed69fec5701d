// B3/S23 for GPUs that have every three-input gate: alive next if the 3x3 block holds 3, or holds
// 4 and the cell is alive.
//
// `b` and `c` are the two lines that neighbouring cells have in common, so the compiler shares the
// first three gates. No two gates start from the same pair of inputs, which would stop both from
// fusing: mind the order of the arguments.
fn next_cells(b: Sum, c: Sum, outer: Sum, alive: Cells) -> Cells {
    let high = majority(c.ones, b.twos, c.twos);
    let low = majority(~c.ones, c.twos, b.twos);
    let both = majority(b.ones, low, c.ones);

    let carry = majority(outer.ones, low, both);
    let three_or_four = (outer.twos | carry) ^ (high | (outer.twos & carry));
    let odd = outer.ones ^ b.ones ^ c.ones;
    return three_or_four & (odd | alive);
}
