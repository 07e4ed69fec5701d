//! Colours, and what is drawn besides the cells.

/// Red, green and blue, in sRGB.
pub type Colour = [u8; 3];

/// The colours of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    /// Empty space.
    pub dead: Colour,
    /// A block with a few live cells. Density runs from here through `crowded` to `alive`.
    pub sparse: Colour,
    /// A block with a quarter of its cells alive.
    pub crowded: Colour,
    /// A live cell.
    pub alive: Colour,
    /// A live cell that was dead a generation ago.
    pub born: Colour,
    /// A dead cell that was alive a generation ago.
    pub died: Colour,
    /// The lines between cells.
    pub grid: Colour,
    /// The line at which a torus wraps.
    pub seam: Colour,
    /// What the copies of a torus fade towards.
    pub beyond: Colour,
}

impl Palette {
    /// Light cells on a night sky.
    pub const DARK: Self = Self {
        dead: [12, 15, 22],
        sparse: [33, 92, 143],
        crowded: [69, 204, 194],
        alive: [226, 246, 240],
        born: [61, 220, 176],
        died: [48, 36, 78],
        grid: [28, 34, 47],
        seam: [250, 168, 66],
        beyond: [7, 9, 13],
    };

    /// Dark cells on paper.
    pub const LIGHT: Self = Self {
        dead: [252, 251, 248],
        sparse: [140, 185, 222],
        crowded: [28, 128, 138],
        alive: [26, 38, 56],
        born: [12, 158, 126],
        died: [236, 224, 244],
        grid: [230, 229, 225],
        seam: [226, 124, 20],
        beyond: [226, 225, 221],
    };
}

/// How a universe is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// The colours.
    pub palette: Palette,
    /// Whether lines fade in between cells as they grow.
    pub grid_lines: bool,
    /// Whether cells that have just been born or died have colours of their own, where the engine
    /// knows the generation before.
    pub changes: bool,
    /// Whether a line marks where a torus wraps, with the copies beyond it dimmed.
    pub seams: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { palette: Palette::DARK, grid_lines: true, changes: true, seams: true }
    }
}
