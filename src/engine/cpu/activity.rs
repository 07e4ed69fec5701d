//! Knowing which tiles can change.
//!
//! If a tile and the edges of its neighbours are as they were a pass ago, a pass of the same rule and
//! length leaves the tile as it is, and the other store holds it already. A pass of another length
//! or rule can skip only empty space.

use fixedbitset::FixedBitSet;

use super::layout::Layout;
use crate::model::Rule;

/// The edges of a tile, as deep as the halo, that a change reached.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ChangedEdges {
    pub north: bool,
    pub south: bool,
    pub west: bool,
    pub east: bool,
}

impl ChangedEdges {
    pub const ALL: Self = Self { north: true, south: true, west: true, east: true };
}

/// What a pass or an edit did to a tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub occupied: bool,
    pub change: Option<ChangedEdges>,
}

pub(super) struct Activity {
    layout: Layout,
    /// The tiles that the next pass must step, if it has the same rule and length as the last.
    awake: FixedBitSet,
    occupied: FixedBitSet,
    /// The rule and length of the last pass.
    last: Option<(Rule, usize)>,
}

impl Activity {
    pub fn new(layout: Layout) -> Self {
        let none = FixedBitSet::with_capacity(layout.tiles());
        Self { layout, awake: none.clone(), occupied: none, last: None }
    }

    /// Whether no cell has been set or stepped yet.
    pub fn is_new(&self) -> bool {
        self.last.is_none() && self.occupied.is_clear() && self.awake.is_clear()
    }

    pub fn occupied(&self) -> &FixedBitSet {
        &self.occupied
    }

    /// Whether either store may have live cells in a tile.
    pub fn is_or_was_occupied(&self, tile: usize) -> bool {
        self.occupied.contains(tile) || self.awake.contains(tile)
    }

    /// A number of generations after which the whole torus is known to repeat.
    pub fn period(&self, rule: Rule) -> Option<usize> {
        self.last
            .filter(|&(last_rule, _)| last_rule == rule && self.awake.is_clear())
            .map(|(_, generations)| generations)
    }

    pub fn wake_all(&mut self) {
        self.awake.insert_range(..);
    }

    /// The tiles that a pass must step. They stay awake until it is [finished](Self::finish_pass).
    pub fn start_pass(&mut self, rule: Rule, generations: usize) -> Vec<usize> {
        if self.last.replace((rule, generations)) != Some((rule, generations)) {
            if rule.fills_empty_space() {
                self.wake_all();
            }
            self.occupied.clone().ones().for_each(|tile| self.wake_around(tile, ChangedEdges::ALL));
        }
        self.awake.ones().collect()
    }

    /// Each of the pass's tiles must then be [recorded](Self::record).
    pub fn finish_pass(&mut self) {
        self.awake.clear();
    }

    pub fn record(&mut self, tile: usize, outcome: Outcome) {
        self.occupied.set(tile, outcome.occupied);
        if let Some(change) = outcome.change {
            self.wake_around(tile, change);
        }
    }

    fn wake_around(&mut self, tile: usize, ChangedEdges { north, south, west, east }: ChangedEdges) {
        let Layout { across, down, .. } = self.layout;
        let columns = across.around(tile % across.tiles);
        for (row, row_reached) in down.around(tile / across.tiles).into_iter().zip([north, true, south]) {
            for (column, column_reached) in columns.into_iter().zip([west, true, east]) {
                if row_reached && column_reached {
                    self.awake.insert(row * across.tiles + column);
                }
            }
        }
    }
}
