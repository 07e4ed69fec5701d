// The population of each block of cells on screen, added into a view that starts as zeros.

struct View {
    area: Area,
    // The block that is first in the view, in the torus's blocks.
    first_block: vec2<i32>,
    // The area's first row, as a row of the torus.
    first_row: u32,
    // A block is 2 to this power cells wide and high.
    scale: u32,
    blocks_across: u32,
    // An invocation takes a piece of one block and one column. A piece's size, and how many fill a row.
    piece_width: u32,
    piece_height: u32,
    pieces_across: u32,
}

@group(1) @binding(0) var<uniform> view: View;
@group(1) @binding(1) var<storage, read_write> populations: array<atomic<u32>>;

@compute @workgroup_size(GROUP_SIZE)
fn tally(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = index_of(id);
    let x = view.area.left + index % view.pieces_across * view.piece_width;
    let y = (view.first_row / view.piece_height + index / view.pieces_across) * view.piece_height;
    let top = max(y, view.first_row) - view.first_row + view.area.top;
    let bottom = min(y + view.piece_height - view.first_row + view.area.top, view.area.bottom);
    let column = x / 128u;
    // A piece is no higher than a tile, so it lies in two at most.
    if top >= bottom || !(is_occupied(column, top) || is_occupied(column, bottom - 1u)) {
        return;
    }

    let piece = cells_between(column, x, min(x + view.piece_width, view.area.right));
    var alive = 0u;
    for (var row = top; row < bottom; row++) {
        alive += population(load(locate(column), row) & piece);
    }
    if alive > 0u {
        let block = vec2<u32>(vec2<i32>(vec2(x, y) >> vec2(view.scale)) - view.first_block);
        atomicAdd(&populations[block.y * view.blocks_across + block.x], alive);
    }
}
