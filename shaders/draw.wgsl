// Colours a view, whichever engine made it. The torus is repeated over the whole picture, with a
// line at its seams and the copies dimmed. src/render/image.rs is its twin on the CPU.

struct Scene {
    // In sRGB, by the names below.
    colours: array<vec4<f32>, 9>,
    // The pixels of the copy that is not dimmed.
    home: vec4<f32>,
    // The picture's size in pixels.
    size: vec2<f32>,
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
    // How many real cells one cell of the scene stands for. Zoomed far out on the plane, it is a whole block.
    cell_area: f32,
    line_pixels: f32,
    grid_opacity: f32,
    seam_opacity: f32,
    // Set if the target expects linear light, not sRGB values.
    linear_target: u32,
    padding: vec2<u32>,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<storage> populations: array<u32>;
// The populations a generation earlier, or the present ones again if there are none to compare with.
@group(0) @binding(2) var<storage> populations_before: array<u32>;

const DEAD = 0;
const SPARSE = 1;
const CROWDED = 2;
const ALIVE = 3;
const BORN = 4;
const DIED = 5;
const GRID = 6;
const SEAM = 7;
const BEYOND = 8;

struct Corner {
    @builtin(position) position: vec4<f32>,
    // From the picture's top-left corner, wherever in the target that is.
    @location(0) pixel: vec2<f32>,
}

// One triangle that covers the picture.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let share = vec2(f32(index & 1u) * 2.0, f32(index & 2u));
    return Corner(vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0), share * scene.size);
}

fn block_colour(cell: vec2<u32>) -> vec3<f32> {
    let scale = vec2(scene.scale);
    let block = cell >> scale;
    let blocks = ((scene.torus - 1u) >> scale) + 1u;
    let in_view = (block + blocks - scene.first_block) % blocks;
    let index = in_view.y * scene.blocks_across + in_view.x;
    let population = populations[index];
    if population != populations_before[index] {
        return select(scene.colours[BORN].rgb, scene.colours[DIED].rgb, population == 0u);
    }
    if population == 0u {
        return scene.colours[DEAD].rgb;
    }
    // The ramp starts well above DEAD, so that a lone glider shows from any distance, and spends
    // most of its length on the low densities that Life has.
    let size = vec2<f32>(min(vec2(1u) << scale, scene.torus - (block << scale)));
    let level = sqrt(f32(population) / (size.x * size.y * scene.cell_area));
    let thin = mix(scene.colours[SPARSE].rgb, scene.colours[CROWDED].rgb, min(2.0 * level, 1.0));
    return mix(thin, scene.colours[ALIVE].rgb, max(2.0 * level - 1.0, 0.0));
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4<f32> {
    let pixel = floor(corner.pixel) + 0.5;
    let position = scene.corner_offset + pixel * scene.cells_per_pixel;
    let cell = (scene.corner_cell + vec2<u32>(position)) % scene.torus;
    let line = scene.line_pixels * scene.cells_per_pixel;

    var colour = block_colour(cell);
    if any(fract(position) < vec2(line)) {
        colour = mix(colour, scene.colours[GRID].rgb, scene.grid_opacity);
    }
    if any(pixel < scene.home.xy) || any(pixel >= scene.home.zw) {
        colour = mix(scene.colours[BEYOND].rgb, colour, 0.45);
    }
    // Seams that come every few pixels would hide the cells.
    let on_seam = vec2<f32>(cell) + fract(position) < vec2(line);
    if any(on_seam & (vec2<f32>(scene.torus) > vec2(8.0 * line))) {
        colour = mix(colour, scene.colours[SEAM].rgb, scene.seam_opacity);
    }

    if scene.linear_target != 0u {
        colour = select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour <= vec3(0.04045));
    }
    return vec4(colour, 1.0);
}
