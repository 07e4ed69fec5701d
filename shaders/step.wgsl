// One pass: GENERATIONS steps of a slab, from `before` to `after`.
//
// Each lane streams down one texel column of one strip, two rows at a time, through a pipeline of
// generations that it holds in registers. The rule is `next_cells`, from life.wgsl or
// any_rule.wgsl. Both of a slab's rings close exactly, so there is no seam to handle here.
//
// A TRACKED pass steps only the tiles of the work list, and flags what it finds in them.

fn majority(a: Cells, b: Cells, c: Cells) -> Cells {
    return (a & b) | (c & (a | b));
}

// How many of each cell and its left and right neighbours are alive: 0 to 3.
struct Sum { ones: Cells, twos: Cells }

fn row_sum(cells: Cells, west_word: u32, east_word: u32) -> Sum {
    let west = Cells((cells.w << 1u) | (west_word >> 31u), cells.xyz);
    let east = Cells(cells.yzw, (cells.x >> 1u) | (east_word << 31u));
    return Sum(west ^ cells ^ east, majority(west, cells, east));
}

struct Rows { upper: Cells, lower: Cells }

// What one generation remembers of the last two rows that passed through it.
struct Stage { upper: Sum, lower: Sum, cells: Cells }

// Each lane's outermost words, for its neighbours. An array a generation saves a second barrier,
// because the next generation's barrier comes before the array is written again.
var<workgroup> edges: array<array<vec4<u32>, LANES>, GENERATIONS>;

// Takes two more rows, and returns two rows of the next generation, one row further up.
fn advance(stage: ptr<function, Stage>, generation: u32, lane: u32, rows: Rows) -> Rows {
    if generation >= GENERATIONS {
        return rows;
    }
    edges[generation][lane] = vec4(rows.upper.w, rows.lower.w, rows.upper.x, rows.lower.x);
    workgroupBarrier();
    let west = edges[generation][(lane - 1u) % LANES].xy;
    let east = edges[generation][(lane + 1u) % LANES].zw;
    if GENERATIONS == 1u {
        workgroupBarrier();
    }
    let upper = row_sum(rows.upper, west.x, east.x);
    let lower = row_sum(rows.lower, west.y, east.y);
    let last = *stage;
    *stage = Stage(upper, lower, rows.lower);
    return Rows(
        next_cells(last.lower, upper, last.upper, last.cells),
        next_cells(last.lower, upper, lower, rows.upper),
    );
}

fn row_below(row: u32) -> u32 {
    return select(row + 1u, 0u, row + 1u == grid.rows);
}

// The strips' columns lie end to end, so that workgroups are full at any width. Workgroups
// overlap, because their first and last lanes only feed their neighbours.
fn slot_of(invocation: Invocation) -> u32 {
    let across = select(invocation.groups.x, work.groups_across, TRACKED);
    let index = (invocation.group.y * across + invocation.group.x) * (LANES - 2u) + invocation.lane;
    if !TRACKED {
        return index;
    }
    if index >= work.length {
        return SPARE;
    }
    return work.slots[index];
}

@compute @workgroup_size(LANES)
fn main(invocation: Invocation) {
    let lane = invocation.lane;
    let slot = slot_of(invocation);
    let strip_rows = select(grid.strip_rows, grid.tile_rows, TRACKED);
    let top = (slot & ~SPARE) / (grid.columns + 2u) * strip_rows;
    let place = (slot & ~SPARE) % (grid.columns + 2u);
    let column_index = (place + grid.columns - 1u) % grid.columns;
    let column = locate(column_index);
    let writes = slot < SPARE && lane > 0u && lane < LANES - 1u && place > 0u && place <= grid.columns;
    let bottom = select(0u, grid.rows, writes);
    let warm_up = 2u * GENERATIONS;

    // Written out: as a loop over an array, this ran four times slower.
    var stage0: Stage;
    var stage1: Stage;
    var stage2: Stage;
    var stage3: Stage;
    var stage4: Stage;
    var stage5: Stage;
    var stage6: Stage;
    var stage7: Stage;
    var found: Findings;
    var y = (top + grid.rows - GENERATIONS % grid.rows) % grid.rows;
    var ahead = Rows(load(column, y), load(column, row_below(y)));
    for (var row = 0u; row < strip_rows + warm_up; row += 2u) {
        var rows = ahead;
        y = row_below(row_below(y));
        ahead = Rows(load(column, y), load(column, row_below(y)));
        rows = advance(&stage0, 0u, lane, rows);
        rows = advance(&stage1, 1u, lane, rows);
        rows = advance(&stage2, 2u, lane, rows);
        rows = advance(&stage3, 3u, lane, rows);
        rows = advance(&stage4, 4u, lane, rows);
        rows = advance(&stage5, 5u, lane, rows);
        rows = advance(&stage6, 6u, lane, rows);
        rows = advance(&stage7, 7u, lane, rows);
        let done = top + row - warm_up;
        if row >= warm_up && done < bottom {
            finish_row(column, done, rows.upper, &found);
            if done + 1u < bottom {
                finish_row(column, done + 1u, rows.lower, &found);
            }
        }
    }

    if any_alive(found.changes) {
        atomicOr(&flags_after[flag_index(column_index, top)].changed, flag_bit(column_index));
    }
    if any_alive(found.occupants) {
        atomicOr(&flags_after[flag_index(column_index, top)].occupied, flag_bit(column_index));
    }
    let stirred = any_alive(found.own_changes & cells_between(column_index, 0u, grid.width));
    if TRACKED && stirred && atomicLoad(&work.stirred) == 0u {
        atomicStore(&work.stirred, 1u);
    }
}

// The columns of a tile in which a pass saw something.
struct Findings { occupants: Cells, changes: Cells, own_changes: Cells }

fn finish_row(column: Column, row: u32, cells: Cells, found: ptr<function, Findings>) {
    store(column, row, cells);
    if TRACKED {
        let changes = cells ^ load(column, row);
        (*found).occupants |= cells;
        (*found).changes |= changes;
        if row >= grid.halo && row < grid.rows - grid.halo {
            (*found).own_changes |= changes;
        }
    }
}
