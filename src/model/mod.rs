//! The basic types: cells, geometry, rules and soups. No I/O and no GPU.

mod cells;
mod geometry;
mod layer;
mod pattern;
mod quadtree;
mod rule;
mod seam;
mod soup;
mod square;
mod state;
mod symmetry;
mod tile;
mod universe;
mod unordered;
mod viewport;
mod wrapping;

pub use cells::Cells;
pub use geometry::{Point, Rect, Torus, TorusError};
pub use pattern::Pattern;
pub(crate) use pattern::PatternBuilder;
pub use quadtree::Quadtree;
pub(crate) use quadtree::{Quad, QuadtreeBuilder};
pub use rule::{Rule, RuleError};
pub use seam::Cut;
pub(crate) use soup::threefry;
pub use soup::{Density, DensityError, Soup};
pub(crate) use square::Square;
pub use state::State;
pub use symmetry::Symmetry;
pub(crate) use tile::low_bits;
pub use tile::{Measurement, Tile};
pub use universe::Universe;
pub(crate) use unordered::UnorderedPatternBuilder;
pub use viewport::Viewport;
pub use wrapping::Piece;
