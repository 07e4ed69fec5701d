//! Copies of past moments, which shorten a replay. Losing one costs only time.

use toruslife::Document;

use super::Moment;

const MOST: usize = 12;
/// How many snapshots may be of moments that only undo or redo would return to.
const MOST_ELSEWHERE: usize = 3;

pub struct Snapshot {
    pub moment: Moment,
    pub document: Document,
}

pub struct Snapshots {
    /// Oldest first.
    kept: Vec<Snapshot>,
    /// In bytes.
    budget: u64,
}

impl Snapshots {
    pub fn new(budget: u64) -> Self {
        Self { kept: Vec::new(), budget }
    }

    /// The most bytes that one snapshot may take.
    pub fn largest(&self) -> u64 {
        self.budget / 2
    }

    pub fn bytes(&self) -> u64 {
        self.kept.iter().map(|snapshot| snapshot.document.cells.bytes()).sum()
    }

    /// The snapshot from which the replay to `goal` is shortest.
    pub fn nearest(&self, goal: &Moment) -> Option<&Snapshot> {
        let on_the_way = self.kept.iter().filter(|snapshot| snapshot.moment.leads_to(goal));
        on_the_way.max_by_key(|snapshot| (snapshot.moment.generation(), snapshot.moment.changes()))
    }

    pub fn add(&mut self, snapshot: Snapshot) {
        let (present, room) = (snapshot.moment.clone(), self.budget.saturating_sub(snapshot.document.cells.bytes()));
        while self.kept.len() >= MOST || self.bytes() > room {
            self.kept.remove(self.least_useful(&present));
        }
        self.kept.push(snapshot);
    }

    /// The index of the snapshot to drop. The distant past is thinned out most, so that going back costs in
    /// proportion to how far.
    fn least_useful(&self, present: &Moment) -> usize {
        let (mut past, elsewhere): (Vec<_>, Vec<_>) =
            (0..self.kept.len()).partition(|&index| self.kept[index].moment.leads_to(present));
        if past.is_empty() || elsewhere.len() > MOST_ELSEWHERE.min(past.len()) {
            return elsewhere[0];
        }
        let generation = |index: &usize| self.kept[*index].moment.generation();
        past.sort_by_key(generation);
        let loss = |position: usize| {
            let before = past[..position].last().map_or(present.first_generation(), generation);
            let after = past.get(position + 1).map_or(present.generation(), generation);
            (after - before) as f64 / ((present.generation() - generation(&past[position])) as f64 + 1.0)
        };
        past[(0..past.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(0)]
    }
}
