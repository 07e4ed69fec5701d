// Lists the tiles that the next pass must step.
//
// If a tile and its neighbours are as they were a pass ago, a pass of the same rule and length
// leaves the tile as it is, and `after` holds it already. Any other pass can skip only empty space.

// Which of a pass's PARTS to dispatch, for a kernel with so many lanes.
struct Portion { first_part: u32, end_part: u32, lanes: u32 }

@group(1) @binding(0) var<uniform> portion: Portion;
@group(1) @binding(1) var<storage, read_write> dispatch_size: array<u32, 3>;

// The flags of the 32 tiles about a column, in every row of tiles that a pass can reach from `top`.
fn waking_flags(column: u32, top: u32, occupied_too: bool) -> u32 {
    let end = min(top + grid.tile_rows, grid.rows);
    // The last row of tiles may be so short that a pass reaches right through it.
    let reach = LONGEST_STREAMED_PASS % grid.rows;
    var rows = array(top, top + grid.rows - 1u, top + grid.rows - reach, end, end + grid.rows - 1u + reach);
    var flags = 0u;
    for (var i = 0u; i < 5u; i++) {
        let index = flag_index(column, rows[i] % grid.rows);
        flags |= atomicLoad(&flags_before[index].changed);
        if occupied_too {
            flags |= atomicLoad(&flags_before[index].occupied);
        }
    }
    return flags;
}

// Plans the 32 tiles of one word of flags.
fn plan(index: u32, occupied_too: bool) {
    let words = divide_up(grid.columns, 32u);
    let strip = index / words;
    let top = strip * grid.tile_rows;
    if top >= grid.rows {
        return;
    }
    let first = index % words * 32u;
    let count = min(32u, grid.columns - first);
    let real = ~0u >> (32u - count);
    let west = (first + grid.columns - 1u) % grid.columns;
    let east = (first + count) % grid.columns;

    let own = waking_flags(first, top, occupied_too) & real;
    let from_west = u32((waking_flags(west, top, occupied_too) & flag_bit(west)) != 0u);
    let from_east = u32((waking_flags(east, top, occupied_too) & flag_bit(east)) != 0u) << (count - 1u);
    let awake = (own | (own << 1u) | (own >> 1u) | from_west | from_east) & real;

    let occupied = atomicLoad(&flags_before[index].occupied) & real;
    if occupied != 0u {
        atomicAdd(&work.occupied_so_far, countOneBits(occupied));
    }

    // The pass flags the tiles that it steps.
    atomicStore(&flags_after[index].changed, 0u);
    atomicStore(&flags_after[index].occupied, occupied & ~awake);
    if awake == 0u {
        return;
    }

    // Each run of tiles gets a spare slot on either side. Two runs may share one.
    let inner = awake | (awake << 1u) | (awake >> 1u);
    var next = atomicAdd(&work.slots_so_far, countOneBits(inner) + (awake & 1u) + (awake >> 31u));
    let first_slot = strip * (grid.columns + 2u) + first + 1u;
    if (awake & 1u) != 0u {
        work.slots[next] = (first_slot - 1u) | SPARE;
        next++;
    }
    for (var left = inner; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        work.slots[next] = (first_slot + bit) | select(SPARE, 0u, (awake & flag_bit(bit)) != 0u);
        next++;
    }
    if (awake >> 31u) != 0u {
        work.slots[next] = (first_slot + 32u) | SPARE;
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn plan_changed(@builtin(global_invocation_id) id: vec3<u32>) {
    plan(index_of(id), false);
}

@compute @workgroup_size(GROUP_SIZE)
fn plan_occupied(@builtin(global_invocation_id) id: vec3<u32>) {
    plan(index_of(id), true);
}

@compute @workgroup_size(1)
fn size_dispatch() {
    if portion.first_part == 0u {
        work.length = atomicExchange(&work.slots_so_far, 0u);
        work.occupied_tiles = atomicExchange(&work.occupied_so_far, 0u);
        atomicStore(&work.changed_torus, 0u);
    }
    work.first_group = groups_before(portion.first_part);
    let groups = groups_before(portion.end_part) - work.first_group;
    let down = max(divide_up(groups, GROUPS_ACROSS), 1u);
    work.groups_across = divide_up(groups, down);
    dispatch_size = array(work.groups_across, down, 1u);
}

// The workgroups that come before a part of the pass. In two terms, because the plain product would overflow.
fn groups_before(part: u32) -> u32 {
    let groups = divide_up(work.length, portion.lanes - 2u);
    return groups / PARTS * part + groups % PARTS * part / PARTS;
}

// For when passes have not updated the flags.
@compute @workgroup_size(GROUP_SIZE)
fn wake_all(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = index_of(id);
    if index < arrayLength(&flags_before) {
        atomicStore(&flags_before[index].changed, ~0u);
        atomicStore(&flags_before[index].occupied, ~0u);
        atomicStore(&flags_after[index].occupied, ~0u);
    }
}

// For when both textures have been emptied.
@compute @workgroup_size(GROUP_SIZE)
fn clear_flags(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = index_of(id);
    if index < arrayLength(&flags_before) {
        atomicStore(&flags_before[index].changed, 0u);
        atomicStore(&flags_before[index].occupied, 0u);
        atomicStore(&flags_after[index].changed, 0u);
        atomicStore(&flags_after[index].occupied, 0u);
    }
}
