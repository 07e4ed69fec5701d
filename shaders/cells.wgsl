// How cells are laid out on the device. Every shader that uses them starts with this file, and
// with the constants that src/engine/gpu/shaders.rs puts before it.
//
// A shader sees one slab: a ring of texel columns by a ring of rows. src/engine/gpu/layout.rs
// explains how any torus is made of those.

// 128 cells of one row, interleaved: bit i of word k is cell 4i + k. A horizontal neighbour is
// then just another word, and a texel needs two shifts instead of eight.
alias Cells = vec4<u32>;

struct Grid {
    // The torus's width in cells. The rest of a row, if any, is margin.
    width: u32,
    columns: u32,
    rows: u32,
    // How many rows at the top, and at the bottom, are copies of other slabs'.
    halo: u32,
    // Where texels lie in the texture; see `address`.
    panel_columns: u32,
    page_rows_log2: u32,
    pages_across_log2: u32,
    // The height of a tile, which is the unit that sleeps.
    tile_rows: u32,
}

// A bit for each of 32 tiles in a row. A tile is one texel wide. A set bit means only "may be".
struct Flags {
    // The tile differs from the same tile of the other texture.
    changed: atomic<u32>,
    occupied: atomic<u32>,
}

// The lanes that a pass needs. A slot is a column of a strip, counted along the strips with a
// spare column at either end of each.
struct WorkList {
    // Running totals of slots and of occupied tiles, while the list is being made.
    slots_so_far: atomic<u32>,
    occupied_so_far: atomic<u32>,
    length: u32,
    occupied_tiles: u32,
    // Set if the pass changed a cell of the torus itself, and not only a copy.
    changed_torus: atomic<u32>,
    // Which workgroups of the pass the next dispatch is.
    first_group: u32,
    groups_across: u32,
    slots: array<u32>,
}

// Marks a slot that writes nothing, and only supplies cells to its neighbours.
const SPARE = 0x80000000u;

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var before: texture_2d_array<u32>;
@group(0) @binding(2) var after: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(3) var<storage, read_write> flags_before: array<Flags>;
@group(0) @binding(4) var<storage, read_write> flags_after: array<Flags>;
@group(0) @binding(5) var<storage, read_write> work: WorkList;

// What `address` needs to know of a column, so that a loop over rows divides only once.
struct Column { x: u32, first_line: u32 }

fn locate(column: u32) -> Column {
    return Column(column % grid.panel_columns, column / grid.panel_columns * grid.rows);
}

// Rows too wide for the texture are cut into panels, which are stacked into one list of lines. The
// lines are cut into pages, which lie side by side if they are narrow, and then in array layers.
fn address(column: Column, row: u32) -> vec3<u32> {
    let line_mask = (1u << grid.page_rows_log2) - 1u;
    if !FOLDED {
        return vec3(column.x, row & line_mask, row >> grid.page_rows_log2);
    }
    let line = column.first_line + row;
    let page = line >> grid.page_rows_log2;
    let across = page & ((1u << grid.pages_across_log2) - 1u);
    return vec3(column.x + across * grid.panel_columns, line & line_mask, page >> grid.pages_across_log2);
}

fn load(column: Column, row: u32) -> Cells {
    let at = address(column, row);
    return textureLoad(before, at.xy, at.z, 0);
}

fn store(column: Column, row: u32, cells: Cells) {
    let at = address(column, row);
    textureStore(after, at.xy, at.z, cells);
}

fn divide_up(count: u32, size: u32) -> u32 {
    return (count + size - 1u) / size;
}

fn flag_index(column: u32, row: u32) -> u32 {
    return row / grid.tile_rows * divide_up(grid.columns, 32u) + column / 32u;
}

fn flag_bit(column: u32) -> u32 {
    return 1u << (column % 32u);
}

fn is_occupied(column: u32, row: u32) -> bool {
    return (atomicLoad(&flags_before[flag_index(column, row)].occupied) & flag_bit(column)) != 0u;
}

fn merged(cells: Cells) -> u32 {
    return cells.x | cells.y | cells.z | cells.w;
}

fn any_alive(cells: Cells) -> bool {
    return merged(cells) != 0u;
}

fn population(cells: Cells) -> u32 {
    return dot(countOneBits(cells), vec4(1u));
}

// The first `count` cells of a texel, for any count.
fn first_cells(count: i32) -> Cells {
    let bits = (vec4(u32(clamp(count, 0, 128))) + vec4(3u, 2u, 1u, 0u)) / 4u;
    return select((vec4(1u) << bits) - 1u, vec4(~0u), bits == vec4(32u));
}

// The cells of a column whose x is from `left` up to `right`.
fn cells_between(column: u32, left: u32, right: u32) -> Cells {
    let start = i32(128u * column);
    return first_cells(i32(right) - start) & ~first_cells(i32(left) - start);
}

fn every_fourth(plain: vec4<u32>, first: u32) -> u32 {
    var bits = (plain >> vec4(first)) & vec4(0x11111111u);
    bits = (bits | (bits >> vec4(3u))) & vec4(0x03030303u);
    bits = (bits | (bits >> vec4(6u))) & vec4(0x000f000fu);
    bits = (bits | (bits >> vec4(12u))) & vec4(0xffu);
    return dot(bits, vec4(1u, 1u << 8u, 1u << 16u, 1u << 24u));
}

// Converts from plain order, in which bit i of word k is cell 32k + i.
fn interleaved(plain: vec4<u32>) -> Cells {
    return Cells(every_fourth(plain, 0u), every_fourth(plain, 1u), every_fourth(plain, 2u), every_fourth(plain, 3u));
}

fn in_plain_order(cells: Cells) -> vec4<u32> {
    var plain: vec4<u32>;
    for (var k = 0u; k < 4u; k++) {
        var bits = (vec4(cells[k]) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu);
        bits = (bits | (bits << vec4(12u))) & vec4(0x000f000fu);
        bits = (bits | (bits << vec4(6u))) & vec4(0x03030303u);
        bits = (bits | (bits << vec4(3u))) & vec4(0x11111111u);
        plain |= bits << vec4(k);
    }
    return plain;
}
