// Reading and changing a slab's cells.
//
// A shader cannot read and write the same texture, so a change takes two dispatches: one works out
// the new texels into `staged`, and `commit` stores them.

struct Edit {
    area: Area,
    // For `sow`: the soup's coordinates of the slab's first cell, its seed, and its density.
    origin: vec2<i32>,
    seed: vec2<u32>,
    threshold: u32,
    all_alive: u32,
    // For `insert`: if set, only the cells that arrive alive are changed, to the bits of `ink`.
    painting: u32,
    ink: u32,
}

@group(1) @binding(0) var<uniform> edit: Edit;
// The area's texels, in reading order.
@group(1) @binding(1) var<storage, read_write> staged: array<vec4<u32>>;

// Stages a texel with those of `cells` that lie in the area, and flags its tile.
fn stage(index: u32, texel: vec2<u32>, cells: Cells) {
    let old = load(locate(texel.x), texel.y);
    let changes = (old ^ cells) & cells_between(texel.x, edit.area.left, edit.area.right);
    staged[index] = old ^ changes;
    if any_alive(changes) {
        let flags = flag_index(texel.x, texel.y);
        atomicOr(&flags_before[flags].changed, flag_bit(texel.x));
        atomicOr(&flags_before[flags].occupied, flag_bit(texel.x));
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn commit(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = index_of(id);
    let texel = texel_of(edit.area, index);
    if texel.y < edit.area.bottom {
        store(locate(texel.x), texel.y, staged[index]);
    }
}

// Copies texels out, in plain order.
@compute @workgroup_size(GROUP_SIZE)
fn extract(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = index_of(id);
    let texel = texel_of(edit.area, index);
    if texel.y < edit.area.bottom {
        staged[index] = in_plain_order(load(locate(texel.x), texel.y));
    }
}

// Stages texels that arrive in plain order.
@compute @workgroup_size(GROUP_SIZE)
fn insert(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = index_of(id);
    let texel = texel_of(edit.area, index);
    if texel.y < edit.area.bottom {
        let cells = interleaved(staged[index]);
        let painted = (load(locate(texel.x), texel.y) & ~cells) | (cells & Cells(edit.ink));
        stage(index, texel, select(cells, painted, edit.painting != 0u));
    }
}

// Stages a soup.
@compute @workgroup_size(GROUP_SIZE)
fn sow(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = index_of(id);
    let texel = texel_of(edit.area, index);
    if texel.y < edit.area.bottom {
        let start = edit.origin + vec2(i32(128u * texel.x), i32(texel.y));
        let drawn = interleaved(soup_texel(edit.seed, edit.threshold, start));
        stage(index, texel, select(drawn, Cells(~0u), edit.all_alive != 0u));
    }
}

// The texel in which cell i is cell i + `distance` of this one, round the end.
fn rotated(cells: Cells, distance: u32) -> Cells {
    let source = vec4(0u, 1u, 2u, 3u) + distance % 128u;
    let words = Cells(cells[source.x % 4u], cells[source.y % 4u], cells[source.z % 4u], cells[source.w % 4u]);
    let bits = source / 4u % 32u;
    return (words >> bits) | (words << ((32u - bits) % 32u));
}

// Stages the margin. Its first half continues the torus eastwards from the last cell, and its
// second half leads up to the first cell, where the ring closes.
@compute @workgroup_size(GROUP_SIZE)
fn fill_margin(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = index_of(id);
    let texel = texel_of(edit.area, index);
    if texel.y >= edit.area.bottom {
        return;
    }
    let ring = 128u * grid.columns;
    let middle = (grid.width + ring) / 2u;
    var cells: Cells;
    var x = max(128u * texel.x, grid.width);
    while x < 128u * (texel.x + 1u) {
        let eastern = x < middle;
        let source = select(grid.width - 1u - (ring - 1u - x) % grid.width, x % grid.width, eastern);
        let end = min(x + min(128u - source % 128u, grid.width - source), select(ring, middle, eastern));
        cells |= rotated(load(locate(source / 128u), texel.y), source - x) & cells_between(texel.x, x, end);
        x = end;
    }
    stage(index, texel, cells);
}

// Empties the tiles of `after` that the area's rows reach, a tile an invocation.
@compute @workgroup_size(GROUP_SIZE)
fn clear(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = index_of(id);
    let column = index % grid.columns;
    let top = (edit.area.top / grid.tile_rows + index / grid.columns) * grid.tile_rows;
    if top < edit.area.bottom && (atomicLoad(&flags_after[flag_index(column, top)].occupied) & flag_bit(column)) != 0u {
        for (var row = top; row < min(top + grid.tile_rows, grid.rows); row++) {
            store(locate(column), row, Cells());
        }
    }
}
