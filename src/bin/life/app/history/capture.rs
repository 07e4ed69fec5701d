//! Copying cells out of an engine a little at a time. The engine must not step until the copy is done.

use std::{collections::VecDeque, task::Poll};

use toruslife::{
    engine::{CellSource, Pending, Result},
    model::{Cells, Measurement, Pattern, Piece, Rect, Tile},
};
use web_time::Instant;

use crate::app::slices::{SliceOutcome, YieldReason};

/// A rectangle up to this size is read without first asking where the live cells are.
const SMALL: u128 = 1 << 22;
const PIECE: [u64; 2] = [1 << 14, 1 << 9];
const MOST_IN_FLIGHT: usize = 8;

pub struct Capture {
    /// On a torus, it may lie over the seam.
    rect: Rect,
    most_bytes: u64,
    bounds: Option<Pending<Measurement>>,
    /// The pieces that are yet to be fetched. `None` until the bounds of the live cells are known.
    pieces: Option<VecDeque<Piece>>,
    in_flight: VecDeque<(Pending<Tile>, Piece)>,
    tiles: Vec<Tile>,
}

impl Capture {
    pub fn new(rect: Rect, most_bytes: u64) -> Self {
        Self { rect, most_bytes, bounds: None, pieces: None, in_flight: VecDeque::new(), tiles: Vec::new() }
    }

    /// Works until about the deadline. It ends in `None` if the cells would take too much memory.
    pub fn poll(&mut self, source: &mut dyn CellSource, deadline: Instant) -> Result<SliceOutcome<Option<Cells>>> {
        // The plane is a tree, which is quick to copy whole.
        if !source.universe().is_bounded() {
            return Ok(SliceOutcome::Done(
                Some(source.snapshot(self.rect)?).filter(|cells| cells.bytes() <= self.most_bytes),
            ));
        }
        if self.pieces.is_none() {
            let Poll::Ready(bounds) = self.bounds(source)? else {
                return Ok(SliceOutcome::Yielded(YieldReason::DeviceBusy));
            };
            let occupied = |piece: Piece| Some(Piece { rect: piece.rect.intersection(bounds?)?, ..piece });
            let parts: Vec<_> = source.universe().pieces(self.rect).filter_map(occupied).collect();
            if parts.iter().map(|part| part.rect.area() / 8).sum::<u128>() > self.most_bytes.into() {
                return Ok(SliceOutcome::Done(None));
            }
            let pieces = |part: Piece| part.rect.pieces(PIECE[0], PIECE[1]).map(move |rect| Piece { rect, ..part });
            self.pieces = Some(parts.into_iter().flat_map(pieces).collect());
        }
        self.fetch_pieces(source, deadline)
    }

    fn fetch_pieces(&mut self, source: &mut dyn CellSource, deadline: Instant) -> Result<SliceOutcome<Option<Cells>>> {
        let pieces = self.pieces.get_or_insert_default();
        loop {
            let next_is_ready = self.in_flight.front_mut().map_or(Ok(false), |(tile, _)| tile.is_ready())?;
            if let Some((tile, piece)) = self.in_flight.pop_front_if(|_| next_is_ready) {
                let tile = tile.wait()?;
                if !tile.is_empty() {
                    self.tiles.push(piece.moved_back(tile));
                }
                if !pieces.is_empty() && Instant::now() >= deadline {
                    return Ok(SliceOutcome::Yielded(YieldReason::OutOfTime));
                }
            } else if let Some(piece) = pieces.pop_front_if(|_| self.in_flight.len() < MOST_IN_FLIGHT) {
                self.in_flight.push_back((source.fetch(piece.rect)?, piece));
            } else if self.in_flight.is_empty() {
                return Ok(SliceOutcome::Done(Some(Pattern::from_tiles(std::mem::take(&mut self.tiles)).into())));
            } else {
                return Ok(SliceOutcome::Yielded(YieldReason::DeviceBusy));
            }
        }
    }

    fn bounds(&mut self, source: &mut dyn CellSource) -> Result<Poll<Option<Rect>>> {
        if self.rect.area() <= SMALL {
            return Ok(Poll::Ready(Some(source.universe().rect())));
        }
        let mut bounds = self.bounds.take().map_or_else(|| source.measure(), Ok)?;
        if bounds.is_ready()? {
            return Ok(Poll::Ready(bounds.wait()?.bounds));
        }
        self.bounds = Some(bounds);
        Ok(Poll::Pending)
    }
}
