//! What the formats that are written row by row have in common.

use std::io;

use crate::model::Tile;

/// Writes a file from bands of rows that arrive top to bottom.
pub(super) trait BandWriter {
    /// Adds a band's tiles, which come from left to right. A picture's band is one whole tile.
    fn write(&mut self, band: &[Tile]) -> io::Result<()>;
    fn finish(&mut self) -> io::Result<()>;
}
