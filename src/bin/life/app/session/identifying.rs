//! Saying what the selection, or the whole pattern, is.

use std::time::Duration;

use anyhow::{Result, ensure};
use toruslife::{
    Simulation, SimulationError, analysis,
    engine::{CpuEngine, Engine, HashLifeEngine},
    format::Document,
    model::{Cells, Rect, Torus},
};
use web_time::Instant;

use super::Session;
use crate::{app::Request, identity};

const MOST_CELLS: u128 = 1_000_000;
/// On a torus up to this size, the whole pattern is judged where it is. Anything else is judged alone.
const SMALL_TORUS: u64 = 1 << 20;
/// The space round a pattern that is judged alone under a B0 rule.
const B0_ROOM: i64 = 128;
const MEMORY: u64 = 128 << 20;
const PATIENCE: Duration = Duration::from_secs(3);

impl Session {
    /// Under a B0 rule, a rim round the selection shows whether the space there is alive.
    pub(super) fn rect_to_identify(&self) -> Rect {
        let (universe, rule) = (self.history.present().universe(), self.history.present().rule());
        let Some(selection) = self.selection else { return universe.rect() };
        let has_a_rim =
            rule.fills_empty_space() && universe.torus().is_some_and(|torus| torus.holds(selection.grown(1)));
        if has_a_rim { selection.grown(1) } else { selection }
    }

    /// The cells of [that rectangle](Self::rect_to_identify) that differ from the space round them.
    fn foreground(&self, cells: Cells, rect: Rect) -> Document {
        if !self.history.present().rule().fills_empty_space() {
            return self.document_of(cells);
        }
        let inside = self.selection.filter(|&selection| rect.contains(selection)).unwrap_or(rect);
        let population = cells.measure().population;
        let (live, area) = if inside == rect {
            (population, rect.area())
        } else {
            (population - cells.population_in(inside), rect.area() - inside.area())
        };
        let (lists_dead_cells, dead) = (2 * live > area, cells.inverted_in(inside));
        let listed = if lists_dead_cells { dead } else { dead.inverted_in(inside) };
        Document { lists_dead_cells, ..self.document_of(listed) }
    }

    pub(super) fn identify(&mut self, cells: Cells, rect: Rect) -> Result<()> {
        let (present, mut document) = (self.history.present(), self.foreground(cells, rect));
        let population = document.cells.measure().population;
        ensure!(population > 0, "there are no live cells to identify");
        ensure!(population <= MOST_CELLS, "that is too many cells to identify here; select a part");
        if self.selection.is_none() {
            document.cells = self.made_whole(document.cells);
        }
        document.header.torus = None;

        let (rule, generation) = (present.rule(), present.generation());
        let torus = match present.universe().torus() {
            Some(torus) if self.selection.is_none() && torus.area() <= SMALL_TORUS => Some(torus),
            // There is no plane under such a rule.
            _ if rule.fills_empty_space() => {
                let bounds = document.cells.measure().bounds.unwrap_or(rect).grown(B0_ROOM);
                ensure!(bounds.area() <= SMALL_TORUS.into(), "that is too large to identify here; select a part");
                Some(Torus::new(bounds.width(), bounds.height())?)
            }
            _ => None,
        };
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
