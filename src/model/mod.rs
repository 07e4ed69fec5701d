//! The values that everything else speaks in. No I/O and no GPU.

mod cells;
mod geometry;
mod pattern;
mod quadtree;
mod rule;
mod scatter;
mod seam;
mod soup;
mod square;
mod tile;
mod universe;
mod viewport;

pub use cells::Cells;
pub use geometry::{Point, Rect, Torus, TorusError};
pub use pattern::{Pattern, PatternBuilder};
pub(crate) use quadtree::QuadtreeBuilder;
pub use quadtree::{Quad, Quadtree};
pub use rule::{Rule, RuleError};
pub(crate) use scatter::Scatter;
pub use soup::{Density, DensityError, Soup};
pub(crate) use square::Square;
pub(crate) use tile::low_bits;
pub use tile::{Measurement, Tile};
pub use universe::Universe;
pub use viewport::Viewport;
