//! When the whole state repeats.
//!
//! Engines are fast only over many generations at once, so few are looked at. A round takes the
//! digests of some generations in a row, and then strides on by as many, until one of those comes
//! up again. Rounds double in length, and a bisection finds where the cycle began. Digests only
//! guide the search: the answer is confirmed on the cells.

use foldhash::HashMap;

use super::{
    Result, Settled,
    watch::{Trail, Watch},
};

const FIRST_ROUND: u128 = 96;

/// The stride for a round of this length: a whole number of passes, so that settled tiles sleep.
fn stride(round: u128, pass: u128) -> u128 {
    (round.isqrt() / 3).clamp(1, 1 << 20).next_multiple_of(pass)
}

/// Finds any cycle that starts within `most` generations, and is no longer than that.
pub(super) fn settle(watch: &mut Watch<'_>, most: u128) -> Result<Option<Settled>> {
    let (mut trail, end) = (Trail::default(), watch.simulation.generation_after(most)?);
    loop {
        let start = trail.add(watch)?.header.generation;
        let round = if start < end { (start - watch.first).max(FIRST_ROUND).min(end - start) } else { most };
        if let Some(period) = period_within(watch, round)? {
            let settled = go_to_start_of_cycle(watch, &trail, period)?.filter(|settled| settled.at <= end);
            return settled.map_or_else(|| trail.seek(watch, end).map(|()| None), |settled| Ok(Some(settled)));
        }
        if start == end {
            return trail.seek(watch, end).map(|()| None);
        }
        // The round has run a little past its length.
        if watch.now() > end {
            trail.seek(watch, end)?;
        }
    }
}

/// The period, if the state is in a cycle of up to about this length. It runs on about as far.
pub(super) fn period_within(watch: &mut Watch<'_>, longest: u128) -> Result<Option<u128>> {
    let (start, stride) = (watch.now(), stride(longest, watch.simulation.step_lengths(longest).pass));
    let mut seen = HashMap::default();
    loop {
        let (digest, offset) = (watch.digest()?, watch.now() - start);
        if let Some(earlier) = seen.get(&digest) {
            return shortest_period(watch, offset - earlier).map(Some);
        }
        if offset >= longest {
            return Ok(None);
        }
        if offset < stride {
            seen.insert(digest, offset);
        }
        watch.run(if offset < stride { 1 } else { stride })?;
    }
}

/// The least divisor of a period that is one too.
fn shortest_period(watch: &mut Watch<'_>, mut period: u128) -> Result<u128> {
    let (mut rest, mut factor) = (period, 2);
    while rest > 1 {
        factor = (factor..=rest.isqrt()).find(|&factor| rest.is_multiple_of(factor)).unwrap_or(rest);
        rest /= factor;
        if repeats_after(watch, period / factor)? {
            period /= factor;
        }
    }
    Ok(period)
}

fn repeats_after(watch: &mut Watch<'_>, generations: u128) -> Result<bool> {
    let before = watch.digest()?;
    watch.run(generations)?;
    Ok(watch.digest()? == before)
}

/// From inside a cycle. It gives `None` only if two states had the same digest.
pub(super) fn go_to_start_of_cycle(watch: &mut Watch<'_>, trail: &Trail, period: u128) -> Result<Option<Settled>> {
    watch.go_to_first(&trail.0, watch.now(), |watch| repeats_after(watch, period))?;
    let first = watch.simulation.snapshot()?;
    watch.run(period)?;
    let is_confirmed = watch.simulation.snapshot()?.cells == first.cells;
    watch.simulation.restore(&first)?;
    Ok(is_confirmed.then_some(Settled { at: watch.now(), period }))
}
