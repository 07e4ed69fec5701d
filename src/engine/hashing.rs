//! A hash that is the same in every process.

use std::hash::{BuildHasher, Hash};

pub(super) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
