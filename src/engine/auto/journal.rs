//! All that has been done to an engine since it was empty, so that another can do it again.

use crate::{
    engine::{Change, Engine, Result, run},
    model::{Cells, Rule},
};

pub(super) enum Entry {
    Change(Change),
    Advance(u128),
}

pub(super) struct Journal {
    entries: Vec<Entry>,
    bytes: u64,
}

impl Journal {
    /// For an empty engine.
    pub fn new(rule: Rule) -> Self {
        Self { entries: vec![Entry::Change(Change::Rule(rule))], bytes: 0 }
    }

    /// For an engine that holds these cells.
    pub fn from_cells(rule: Rule, cells: Cells) -> Self {
        let mut journal = Self::new(rule);
        journal.add(Entry::Change(Change::Replace(cells)));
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
        self.bytes += match &entry {
            Entry::Change(change) => change.bytes(),
            Entry::Advance(_) => size_of::<Entry>() as u64,
        };
        self.entries.push(entry);
    }

    /// Brings an empty engine to the same cells and rule.
    pub fn replay(&self, engine: &mut dyn Engine) -> Result<()> {
        for entry in &self.entries {
            match entry {
                Entry::Change(change) => engine.apply(change)?,
                // The last generation is stepped alone, so that `view_before` can show the one before it.
                &Entry::Advance(generations) => {
                    run(engine, generations.saturating_sub(1))?;
                    run(engine, generations.min(1))?;
                }
            }
        }
        Ok(())
    }
}
