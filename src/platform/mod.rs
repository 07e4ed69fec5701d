//! All that the library needs to know of the machine. A desktop and a browser have a module each,
//! with the same items.

#[cfg_attr(target_family = "wasm", path = "web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
mod machine;

pub(crate) use machine::{Background, CAN_WAIT, Zeros, cache_folder, free_on_device, memory, processor_name};

/// The machine's memory, in bytes.
pub(crate) struct Memory {
    pub total: u64,
    pub free: u64,
}
