//! The built-in patterns.

mod entries;
mod entry;
mod load;
mod search;

pub use entries::ENTRIES;
pub use entry::{Entry, Kind};
pub use load::{LoadError, load};
pub use search::{find, nearest};
