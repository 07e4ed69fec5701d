// One pass: GENERATIONS steps of a slab, from `before` to `after`.
//
// src/engine/gpu/shaders.rs puts a kernel together from this file, a circuit that defines
// `next_cells`, and the files of one method. Both of a slab's rings close exactly, so no kernel
// has a seam to handle.

// Which workgroups of a pass over everything this dispatch is.
struct Launch {
    first_group: u32,
    groups_across: u32,
    // How many rows a workgroup writes.
    strip_rows: u32,
}

@group(1) @binding(0) var<uniform> launch: Launch;

// Two rows of a texel column, which are always stepped together.
struct Rows { upper: Cells, lower: Cells }

// How many of three cells in a line are alive: 0 to 3.
struct Sum { ones: Cells, twos: Cells }

fn majority(a: Cells, b: Cells, c: Cells) -> Cells {
    return (a & b) | (c & (a | b));
}

// Each bit from `one` where the mask is set, and from `zero` where it is not.
fn choose(mask: Cells, one: Cells, zero: Cells) -> Cells {
    return (mask & one) | (~mask & zero);
}

// Two neighbouring sums have `b` and `c` in common. With two-input gates, sharing terms of those
// saves work. A shared term stops three-input gates from fusing, so with them every term starts from `outer`.
fn sum_of(b: Cells, c: Cells, outer: Cells) -> Sum {
    if THREE_INPUT_GATES {
        return Sum(outer ^ b ^ c, majority(outer, b, c));
    }
    let odd = b ^ c;
    if SELECTION_GATE {
        return Sum(odd ^ outer, b ^ (odd & (b ^ outer)));
    }
    return Sum(odd ^ outer, (b & c) | (odd & outer));
}

// Joins bits that do not overlap. NVIDIA folds a shift into an addition, and Apple into an OR.
fn join(a: u32, b: u32) -> u32 {
    return select(a | b, a + b, THREE_INPUT_GATES);
}

// The cells to the left of a texel's first word, from its last word and its west neighbour's.
fn west_of(last_word: u32, neighbours: u32) -> u32 {
    return join(last_word << 1u, neighbours >> 31u);
}

// The cells to the right of a texel's last word, from its first word and its east neighbour's.
fn east_of(first_word: u32, neighbours: u32) -> u32 {
    return join(first_word >> 1u, neighbours << 31u);
}

// The next state of a texel, from the sums down its columns. `west` and `east` are the ones and
// twos of the neighbouring texels' nearest words.
fn next_from_columns(sum: Sum, west: vec2<u32>, east: vec2<u32>, alive: Cells) -> Cells {
    let outer = Sum(
        Cells(west_of(sum.ones.w, west.x), sum.ones.zy, east_of(sum.ones.x, east.x)),
        Cells(west_of(sum.twos.w, west.y), sum.twos.zy, east_of(sum.twos.x, east.y)),
    );
    return next_cells(Sum(sum.ones.xxzz, sum.twos.xxzz), Sum(sum.ones.yyww, sum.twos.yyww), outer, alive);
}

fn first_words(sum: Sum) -> vec2<u32> {
    return vec2(sum.ones.x, sum.twos.x);
}

fn last_words(sum: Sum) -> vec2<u32> {
    return vec2(sum.ones.w, sum.twos.w);
}

fn row_below(row: u32) -> u32 {
    return select(row + 1u, 0u, row + 1u == grid.rows);
}

// The highest row that can affect a row within a pass.
fn first_row_needed_by(row: u32) -> u32 {
    return (row + grid.rows - GENERATIONS % grid.rows) % grid.rows;
}
