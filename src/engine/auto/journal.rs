//! All that has been done to an engine since it was empty, so that another can do it again.

use crate::{
    engine::{Engine, Ink, Result, run},
    model::{Cells, Rule, Soup, Tile},
};

pub(super) enum Entry {
    Rule(Rule),
    Sow(Soup),
    Write(Tile),
    Paint(Tile, Ink),
    Place(Cells),
    Advance(u128),
}

pub(super) struct Journal {
    entries: Vec<Entry>,
    bytes: u64,
}

impl Journal {
    /// For an empty engine.
    pub fn new(rule: Rule) -> Self {
        Self { entries: vec![Entry::Rule(rule)], bytes: 0 }
    }

    /// For an engine that holds these cells.
    pub fn from_cells(rule: Rule, cells: Cells) -> Self {
        let mut journal = Self::new(rule);
        journal.add(Entry::Place(cells));
        journal
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn add(&mut self, entry: Entry) {
        if let (Entry::Advance(more), Some(Entry::Advance(earlier))) = (&entry, self.entries.last_mut())
            && let Some(both) = earlier.checked_add(*more)
        {
            *earlier = both;
            return;
        }
        let cells_bytes = match &entry {
            Entry::Write(tile) | Entry::Paint(tile, _) => size_of_val(tile.words()) as u64,
            Entry::Place(cells) => cells.bytes(),
            Entry::Rule(_) | Entry::Sow(_) | Entry::Advance(_) => 0,
        };
        self.bytes += size_of::<Entry>() as u64 + cells_bytes;
        self.entries.push(entry);
    }

    /// Brings an empty engine to the same cells and rule.
    pub fn replay(&self, engine: &mut dyn Engine) -> Result<()> {
        for entry in &self.entries {
            match entry {
                Entry::Rule(rule) => engine.set_rule(*rule)?,
                Entry::Sow(soup) => engine.sow(soup)?,
                Entry::Write(tile) => engine.write(tile)?,
                Entry::Paint(tile, ink) => engine.paint(tile, *ink)?,
                Entry::Place(cells) => engine.place(cells)?,
                // The last generation goes alone, in case the one before it is asked for.
                &Entry::Advance(generations) => {
                    run(engine, generations.saturating_sub(1))?;
                    run(engine, generations.min(1))?;
                }
            }
        }
        Ok(())
    }
}
