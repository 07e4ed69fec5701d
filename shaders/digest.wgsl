// A hash of the cells: the sum of each texel's, so that the order does not matter.

@group(1) @binding(0) var<uniform> job: Survey;
@group(1) @binding(1) var<storage, read_write> total: array<atomic<u32>, 2>;

var<workgroup> group_total: array<atomic<u32>, 2>;

// Each invocation takes one column of COUNT_ROWS rows.
@compute @workgroup_size(GROUP_SIZE)
fn digest(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = index_of(id);
    let column = index % grid.columns;
    let top = job.area.top + index / grid.columns * COUNT_ROWS;
    let real = cells_between(column, job.area.left, job.area.right);

    var sum = vec2(0u);
    for (var row = top; row < min(top + COUNT_ROWS, job.area.bottom); row++) {
        if is_occupied(column, row) {
            let cells = load(locate(column), row) & real;
            if any_alive(cells) {
                sum += threefry(cells.zw, threefry(cells.xy, vec2(column, row - job.area.top + job.first_row)));
            }
        }
    }
    atomicAdd(&group_total[0], sum.x);
    atomicAdd(&group_total[1], sum.y);
    workgroupBarrier();

    if lane < 2u {
        atomicAdd(&total[lane], atomicLoad(&group_total[lane]));
    }
}
