//! Questions about patterns: what they are, when they settle, and what soups leave behind.
//!
//! Each takes a `go_on` callback, which hears of the progress several times a second and can stop
//! the work by returning false.

mod arithmetic;
mod cell_set;
mod census;
#[cfg(feature = "serde")]
mod census_file;
mod cluster;
mod cursor;
mod cycle;
mod escape;
mod identify;
mod names;
mod orbit;
mod parts;
mod repeats;
mod selection;
mod separate;
mod settle;
mod settled;
mod soups;
mod sweep;
mod sweep_summary;
mod trajectories;

pub use census::{Census, CensusSettings, Sighting, Tally};
#[cfg(feature = "serde")]
pub use census_file::{CensusFileError, CensusRecord, ObjectRecord, SavedCensus};
pub use identify::{Identity, Periodic, identify};
pub use names::name_of;
pub use selection::{Selection, Unidentifiable};
pub use settle::settle;
pub use settled::Settled;
pub use soups::Soups;
pub use sweep::{Ending, Verdict, sweep};
pub use sweep_summary::SweepSummary;

use self::{arithmetic::gcd, cursor::Cursor};
use crate::simulation::Result;
