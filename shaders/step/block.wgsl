// A workgroup holds a block of cells in registers, and loops over the generations.
//
// The block is one texel column with half a texel on either side, and has two rows for each lane.
// Wrong cells creep in from its edges, so only its middle is written. That wastes over half of
// the work, but a small torus gets many lanes and few dispatches, which is what it lacks.

// Two rows of the block. The column itself is the east half of `west` and the west half of `east`.
struct Piece { west: Rows, east: Rows }

var<workgroup> pieces: array<Piece, LANES>;

// The east half of one texel and the west half of the next, as one texel.
fn straddling(west: Cells, east: Cells) -> Cells {
    return (west >> vec4(16u)) | (east << vec4(16u));
}

fn load_rows(column_index: u32, row: u32) -> Rows {
    let column = locate(column_index % grid.columns);
    return Rows(load(column, row), load(column, row_below(row)));
}

fn load_piece(column_index: u32, row: u32) -> Piece {
    let west = load_rows(column_index + grid.columns - 1u, row);
    let own = load_rows(column_index, row);
    let east = load_rows(column_index + 1u, row);
    return Piece(
        Rows(straddling(west.upper, own.upper), straddling(west.lower, own.lower)),
        Rows(straddling(own.upper, east.upper), straddling(own.lower, east.lower)),
    );
}

// The sums down the columns about each of two rows.
struct ColumnSums { upper: Sum, lower: Sum }

fn column_sums(above: Rows, rows: Rows, below: Rows) -> ColumnSums {
    return ColumnSums(sum_of(rows.upper, rows.lower, above.lower), sum_of(rows.upper, rows.lower, below.upper));
}

fn next_piece(above: Piece, piece: Piece, below: Piece) -> Piece {
    const NOTHING = vec2(0u);
    let west = column_sums(above.west, piece.west, below.west);
    let east = column_sums(above.east, piece.east, below.east);
    return Piece(
        Rows(
            next_from_columns(west.upper, NOTHING, first_words(east.upper), piece.west.upper),
            next_from_columns(west.lower, NOTHING, first_words(east.lower), piece.west.lower),
        ),
        Rows(
            next_from_columns(east.upper, last_words(west.upper), NOTHING, piece.east.upper),
            next_from_columns(east.lower, last_words(west.lower), NOTHING, piece.east.lower),
        ),
    );
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = launch.first_group + group.y * launch.groups_across + group.x;
    let column_index = index % grid.columns;
    let top = index / grid.columns * launch.strip_rows;

    var piece = load_piece(column_index, (first_row_needed_by(top) + 2u * lane) % grid.rows);
    for (var generation = 0u; generation < GENERATIONS; generation++) {
        pieces[lane] = piece;
        workgroupBarrier();
        piece = next_piece(pieces[(lane - 1u) % LANES], piece, pieces[(lane + 1u) % LANES]);
        workgroupBarrier();
    }

    // Above the strip, an offset wraps round to a number that is past its end.
    let offset = 2u * lane - GENERATIONS;
    let rows_to_write = min(launch.strip_rows, grid.rows - min(top, grid.rows));
    if offset < rows_to_write {
        store(locate(column_index), top + offset, straddling(piece.west.upper, piece.east.upper));
    }
    if offset + 1u < rows_to_write {
        store(locate(column_index), top + offset + 1u, straddling(piece.west.lower, piece.east.lower));
    }
}
