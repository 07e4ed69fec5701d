// Population and bounding box, added into totals that start as zeros.

struct Totals {
    population_low: atomic<u32>,
    population_high: atomic<u32>,
    // Left and top inverted, then right and bottom, so that all four are maxima that start at 0.
    bounds: array<atomic<u32>, 4>,
}

@group(1) @binding(0) var<uniform> job: Survey;
@group(1) @binding(1) var<storage, read_write> totals: Totals;

var<workgroup> group_totals: Totals;

// Each invocation takes one column of COUNT_ROWS rows.
@compute @workgroup_size(GROUP_SIZE)
fn count(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = index_of(id);
    let column = index % grid.columns;
    let top = job.area.top + index / grid.columns * COUNT_ROWS;
    let bottom = min(top + COUNT_ROWS, job.area.bottom);
    let real = cells_between(column, job.area.left, job.area.right);

    var alive = 0u;
    var seen: Cells;
    var first = ~0u;
    var last = 0u;
    var row = top;
    while row < bottom {
        let tile_end = min((row / grid.tile_rows + 1u) * grid.tile_rows, bottom);
        for (row = select(tile_end, row, is_occupied(column, row)); row < tile_end; row++) {
            let cells = load(locate(column), row) & real;
            if any_alive(cells) {
                alive += population(cells);
                seen |= cells;
                first = min(first, row);
                last = row;
            }
        }
    }

    if alive > 0u {
        let x = 128u * column + vec4(0u, 1u, 2u, 3u);
        let lefts = select(~(x + 4u * firstTrailingBit(seen)), vec4(0u), seen == Cells());
        let rights = select(x + 4u * firstLeadingBit(seen) + 1u, vec4(0u), seen == Cells());
        let to_torus = job.first_row - job.area.top;
        atomicAdd(&group_totals.population_low, alive);
        atomicMax(&group_totals.bounds[0], largest(lefts));
        atomicMax(&group_totals.bounds[1], ~(first + to_torus));
        atomicMax(&group_totals.bounds[2], largest(rights));
        atomicMax(&group_totals.bounds[3], last + to_torus + 1u);
    }
    workgroupBarrier();

    let sum = atomicLoad(&group_totals.population_low);
    if lane == 0u && sum > 0u {
        if atomicAdd(&totals.population_low, sum) > ~sum {
            atomicAdd(&totals.population_high, 1u);
        }
        for (var side = 0u; side < 4u; side++) {
            atomicMax(&totals.bounds[side], atomicLoad(&group_totals.bounds[side]));
        }
    }
}

fn largest(values: vec4<u32>) -> u32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}
