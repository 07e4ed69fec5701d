// Colours a view, whichever engine made it. The torus is repeated over the whole picture, with a
// line at its seams and the copies dimmed.

struct Scene {
    // The pixels of the copy that is not dimmed.
    home: vec4<f32>,
    torus: vec2<u32>,
    // The cell at the picture's top-left corner, and how far into it the corner is. A float alone
    // could not place it on a large torus.
    corner_cell: vec2<u32>,
    corner_offset: vec2<f32>,
    // The view's blocks, each 2 to the power of `scale` cells wide and high.
    first_block: vec2<u32>,
    blocks_across: u32,
    scale: u32,
    cells_per_pixel: f32,
    // How many real cells one of these stands for. Far out on the plane, they are whole blocks.
    cell_area: f32,
    line_pixels: f32,
    grid_opacity: f32,
    seam_opacity: f32,
    // Set if the target expects linear light, not sRGB values.
    linear_target: u32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<storage> populations: array<u32>;

const DEAD = vec3(0.047, 0.059, 0.086);
const SPARSE = vec3(0.13, 0.36, 0.56);
const CROWDED = vec3(0.27, 0.80, 0.76);
const ALIVE = vec3(0.86, 0.98, 0.92);
const GRID = vec3(0.16, 0.19, 0.25);
const SEAM = vec3(0.98, 0.66, 0.26);

// One triangle that covers the picture.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

fn block_colour(cell: vec2<u32>) -> vec3<f32> {
    let scale = vec2(scene.scale);
    let block = cell >> scale;
    let blocks = ((scene.torus - 1u) >> scale) + 1u;
    let in_view = (block + blocks - scene.first_block) % blocks;
    let population = populations[in_view.y * scene.blocks_across + in_view.x];
    if population == 0u {
        return DEAD;
    }
    // The ramp starts well above DEAD, so that a lone glider shows from any distance, and spends
    // most of its length on the low densities that Life has.
    let size = vec2<f32>(min(vec2(1u) << scale, scene.torus - (block << scale)));
    let level = sqrt(f32(population) / (size.x * size.y * scene.cell_area));
    return mix(mix(SPARSE, CROWDED, min(2.0 * level, 1.0)), ALIVE, max(2.0 * level - 1.0, 0.0));
}

@fragment
fn colour(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let position = scene.corner_offset + pixel.xy * scene.cells_per_pixel;
    let cell = (scene.corner_cell + vec2<u32>(position)) % scene.torus;
    let line = scene.line_pixels * scene.cells_per_pixel;

    var colour = block_colour(cell);
    if any(fract(position) < vec2(line)) {
        colour = mix(colour, GRID, scene.grid_opacity);
    }
    if any(pixel.xy < scene.home.xy) || any(pixel.xy >= scene.home.zw) {
        colour = mix(0.6 * DEAD, colour, 0.45);
    }
    // Seams that come every few pixels would hide the cells.
    let on_seam = vec2<f32>(cell) + fract(position) < vec2(line);
    if any(on_seam & (vec2<f32>(scene.torus) > vec2(8.0 * line))) {
        colour = mix(colour, SEAM, scene.seam_opacity);
    }

    if scene.linear_target != 0u {
        colour = select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour <= vec3(0.04045));
    }
    return vec4(colour, 1.0);
}
