//! All that the library needs to know of the machine. A desktop and a browser have a file each,
//! with the same items.

#[cfg_attr(target_family = "wasm", path = "web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod machine;

pub(crate) use machine::{Zeros, memory, processor_name};

/// In bytes.
pub(crate) struct Memory {
    pub total: u64,
    pub free: u64,
}
