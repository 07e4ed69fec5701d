// B3/S23: alive next if the 3x3 block holds 3, or holds 4 and the cell is alive.
//
// A circuit of three-input gates found by SAT search, in the spelling that timed best. `b` and `c`
// are the two rows that a pair of output rows have in common, so the compiler shares the first
// four gates.
fn next_cells(b: Sum, c: Sum, outer: Sum, alive: Cells) -> Cells {
    let s0 = c.twos ^ ((c.twos ^ b.twos) & (c.ones ^ b.twos));
    let s1 = (s0 & c.ones) | (c.ones ^ b.ones);
    let s2 = (s1 ^ s0) | (b.ones & ~s1);
    let s3 = c.twos ^ ((c.twos ^ c.ones) & (c.twos ^ b.twos));
    let x0 = (s2 ^ s1) & (s1 | outer.ones);
    let x1 = alive | (s1 ^ outer.ones);
    let x2 = (x0 & s3) | (s3 ^ outer.twos);
    return x1 & (x2 ^ x0);
}
