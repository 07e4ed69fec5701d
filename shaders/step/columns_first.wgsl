// A stage of stream.wgsl that sums down columns, and then across. It has twice the shifts of
// rows_first.wgsl, but holds only 8 registers, so a pass can be longer or a GPU smaller.

// The last two rows that passed through.
alias Stage = Rows;

// The sums of each lane's outermost words, for its neighbours.
struct Edges { first: vec4<u32>, last: vec4<u32> }

var<workgroup> edges: array<array<Edges, LANES>, 2>;

fn step_rows(stage: ptr<private, Stage>, turn: u32, lane: u32, rows: Rows) -> Rows {
    let last = *stage;
    *stage = rows;
    let upper = sum_of(last.lower, rows.upper, last.upper);
    let lower = sum_of(last.lower, rows.upper, rows.lower);
    edges[turn][lane].first = vec4(first_words(upper), first_words(lower));
    edges[turn][lane].last = vec4(last_words(upper), last_words(lower));
    workgroupBarrier();
    let west = edges[turn][(lane - 1u) % LANES].last;
    let east = edges[turn][(lane + 1u) % LANES].first;
    return Rows(
        next_from_columns(upper, west.xy, east.xy, last.lower),
        next_from_columns(lower, west.zw, east.zw, rows.upper),
    );
}
