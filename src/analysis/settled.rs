//! What a search for a cycle finds.

/// The final cycle of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settled {
    /// The first generation of the cycle.
    pub at: u128,
    /// Its length.
    pub period: u128,
}
