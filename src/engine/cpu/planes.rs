//! Reading, changing and counting the cells of one stored tile.
//!
//! These are plain loops over whole planes, inlined into their callers so that the compiler
//! vectorises them for the processor at hand.

use super::{
    activity::{ChangedEdges, Outcome},
    layout::{BLOCK_COLUMNS, HALO, PLANES, TILE_ROWS, WIDEST, columns},
};
use crate::model::{Measurement, Rect, Tile};

/// A few rows of a block, either as planes or as 16 consecutive cells a word.
type Rows = [[u16; WIDEST]; PLANES];

/// Turns each form of [`Rows`] into the other: in every row, bit i of word k becomes bit k of word i.
#[inline(always)]
fn transpose(rows: &mut Rows) {
    #[inline(always)]
    fn swap_quarters<const SIZE: usize>(rows: &mut Rows, mask: u16) {
        for group in rows.chunks_exact_mut(2 * SIZE) {
            let (low, high) = group.split_at_mut(SIZE);
            for (low, high) in low.iter_mut().zip(high) {
                for (low, high) in low.iter_mut().zip(high) {
                    let swapped = (*low >> SIZE ^ *high) & mask;
                    *low ^= swapped << SIZE;
                    *high ^= swapped;
                }
            }
        }
    }
    swap_quarters::<8>(rows, 0x00ff);
    swap_quarters::<4>(rows, 0x0f0f);
    swap_quarters::<2>(rows, 0x3333);
    swap_quarters::<1>(rows, 0x5555);
}

/// The rows that `part` has, across the whole block of the tile at `rect`.
fn block_rect(rect: Rect, part: Rect) -> Rect {
    Rect::new(rect.left - HALO as i64, part.top, BLOCK_COLUMNS as u64, part.height())
}

/// The tile's cells in the rows of `part`. The result is wider than the tile, and dead outside it.
#[inline(always)]
pub(super) fn export(planes: &[u16], rect: Rect, part: Rect) -> Tile {
    let mut tile = Tile::empty(block_rect(rect, part));
    let stride = planes.len() / PLANES;
    let words = bytemuck::cast_slice_mut::<_, [u16; PLANES]>(tile.words_mut());
    let (mut y, mut words) = ((part.top - rect.top) as usize, words.iter_mut());
    while words.len() > 0 {
        let top = y / WIDEST * WIDEST;
        let mut rows: Rows = [[0; WIDEST]; PLANES];
        for (plane, row) in rows.iter_mut().enumerate() {
            row.copy_from_slice(&planes[plane * stride + top..][..WIDEST]);
        }
        transpose(&mut rows);
        for (row, words) in (y - top..WIDEST).zip(&mut words) {
            for (word, column) in words.iter_mut().zip(&rows) {
                *word = column[row];
            }
        }
        y = top + WIDEST;
    }
    tile
}

/// Replaces the cells of `part` with those that `source` has there.
#[inline(always)]
pub(super) fn import(planes: &mut [u16], rect: Rect, part: Rect, source: &Tile) -> Outcome {
    let stride = planes.len() / PLANES;
    let block = block_rect(rect, part);
    let replaced = columns((part.left - block.left) as usize..(part.right - block.left) as usize);
    let mut changes = 0;
    let cells = source.cropped(block);
    let bands = bytemuck::cast_slice::<_, [u16; PLANES]>(cells.words()).chunks(WIDEST);
    for (band, top) in bands.zip(((part.top - rect.top) as usize..).step_by(WIDEST)) {
        let mut rows: Rows = [[0; WIDEST]; PLANES];
        for (row, words) in band.iter().enumerate() {
            for (column, &word) in rows.iter_mut().zip(words) {
                column[row] = word;
            }
        }
        transpose(&mut rows);
        for ((plane, new), replaced) in planes.chunks_exact_mut(stride).zip(&rows).zip(replaced) {
            for (word, new) in plane[top..][..band.len()].iter_mut().zip(new) {
                let change = (*word ^ new) & replaced;
                *word ^= change;
                changes |= change;
            }
        }
    }
    let occupied = planes.iter().fold(0, |any, word| any | word) != 0;
    Outcome { occupied, change: (changes != 0).then_some(ChangedEdges::ALL) }
}

/// The live cells in `part`.
#[inline(always)]
pub(super) fn count(planes: &[u16], rect: Rect, part: Rect) -> u32 {
    let block = block_rect(rect, part);
    let counted = columns((part.left - block.left) as usize..(part.right - block.left) as usize);
    let rows = (part.top - rect.top) as usize..(part.bottom - rect.top) as usize;
    let mut totals = [0_u16; WIDEST];
    for top in (rows.start / WIDEST * WIDEST..rows.end).step_by(WIDEST) {
        let mut counts = [0_u16; WIDEST];
        for (plane, counted) in planes.chunks_exact(planes.len() / PLANES).zip(counted) {
            for (count, word) in counts.iter_mut().zip(&plane[top..][..WIDEST]) {
                *count += (word & counted).count_ones() as u16;
            }
        }
        for ((total, count), row) in totals.iter_mut().zip(counts).zip(top as u16..) {
            *total += if (rows.start as u16..rows.end as u16).contains(&row) { count } else { 0 };
        }
    }
    totals.into_iter().map(u32::from).sum()
}

#[inline(always)]
pub(super) fn measure(planes: &[u16], rect: Rect) -> Measurement {
    let population: u32 = bytemuck::cast_slice::<_, u64>(planes).iter().map(|word| word.count_ones()).sum();
    let (mut left, mut right) = (usize::MAX, 0);
    let mut rows = [0; TILE_ROWS];
    for (index, plane) in planes.chunks_exact(planes.len() / PLANES).enumerate() {
        let mut seen = 0;
        for (row, word) in rows.iter_mut().zip(plane) {
            *row |= word;
            seen |= word;
        }
        if let Some(highest) = u16::checked_ilog2(seen) {
            left = left.min(PLANES * seen.trailing_zeros() as usize + index);
            right = right.max(PLANES * highest as usize + index + 1);
        }
    }
    let rows = rows.iter().position(|&row| row != 0).zip(rows.iter().rposition(|&row| row != 0));
    let bounds = rows.map(|(first, last)| {
        Rect { left: left as i64, top: first as i64, right: right as i64, bottom: last as i64 + 1 }
            .moved(rect.left - HALO as i64, rect.top)
    });
    Measurement { population: population.into(), bounds }
}
