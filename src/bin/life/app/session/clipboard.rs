//! Cells to and from the clipboard's text.

use anyhow::{Context, Result, ensure};
use toruslife::{
    format::{self, Document},
    model::{Cells, Rule},
};

use super::{Effect, Feedback};
use crate::text::grouped;

/// X11 does not hand over more than 16 MiB. Far too many cells are refused before they are written.
const MOST_BYTES: usize = 15_000_000;
const MOST_CELLS: u128 = 30_000_000;

pub fn copy(cells: Cells, rule: Rule, feedback: &mut Feedback) -> Result<()> {
    let population = cells.measure().population;
    let too_many = || format!("{} cells are too many for the clipboard; save them to a file", grouped(population));
    ensure!(population <= MOST_CELLS, too_many());
    let text = format::excerpt(cells, rule).ok().filter(|text| text.len() <= MOST_BYTES).with_context(too_many)?;
    feedback.effects.push(Effect::Copy(text));
    feedback.tell(Ok(format!("Copied {} live cell{}", grouped(population), if population == 1 { "" } else { "s" })));
    Ok(())
}

pub fn pattern_in(text: &str) -> Result<Document> {
    ensure!(!text.trim().is_empty(), "there is no text on the clipboard to paste");
    format::read(text.as_bytes()).context("cannot paste")
}
