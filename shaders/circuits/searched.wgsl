// B3/S23 in eight three-input gates that a SAT search found, so they have no meaning one by one.
// The compiler shares the first four between neighbouring cells. Mesa makes more instructions of
// it than of majority.wgsl, but NVIDIA's own compiler may well make faster ones.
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
