//! The values that everything else speaks in. No I/O and no GPU.

mod geometry;
mod pattern;
mod rule;
mod soup;
mod tile;
mod viewport;

pub use geometry::{Point, Rect, Torus, TorusError};
pub use pattern::{Pattern, PatternBuilder};
pub use rule::{Rule, RuleError};
pub use soup::{Density, DensityError, Soup};
pub(crate) use tile::low_bits;
pub use tile::{Measurement, Tile};
pub use viewport::Viewport;
