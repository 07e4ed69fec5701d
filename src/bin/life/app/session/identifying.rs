//! Saying what the selection, or the whole pattern, is.

use std::time::Duration;

use anyhow::Result;
use toruslife::{
    Setup, SimulationError,
    analysis::{self, Identity},
};
use web_time::Instant;

use crate::identity;

const LONGEST_SEARCH: Duration = Duration::from_secs(3);

/// The facts in one line. It takes up to some seconds.
pub fn describe(setup: Setup) -> Result<String> {
    let (rule, generation) = (setup.rule, setup.start.generation());
    let (mut simulation, start, mut reached) = (setup.simulation(None)?, Instant::now(), 0);
    let outcome = analysis::identify(&mut simulation, identity::GENERATIONS, |generations| {
        reached = identity::GENERATIONS.min(generations as u128);
        start.elapsed() < LONGEST_SEARCH
    });
    let identity = match outcome {
        // Only a cycle that ends within a third of the way is sure to have shown.
        Err(SimulationError::Stopped) => Identity::Unknown(reached / 3),
        outcome => outcome?,
    };
    let facts = identity::facts(&identity, rule, generation).into_iter().map(|(label, fact)| match label {
        "kind" | "name" | "speed" | "apgcode" => fact,
        _ => format!("{label} {fact}"),
    });
    Ok(facts.collect::<Vec<_>>().join("  ·  "))
}
