//! Saying what the selection, or the whole pattern, is.

use std::time::Duration;

use anyhow::{Result, ensure};
use toruslife::{
    Simulation, SimulationError, analysis,
    engine::{CpuEngine, Engine, HashLifeEngine},
    model::Cells,
};
use web_time::Instant;

use super::Session;
use crate::{app::Request, identity};

const MOST_CELLS: u128 = 1_000_000;
/// On a torus up to this size, the whole pattern is judged where it is. Anything else is judged alone.
const SMALL_TORUS: u64 = 1 << 20;
const MEMORY: u64 = 128 << 20;
const PATIENCE: Duration = Duration::from_secs(3);

impl Session {
    pub(super) fn identify(&mut self, cells: Cells) -> Result<()> {
        let (present, population) = (self.history.present(), cells.measure().population);
        ensure!(population > 0, "there are no live cells to identify");
        ensure!(population <= MOST_CELLS, "that is too many cells to identify here; select a part");
        let torus = present.universe().torus().filter(|torus| self.selection.is_none() && torus.area() <= SMALL_TORUS);
        let (rule, generation) = (present.rule(), present.generation());
        let document = self.document_of(if self.selection.is_none() { self.made_whole(cells) } else { cells });
        self.tell(Ok("Identifying…".into()));
        self.mailbox.work(move || {
            let engine: Box<dyn Engine> = match torus {
                Some(torus) => Box::new(CpuEngine::new(torus, rule)?),
                None => Box::new(HashLifeEngine::new(rule, Some(MEMORY))?),
            };
            let (mut simulation, start, mut reached) = (Simulation::new(engine, rule, document)?, Instant::now(), 0);
            let identity = match analysis::identify(&mut simulation, identity::GENERATIONS, |generations| {
                reached = identity::GENERATIONS.min(generations as u128);
                start.elapsed() < PATIENCE
            }) {
                // Only a cycle that ends within a third of the way is sure to have shown.
                Err(SimulationError::Stopped) => analysis::Identity::Unknown(reached / 3),
                outcome => outcome?,
            };
            let facts = identity::facts(&identity, rule, generation).into_iter().map(|(label, fact)| match label {
                "kind" | "name" | "speed" | "apgcode" => fact,
                _ => format!("{label} {fact}"),
            });
            Ok(Request::Tell(Ok(facts.collect::<Vec<_>>().join("  ·  "))))
        });
        Ok(())
    }
}
