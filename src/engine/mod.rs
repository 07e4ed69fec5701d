//! The engines, which step cells. Each must agree with [`ReferenceEngine`], cell for cell.

mod auto;
mod change;
mod choice;
mod circuit;
mod cpu;
mod description;
mod editing;
mod error;
pub mod gpu;
mod hashing;
mod hashlife;
mod interface;
mod pages;
mod pending;
mod polynomial;
mod reference;
mod skipping;
mod small;
mod source;
pub(crate) mod timing;

pub use change::{Change, Ink};
pub use choice::Workload;
pub use cpu::{CpuEngine, CpuOptions, Instructions};
pub use description::{Description, EngineKind, Hardware};
use error::on_grid;
pub use error::{EngineError, Result, check_rule};
#[doc(inline)]
pub use gpu::{DeviceView, Gpu, GpuEngine};
pub use hashlife::HashLifeEngine;
pub(crate) use interface::LONGEST_WAIT;
pub use interface::{Advance, Engine, StepLengths, Until, run};
pub use pending::Pending;
pub use reference::ReferenceEngine;
pub use skipping::Skipping;
pub(crate) use small::SmallStepper;
pub(crate) use source::gather;
pub use source::{CellSource, View};
