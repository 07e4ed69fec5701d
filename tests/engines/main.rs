//! Every fast engine against the reference, cell for cell.
//!
//! These need a GPU adapter, and fail without one. Software Vulkan will do.

mod cells;
mod drawing;
mod editing;
mod failures;
mod kernels;
mod plane;
mod sizes;
mod skipping;
mod stepping;
mod support;
