// B3/S23 for GPUs that have only two-input gates. It is the circuit of src/engine/circuit.rs.
fn next_cells(b: Sum, c: Sum, outer: Sum, alive: Cells) -> Cells {
    // The pair's total is `pair_is_odd` plus twice the sum of three bits: both twos, and a carry.
    let pair_is_odd = b.ones ^ c.ones;
    let two_or_carry = b.twos ^ (b.ones & c.ones);
    let odd_twos = two_or_carry ^ c.twos;
    let one_or_two_twos = two_or_carry | (b.twos ^ c.twos);

    // Rounded up, totals of 3 and 4 are both two twos.
    let odd = pair_is_odd ^ outer.ones;
    let rounded_up = odd | outer.ones;
    let half_is_odd = odd_twos ^ outer.twos ^ rounded_up;
    let not_zero_or_four = one_or_two_twos ^ (outer.twos & rounded_up);
    return (odd | alive) & not_zero_or_four & ~half_is_odd;
}
