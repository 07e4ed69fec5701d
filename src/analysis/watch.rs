//! A simulation under study, which can be taken back and forth.

use std::borrow::Cow;

use super::Result;
use crate::{
    format::Document,
    simulation::{Simulation, SimulationError},
};

pub(super) struct Watch<'a> {
    pub simulation: &'a mut Simulation,
    /// The generation at which the study began.
    pub first: u128,
    furthest: f64,
    go_on: &'a mut dyn FnMut(f64) -> bool,
}

impl<'a> Watch<'a> {
    pub fn new(simulation: &'a mut Simulation, go_on: &'a mut dyn FnMut(f64) -> bool) -> Self {
        Self { first: simulation.generation(), simulation, furthest: 0.0, go_on }
    }

    pub fn now(&self) -> u128 {
        self.simulation.generation()
    }

    /// Tells the caller of the progress, and fails if the caller has had enough.
    pub fn check_in(&mut self) -> Result<()> {
        (self.go_on)(self.furthest).then_some(()).ok_or(SimulationError::Stopped)
    }

    pub fn run(&mut self, generations: u128) -> Result<()> {
        let (before, end) = ((self.now() - self.first) as f64, self.simulation.generation_after(generations)?);
        self.simulation.run_while(generations, |done| {
            self.furthest = self.furthest.max(before + done);
            (self.go_on)(self.furthest)
        })?;
        if self.now() == end { Ok(()) } else { Err(SimulationError::Stopped) }
    }

    /// Goes to a generation, by way of a snapshot that is no later unless it is nearer already.
    pub fn go_to(&mut self, generation: u128, by_way_of: &Document) -> Result<()> {
        if !(by_way_of.header.generation..=generation).contains(&self.now()) {
            self.simulation.restore(by_way_of)?;
        }
        self.run(generation - self.now())
    }

    pub fn digest(&mut self) -> Result<u64> {
        Ok(self.simulation.engine().digest()?.wait()?)
    }

    /// Goes to the first generation that passes a test, given that `last` does and that all after
    /// one that passes do. The snapshots are in order, and the search goes no further back than they do.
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
pub(super) struct Trail(pub Vec<Document>);

impl Trail {
    pub fn add(&mut self, watch: &mut Watch<'_>) -> Result<&Document> {
        if self.0.len() == 3 {
            self.0.remove(1);
        }
        Ok(self.0.push_mut(watch.simulation.snapshot()?))
    }

    /// Goes to a generation that is no earlier than the first snapshot's.
    pub fn seek(&self, watch: &mut Watch<'_>, generation: u128) -> Result<()> {
        let snapshot = self.0.iter().rfind(|snapshot| snapshot.header.generation <= generation);
        snapshot.map_or(Ok(()), |snapshot| watch.go_to(generation, snapshot))
    }
}
