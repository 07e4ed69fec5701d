//! Moving a simulation back and forth through its generations, while reporting progress.

use std::borrow::Cow;

use super::Result;
use crate::{
    format::Document,
    simulation::{Simulation, SimulationError},
};

pub(super) struct Cursor<'a> {
    pub simulation: &'a mut Simulation,
    /// The generation at which the analysis began.
    pub first_generation: u128,
    furthest: f64,
    go_on: &'a mut dyn FnMut(f64) -> bool,
}

impl<'a> Cursor<'a> {
    pub fn new(simulation: &'a mut Simulation, go_on: &'a mut dyn FnMut(f64) -> bool) -> Self {
        Self { first_generation: simulation.generation(), simulation, furthest: 0.0, go_on }
    }

    pub fn now(&self) -> u128 {
        self.simulation.generation()
    }

    /// Tells the caller of the progress, and fails if the caller asks to stop.
    pub fn report_progress(&mut self) -> Result<()> {
        if (self.go_on)(self.furthest) { Ok(()) } else { Err(SimulationError::Stopped) }
    }

    pub fn run(&mut self, generations: u128) -> Result<()> {
        let (before, end) =
            ((self.now() - self.first_generation) as f64, self.simulation.generation_after(generations)?);
        self.simulation.run_while(generations, |done| {
            self.furthest = self.furthest.max(before + done);
            (self.go_on)(self.furthest)
        })?;
        if self.now() == end { Ok(()) } else { Err(SimulationError::Stopped) }
    }

    /// Goes to a generation. It first restores `by_way_of`, which must be no later, unless the
    /// simulation is already between the two.
    pub fn go_to(&mut self, generation: u128, by_way_of: &Document) -> Result<()> {
        if !(by_way_of.header.generation..=generation).contains(&self.now()) {
            self.simulation.restore(by_way_of)?;
        }
        self.run(generation - self.now())
    }

    pub fn digest(&mut self) -> Result<u64> {
        Ok(self.simulation.engine().digest()?.wait()?)
    }

    /// Bisects for the first generation that passes a test, and goes there. `last` must pass, and so
    /// must every generation after one that passes. The snapshots are in order, and the search goes no
    /// further back than they do.
    pub fn go_to_first(
        &mut self,
        snapshots: &[Document],
        mut last: u128,
        mut passes: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<()> {
        let mut failing = None;
        for snapshot in snapshots.iter().rev() {
            self.go_to(snapshot.header.generation, snapshot)?;
            if !passes(self)? {
                failing = Some(Cow::Borrowed(snapshot));
                break;
            }
            last = snapshot.header.generation;
        }
        let Some(mut failing) = failing else { return self.go_to(last, &snapshots[0]) };
        while last - failing.header.generation > 1 {
            let middle = failing.header.generation.midpoint(last);
            self.go_to(middle, &failing)?;
            let snapshot = self.simulation.snapshot()?;
            if passes(self)? { last = middle } else { failing = Cow::Owned(snapshot) }
        }
        self.go_to(last, &failing)
    }
}

/// The first snapshot of a run, and its latest two.
#[derive(Default)]
pub(super) struct Snapshots(pub Vec<Document>);

impl Snapshots {
    pub fn add(&mut self, cursor: &mut Cursor<'_>) -> Result<&Document> {
        if self.0.len() == 3 {
            self.0.remove(1);
        }
        Ok(self.0.push_mut(cursor.simulation.snapshot()?))
    }

    /// Goes to a generation that is no earlier than the first snapshot's.
    pub fn seek(&self, cursor: &mut Cursor<'_>, generation: u128) -> Result<()> {
        let snapshot = self.0.iter().rfind(|snapshot| snapshot.header.generation <= generation);
        snapshot.map_or(Ok(()), |snapshot| cursor.go_to(generation, snapshot))
    }
}
