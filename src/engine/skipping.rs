//! The setting for skipping sleeping tiles.

/// When an engine skips the tiles that cannot have changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skipping {
    /// When that is faster.
    #[default]
    Auto,
    /// Even when it is slower.
    Always,
    /// Never, so that a rate is that of the kernel alone.
    Never,
}
