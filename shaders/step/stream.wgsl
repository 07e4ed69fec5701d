// Each lane streams down one texel column of one strip, two rows at a time, through a pipeline of
// generations that it holds in registers. `Stage` and `step_rows` are from rows_first.wgsl or
// columns_first.wgsl.
//
// A TRACKED pass steps only the tiles of the work list, and flags what it finds in them.

// Written out: as a loop over an array, this ran four times slower.
var<private> stage0: Stage;
var<private> stage1: Stage;
var<private> stage2: Stage;
var<private> stage3: Stage;
var<private> stage4: Stage;
var<private> stage5: Stage;
var<private> stage6: Stage;
var<private> stage7: Stage;
var<private> stage8: Stage;
var<private> stage9: Stage;
var<private> stage10: Stage;
var<private> stage11: Stage;

// Takes two more rows, and returns two rows of the next generation, one row further up.
fn through_stage(stage: ptr<private, Stage>, generation: u32, lane: u32, rows: Rows) -> Rows {
    if generation >= GENERATIONS {
        return rows;
    }
    // Stages take turns at two arrays of edges, so one stage's barrier frees the other's array.
    return step_rows(stage, generation % 2u, lane, rows);
}

fn through_pipeline(lane: u32, input: Rows) -> Rows {
    var rows = through_stage(&stage0, 0u, lane, input);
    rows = through_stage(&stage1, 1u, lane, rows);
    rows = through_stage(&stage2, 2u, lane, rows);
    rows = through_stage(&stage3, 3u, lane, rows);
    rows = through_stage(&stage4, 4u, lane, rows);
    rows = through_stage(&stage5, 5u, lane, rows);
    rows = through_stage(&stage6, 6u, lane, rows);
    rows = through_stage(&stage7, 7u, lane, rows);
    rows = through_stage(&stage8, 8u, lane, rows);
    rows = through_stage(&stage9, 9u, lane, rows);
    rows = through_stage(&stage10, 10u, lane, rows);
    rows = through_stage(&stage11, 11u, lane, rows);
    // The last stage and the first would have the same turn.
    if GENERATIONS % 2u == 1u {
        workgroupBarrier();
    }
    return rows;
}

// What a lane works on. A lane that only feeds its neighbours has no rows to write.
struct Strip { column_index: u32, column: Column, top: u32, rows_to_write: u32 }

// The strips' columns lie end to end, so that workgroups are full at any width. Workgroups
// overlap, because their first and last lanes only feed their neighbours.
fn slot_of(group: vec3<u32>, lane: u32) -> u32 {
    if !TRACKED {
        return (launch.first_group + group.y * launch.groups_across + group.x) * (LANES - 2u) + lane;
    }
    let index = (work.first_group + group.y * work.groups_across + group.x) * (LANES - 2u) + lane;
    if index >= work.length {
        return SPARE;
    }
    return work.slots[index];
}

fn strip_of(slot: u32, lane: u32, height: u32) -> Strip {
    let top = (slot & ~SPARE) / (grid.columns + 2u) * height;
    let place = (slot & ~SPARE) % (grid.columns + 2u);
    let column_index = (place + grid.columns - 1u) % grid.columns;
    let is_on_slab = top < grid.rows && place > 0u && place <= grid.columns;
    let has_neighbours = slot < SPARE && lane > 0u && lane < LANES - 1u;
    let rows_to_write = select(0u, min(height, grid.rows - top), is_on_slab && has_neighbours);
    return Strip(column_index, locate(column_index), top, rows_to_write);
}

// Rows are read one iteration early, so that the arithmetic hides the wait for them.
var<private> rows_ahead: Rows;
var<private> next_to_read: u32;

fn read_ahead(column: Column) {
    let below = row_below(next_to_read);
    rows_ahead = Rows(load(column, next_to_read), load(column, below));
    next_to_read = row_below(below);
}

// What a tracked pass has seen in a tile. Own changes are those outside the halo.
struct Findings { live_cells: u32, changes: u32, own_changes: Cells }

var<private> found: Findings;

// `offset` is from the strip's top, and negative while the pipeline is filling.
fn write_row(strip: Strip, offset: i32, cells: Cells) {
    if u32(offset) >= strip.rows_to_write {
        return;
    }
    let row = strip.top + u32(offset);
    store(strip.column, row, cells);
    if TRACKED {
        let changes = cells ^ load(strip.column, row);
        found.live_cells |= merged(cells);
        found.changes |= merged(changes);
        if row >= grid.halo && row < grid.rows - grid.halo {
            found.own_changes |= changes;
        }
    }
}

fn stream_two_rows(strip: Strip, lane: u32, offset: i32) {
    let input = rows_ahead;
    read_ahead(strip.column);
    let output = through_pipeline(lane, input);
    write_row(strip, offset, output.upper);
    write_row(strip, offset + 1, output.lower);
}

fn flag_findings(strip: Strip) {
    let index = flag_index(strip.column_index, strip.top);
    if found.changes != 0u {
        atomicOr(&flags_after[index].changed, flag_bit(strip.column_index));
    }
    if found.live_cells != 0u {
        atomicOr(&flags_after[index].occupied, flag_bit(strip.column_index));
    }
    let changed_torus = any_alive(found.own_changes & cells_between(strip.column_index, 0u, grid.width));
    if changed_torus && atomicLoad(&work.changed_torus) == 0u {
        atomicStore(&work.changed_torus, 1u);
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let height = select(launch.strip_rows, grid.tile_rows, TRACKED);
    let strip = strip_of(slot_of(group, lane), lane, height);
    next_to_read = first_row_needed_by(strip.top);
    read_ahead(strip.column);

    // Compilers copy the stages between registers at the end of a loop's body. A longer body
    // shares that cost among more rows.
    for (var offset = -2 * i32(GENERATIONS); offset < i32(height); offset += 2 * i32(UNROLLING)) {
        stream_two_rows(strip, lane, offset);
        if UNROLLING >= 2u {
            stream_two_rows(strip, lane, offset + 2);
        }
        if UNROLLING >= 3u {
            stream_two_rows(strip, lane, offset + 4);
        }
    }
    if TRACKED {
        flag_findings(strip);
    }
}
