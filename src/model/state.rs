//! What a cell can be.

/// A cell's state. Life has the first two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State(pub u8);

impl State {
    /// State 0.
    pub const DEAD: Self = Self(0);
    /// State 1.
    pub const ALIVE: Self = Self(1);

    /// The state that most cells have, if so many out of so many are alive and the others dead.
    pub fn of_majority(alive: u128, all: u128) -> Self {
        if alive > all / 2 { Self::ALIVE } else { Self::DEAD }
    }
}
