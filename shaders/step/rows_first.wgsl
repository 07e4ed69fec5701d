// A stage of stream.wgsl that sums along rows, and then down. It has the fewest shifts, and holds
// 20 registers.

// The sums of the last two rows that passed through, and the cells of the lower.
struct Stage { upper: Sum, lower: Sum, cells: Cells }

// Each lane's outermost words, for its neighbours.
var<workgroup> edges: array<array<vec4<u32>, LANES>, 2>;

fn row_sum(cells: Cells, west_word: u32, east_word: u32) -> Sum {
    let outer = Cells(west_of(cells.w, west_word), cells.zy, east_of(cells.x, east_word));
    return sum_of(cells.xxzz, cells.yyww, outer);
}

fn step_rows(stage: ptr<private, Stage>, turn: u32, lane: u32, rows: Rows) -> Rows {
    edges[turn][lane] = vec4(rows.upper.w, rows.lower.w, rows.upper.x, rows.lower.x);
    workgroupBarrier();
    let west = edges[turn][(lane - 1u) % LANES].xy;
    let east = edges[turn][(lane + 1u) % LANES].zw;
    let upper = row_sum(rows.upper, west.x, east.x);
    let lower = row_sum(rows.lower, west.y, east.y);
    let last = *stage;
    *stage = Stage(upper, lower, rows.lower);
    return Rows(
        next_cells(last.lower, upper, last.upper, last.cells),
        next_cells(last.lower, upper, lower, rows.upper),
    );
}
