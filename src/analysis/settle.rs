//! When a pattern settles.

use super::{Cursor, Result, Settled, cycle, escape};
use crate::{model::Universe, simulation::Simulation};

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
    let mut cursor = Cursor::new(simulation, &mut go_on);
    match universe {
        Universe::Torus(_) => cycle::settle(&mut cursor, most),
        Universe::Plane => escape::settle(&mut cursor, most),
    }
}
