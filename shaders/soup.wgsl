// The soup of src/model/soup.rs.

fn mix_round(state: vec2<u32>, rotation: u32) -> vec2<u32> {
    let sum = state.x + state.y;
    return vec2(sum, ((state.y << rotation) | (state.y >> (32u - rotation))) ^ sum);
}

fn four_rounds(state: vec2<u32>, rotations: vec4<u32>) -> vec2<u32> {
    return mix_round(mix_round(mix_round(mix_round(state, rotations.x), rotations.y), rotations.z), rotations.w);
}

// Threefry-2x32 with 20 rounds.
fn threefry(seed: vec2<u32>, counter: vec2<u32>) -> vec2<u32> {
    const ODD = vec4(13u, 15u, 26u, 6u);
    const EVEN = vec4(17u, 29u, 16u, 24u);
    let key = vec3(seed, seed.x ^ seed.y ^ 0x1bd11bdau);
    var state = counter + key.xy;
    state = four_rounds(state, ODD) + key.yz + vec2(0u, 1u);
    state = four_rounds(state, EVEN) + key.zx + vec2(0u, 2u);
    state = four_rounds(state, ODD) + key.xy + vec2(0u, 3u);
    state = four_rounds(state, EVEN) + key.yz + vec2(0u, 4u);
    return four_rounds(state, ODD) + key.zx + vec2(0u, 5u);
}

// The 64 cells of a row from x = 64 × `column`.
fn soup_word(seed: vec2<u32>, threshold: u32, column: i32, y: i32) -> vec2<u32> {
    var alive = vec2(0u);
    var undecided = vec2(~0u);
    var counter = vec2(u32(32 * column), u32(y));
    for (var rest = threshold; rest != 0u && any(undecided != vec2(0u)); rest <<= 1u) {
        let limit = vec2(select(0u, ~0u, rest >= 0x80000000u));
        let drawn = threefry(seed, counter);
        alive |= undecided & limit & ~drawn;
        undecided &= ~(limit ^ drawn);
        counter.x++;
    }
    return alive;
}

// The 128 cells from `start` rightwards, in plain order.
fn soup_texel(seed: vec2<u32>, threshold: u32, start: vec2<i32>) -> vec4<u32> {
    let column = start.x >> 6u;
    let offset = u32(start.x & 63);
    let first = vec4(soup_word(seed, threshold, column, start.y), soup_word(seed, threshold, column + 1, start.y));
    if offset == 0u {
        return first;
    }
    let rest = soup_word(seed, threshold, column + 2, start.y);
    let second = vec4(first.yzw, rest.x);
    let low = select(first, second, offset >= 32u);
    let high = select(second, vec4(first.zw, rest), offset >= 32u);
    // Two shifts, because one by 32 would shift by nothing.
    return (low >> vec4(offset % 32u)) | ((high << vec4(31u - offset % 32u)) << vec4(1u));
}
