//! Questions about patterns: what they are, when they settle, and what soups leave behind.
//!
//! Each takes a `go_on` callback, which hears of the progress several times a second and can stop
//! the work by returning false.

mod census;
mod cluster;
mod courses;
mod cycle;
mod escape;
mod ground;
mod identify;
mod names;
mod parts;
mod repeats;
mod separate;
mod soups;
mod sweep;
mod watch;

pub use census::{Census, CensusSettings, Sighting, Tally};
pub use identify::{Identity, Periodic, identify};
pub use names::name_of;
pub use soups::Soups;
pub use sweep::{Ending, Verdict, sweep};

use self::watch::Watch;
use crate::{
    model::Universe,
    simulation::{Simulation, SimulationError},
};

type Result<T> = std::result::Result<T, SimulationError>;

/// The final cycle of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settled {
    /// The first generation of the cycle.
    pub at: u128,
    /// Its length.
    pub period: u128,
}

/// Runs until the pattern has become periodic: on a torus as a whole, and on the plane apart from
/// spaceships that will never meet anything again.
///
/// The simulation is left at the first generation of the cycle, or else `most` generations on.
/// `go_on` hears how many generations have been reached.
///
/// ```
/// use toruslife::{Simulation, analysis::{Settled, settle}};
///
/// let mut life = Simulation::of(toruslife::load("r-pentomino")?)?;
/// assert_eq!(settle(&mut life, 10_000, |_| true)?, Some(Settled { at: 1103, period: 2 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn settle(simulation: &mut Simulation, most: u128, mut go_on: impl FnMut(f64) -> bool) -> Result<Option<Settled>> {
    let universe = simulation.universe();
    let mut watch = Watch::new(simulation, &mut go_on);
    match universe {
        Universe::Torus(_) => cycle::settle(&mut watch, most),
        Universe::Plane => escape::settle(&mut watch, most),
    }
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
