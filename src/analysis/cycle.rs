//! When the whole state repeats.
//!
//! Engines are fast only over many generations at once, so few are examined. A round takes the digests
//! of some generations in a row, and then strides on by as many, until one of those digests comes up
//! again. Rounds double in length, and a bisection finds where the cycle began. Digests only guide the
//! search: the answer is confirmed on the cells.

use foldhash::HashMap;

use super::{
    Result, Settled,
    cursor::{Cursor, Snapshots},
};

const FIRST_ROUND: u128 = 96;

/// The stride for a round of this length: a whole number of passes, so that settled tiles sleep.
fn stride(round: u128, pass: u128) -> u128 {
    (round.isqrt() / 3).clamp(1, 1 << 20).next_multiple_of(pass)
}

/// Finds any cycle that starts within `most` generations, and is no longer than that.
pub(super) fn settle(cursor: &mut Cursor<'_>, most: u128) -> Result<Option<Settled>> {
    let (mut snapshots, end) = (Snapshots::default(), cursor.simulation.generation_after(most)?);
    loop {
        let start = snapshots.add(cursor)?.header.generation;
        let round =
            if start < end { (start - cursor.first_generation).max(FIRST_ROUND).min(end - start) } else { most };
        if let Some(period) = period_within(cursor, round)? {
            let settled = go_to_start_of_cycle(cursor, &snapshots, period)?.filter(|settled| settled.at <= end);
            if settled.is_none() {
                snapshots.seek(cursor, end)?;
            }
            return Ok(settled);
        }
        if start == end {
            return snapshots.seek(cursor, end).map(|()| None);
        }
        // The round has run a little past its length.
        if cursor.now() > end {
            snapshots.seek(cursor, end)?;
        }
    }
}

/// The period, if the state is in a cycle of up to about `longest` generations. The simulation runs on
/// about that far.
pub(super) fn period_within(cursor: &mut Cursor<'_>, longest: u128) -> Result<Option<u128>> {
    let (start, stride) = (cursor.now(), stride(longest, cursor.simulation.step_lengths(longest).pass));
    let mut seen = HashMap::default();
    loop {
        let (digest, offset) = (cursor.digest()?, cursor.now() - start);
        if let Some(earlier) = seen.get(&digest) {
            return shortest_period(cursor, offset - earlier).map(Some);
        }
        if offset >= longest {
            return Ok(None);
        }
        if offset < stride {
            seen.insert(digest, offset);
        }
        cursor.run(if offset < stride { 1 } else { stride })?;
    }
}

/// The least divisor of `period` after which the state also repeats.
fn shortest_period(cursor: &mut Cursor<'_>, mut period: u128) -> Result<u128> {
    let (mut rest, mut factor) = (period, 2);
    while rest > 1 {
        factor = (factor..=rest.isqrt()).find(|&factor| rest.is_multiple_of(factor)).unwrap_or(rest);
        rest /= factor;
        if repeats_after(cursor, period / factor)? {
            period /= factor;
        }
    }
    Ok(period)
}

fn repeats_after(cursor: &mut Cursor<'_>, generations: u128) -> Result<bool> {
    let before = cursor.digest()?;
    cursor.run(generations)?;
    Ok(cursor.digest()? == before)
}

/// Goes from inside a cycle to its first generation. Returns `None` if the cycle was only a collision of digests.
pub(super) fn go_to_start_of_cycle(
    cursor: &mut Cursor<'_>,
    snapshots: &Snapshots,
    period: u128,
) -> Result<Option<Settled>> {
    cursor.go_to_first(&snapshots.0, cursor.now(), |cursor| repeats_after(cursor, period))?;
    let first = cursor.simulation.snapshot()?;
    cursor.run(period)?;
    let is_confirmed = cursor.simulation.snapshot()?.cells == first.cells;
    cursor.simulation.restore(&first)?;
    Ok(is_confirmed.then_some(Settled { at: cursor.now(), period }))
}
