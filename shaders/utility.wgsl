// What the utility shaders share. Those are the shaders that work on a slab without stepping it.

// An invocation's number. A dispatch is folded into rows of GROUPS_ACROSS workgroups, to stay
// within the device's limit, so the last row may have invocations to spare.
fn index_of(id: vec3<u32>) -> u32 {
    return id.y * GROUPS_ACROSS * GROUP_SIZE + id.x;
}

// A rectangle of a slab's cells. `right` and `bottom` lie just outside it.
struct Area { left: u32, top: u32, right: u32, bottom: u32 }

// A slab's own cells, for counting or hashing.
struct Survey {
    area: Area,
    // The area's first row, as a row of the torus.
    first_row: u32,
}

// The column and row of an area's texel, counted in reading order.
fn texel_of(area: Area, index: u32) -> vec2<u32> {
    let columns = divide_up(area.right, 128u) - area.left / 128u;
    return vec2(area.left / 128u + index % columns, area.top + index / columns);
}
