//! How soups end, under many rules and at many densities.

use std::fmt;

use super::{Cursor, Result, Settled, Soups, cycle};
use crate::{
    model::{Rule, Soup, Torus},
    simulation::{Simulation, Start},
};

/// A torus with at least this share of its cells alive is full.
const FULL: f64 = 0.9;
/// Many small oscillators can have a common period that is out of reach. So a torus that has not
/// repeated still oscillates if less than this share of it differs `CALM_LAG` generations later.
const CALM: f64 = 0.01;
const CALM_LAG: u128 = 840;

/// How a soup ends, in a word: the first of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
pub enum Verdict {
    /// No cell is alive, two generations running.
    Dies,
    /// At least 90% of the cells are alive, two generations running.
    Fills,
    /// The torus has stopped changing.
    Freezes,
    /// The torus repeats with a longer period, or 99% of it repeats after 840 generations.
    Oscillates,
    /// None of those.
    Chaotic,
}

impl Verdict {
    /// Every verdict, in order.
    pub const ALL: [Self; 5] = [Self::Dies, Self::Fills, Self::Freezes, Self::Oscillates, Self::Chaotic];
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["dies", "fills", "freezes", "oscillates", "chaotic"][*self as usize])
    }
}

/// A soup as it settled, or as it stood when its time was up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ending {
    /// The share of the cells that are alive.
    pub density: f64,
    /// The share of the cells that change in the next generation.
    pub activity: f64,
    /// Its final cycle, if that was reached.
    pub settled: Option<Settled>,
    /// How it ended, in a word.
    pub verdict: Verdict,
}

/// Runs each soup under its rule for up to `most` generations, and returns their endings in order.
/// `go_on` hears how many are done. If it stops the sweep, the unfinished soups have no ending.
pub fn sweep(
    torus: Torus,
    runs: &[(Rule, Soup)],
    most: u128,
    soups: Soups,
    go_on: impl FnMut(u64) -> bool,
) -> Result<Vec<Option<Ending>>> {
    let run = |simulation: &mut Simulation,
               (): &mut (),
               ended: &mut Vec<_>,
               index: usize,
               go_on: &mut dyn FnMut(f64) -> bool| {
        let (rule, soup) = runs[index];
        simulation.set_rule(rule)?;
        simulation.load(Start::Soup(soup))?;
        ended.push((index, ending(&mut Cursor::new(simulation, go_on), torus, most)?));
        Ok(())
    };
    let mut endings = vec![None; runs.len()];
    for (index, ending) in soups.run(torus, 0..runs.len(), || (), run, go_on)?.into_iter().flatten() {
        endings[index] = Some(ending);
    }
    Ok(endings)
}

fn ending(cursor: &mut Cursor<'_>, torus: Torus, most: u128) -> Result<Ending> {
    let settled = cycle::settle(cursor, most)?;
    let first = cursor.simulation.engine().read(torus.rect())?;
    // The density so many generations on, and the share of the cells that differ from the first.
    let mut after = |generations| -> Result<(f64, f64)> {
        cursor.run(generations)?;
        let cells = cursor.simulation.engine().read(torus.rect())?;
        let differing: u64 =
            first.words().iter().zip(cells.words()).map(|(a, b)| u64::from((a ^ b).count_ones())).sum();
        Ok((cells.measure().population as f64 / torus.area() as f64, differing as f64 / torus.area() as f64))
    };
    let ((density, _), (next_density, activity)) = (after(0)?, after(1)?);
    let verdict = match settled {
        _ if density.max(next_density) == 0.0 => Verdict::Dies,
        _ if density.min(next_density) >= FULL => Verdict::Fills,
        Some(Settled { period: 1, .. }) => Verdict::Freezes,
        Some(_) => Verdict::Oscillates,
        None if after(CALM_LAG - 1)?.1 < CALM => Verdict::Oscillates,
        None => Verdict::Chaotic,
    };
    Ok(Ending { density, activity, settled, verdict })
}
