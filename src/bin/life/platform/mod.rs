//! All that differs between a desktop and a browser. Each has a file with the same items.

mod native;
pub use native::*;
