//! When clusters that each move at a steady pace come near each other.

use std::collections::BTreeMap;

use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};

use super::separate::Cluster;
use crate::model::{Point, Rect};

/// Boxes with a gap of up to this many cells between them may affect each other.
const NEAR: f64 = 2.5;

/// A box that holds a cluster for ever, as it moves at a steady pace.
#[derive(Clone, Copy)]
pub(super) struct Trajectory {
    extent: Rect,
    velocity: [f64; 2],
}

impl Trajectory {
    pub fn of(Cluster { corner, behaviour }: &Cluster) -> Self {
        let Point { x, y } = behaviour.orbit.displacement;
        let velocity = [x, y].map(|cells| cells as f64 / behaviour.orbit.period() as f64);
        Self { extent: behaviour.extent.moved(corner.x, corner.y), velocity }
    }

    /// The first and last generation, counted from now, at which two boxes of different velocities are
    /// near enough to affect each other.
    fn encounter(&self, other: &Self) -> Option<[f64; 2]> {
        let (a, b) = (self.extent, other.extent);
        let mut span = [f64::NEG_INFINITY, f64::INFINITY];
        for (axis, [start, end, other_start, other_end]) in
            [[a.left, a.right, b.left, b.right], [a.top, a.bottom, b.top, b.bottom]].into_iter().enumerate()
        {
            let moves = [other_start.saturating_sub(end) as f64 - NEAR, other_end.saturating_sub(start) as f64 + NEAR];
            // With no closing speed, these are infinite: of both signs if the two are level.
            let [from, to] = moves.map(|cells| cells / (self.velocity[axis] - other.velocity[axis]));
            span = [span[0].max(from.min(to)), span[1].min(from.max(to))];
        }
        (span[0] <= span[1] && span[0].is_finite() && span[1].is_finite()).then_some(span)
    }

    /// A box round the extent, on turned axes: the first lies along a velocity, in units of one
    /// generation's travel.
    fn seen_along(&self, [dx, dy]: [f64; 2]) -> AABB<[f64; 2]> {
        let edges = [self.extent.left, self.extent.top, self.extent.right, self.extent.bottom].map(|edge| edge as f64);
        // Far from the origin, an `f64` is coarser than a cell.
        let margin = NEAR + edges[0].abs().max(edges[1].abs()) * 1e-12;
        let [left, top, right, bottom] = [edges[0] - margin, edges[1] - margin, edges[2] + margin, edges[3] + margin];
        let turned = |[x, y]: [f64; 2]| [x * dx + y * dy, x * dy - y * dx].map(|length| length / (dx * dx + dy * dy));
        AABB::from_points(&[[left, top], [right, top], [left, bottom], [right, bottom]].map(turned))
    }
}

/// Trajectories, grouped by velocity. Pairs within a group need no check, because the separator has
/// compared their cells.
pub(super) struct TrajectoryGroups {
    groups: Vec<Vec<Trajectory>>,
}

impl FromIterator<Trajectory> for TrajectoryGroups {
    fn from_iter<I: IntoIterator<Item = Trajectory>>(trajectories: I) -> Self {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for trajectory in trajectories {
            groups.entry(trajectory.velocity.map(f64::to_bits)).or_default().push(trajectory);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(Vec::len);
        Self { groups }
    }
}

impl TrajectoryGroups {
    /// The first and last generation, counted from now, of every encounter that ends at `since` or later.
    pub fn encounters(&self, since: f64) -> impl Iterator<Item = [f64; 2]> {
        let pairs = self.groups.iter().enumerate().flat_map(|(index, smaller)| {
            self.groups[index + 1..].iter().map(move |larger| (smaller.as_slice(), larger.as_slice()))
        });
        pairs.flat_map(move |(smaller, larger)| encounters_between(larger, smaller, since))
    }
}

/// The encounters between two groups. Relative to `passed`, each of `passing` sweeps a straight strip,
/// so an R-tree finds all that it can meet.
fn encounters_between(passing: &[Trajectory], passed: &[Trajectory], since: f64) -> impl Iterator<Item = [f64; 2]> {
    let velocity = [0, 1].map(|axis| passing[0].velocity[axis] - passed[0].velocity[axis]);
    let boxed =
        |trajectory: &Trajectory| GeomWithData::new(Rectangle::from_aabb(trajectory.seen_along(velocity)), *trajectory);
    let index = RTree::bulk_load(passed.iter().map(boxed).collect());
    passing.iter().flat_map(move |trajectory| {
        let now = trajectory.seen_along(velocity);
        let strip = AABB::from_corners([now.lower()[0] + since, now.lower()[1]], [f64::MAX, now.upper()[1]]);
        let spans = index.locate_in_envelope_intersecting(strip).filter_map(|other| trajectory.encounter(&other.data));
        spans.filter(|&[_, end]| end >= since).collect::<Vec<_>>()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_encounters_are_those_of_all_pairs() {
        const VELOCITIES: [[f64; 2]; 6] =
            [[0.0, 0.0], [0.25, 0.25], [-0.25, -0.25], [-0.25, 0.25], [0.5, 0.0], [1.0 / 3.0, 1.0 / 6.0]];
        let mut random = fastrand::Rng::with_seed(1);
        for (origin, since) in [(0, -1e9), (0, -100.0), (1 << 60, -100.0), (-1 << 40, 0.0)] {
            let mut trajectory = |_| Trajectory {
                extent: Rect::new(origin + random.i64(0..400), random.i64(0..400), random.u64(1..9), random.u64(1..9)),
                velocity: random.choice(VELOCITIES).unwrap(),
            };
            let trajectories: Vec<_> = (0..200).map(&mut trajectory).collect();
            let pairs = (0..trajectories.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let all = pairs.filter_map(|(a, b)| trajectories[a].encounter(&trajectories[b]));
            let mut expected: Vec<_> = all.filter(|&[_, end]| end >= since).collect();
            let mut found: Vec<_> =
                trajectories.iter().copied().collect::<TrajectoryGroups>().encounters(since).collect();
            for spans in [&mut expected, &mut found] {
                spans.sort_by(|a, b| a.partial_cmp(b).unwrap());
            }
            assert!(expected.len() > 100);
            assert_eq!(found, expected);
        }
    }
}
