//! Copying cells out of an engine a little at a time. It must stand still until that is over.

use std::{collections::VecDeque, task::Poll};

use toruslife::{
    engine::{Engine, Pending, Result},
    model::{Cells, Measurement, Pattern, Point, Rect, Tile, Universe},
};
use web_time::Instant;

/// A rectangle up to this size is read without first asking where the live cells are.
const SMALL: u128 = 1 << 22;
const PIECE: [u64; 2] = [1 << 14, 1 << 9];
const MOST_IN_FLIGHT: usize = 8;

pub struct Capture {
    /// On a torus, it may lie over the seam.
    rect: Rect,
    most_bytes: u64,
    bounds: Option<Pending<Measurement>>,
    /// Each with the move that took it onto the torus.
    pieces: Option<VecDeque<(Rect, Point)>>,
    in_flight: VecDeque<(Pending<Tile>, Point)>,
    tiles: Vec<Tile>,
}

impl Capture {
    pub fn new(rect: Rect, most_bytes: u64) -> Self {
        Self { rect, most_bytes, bounds: None, pieces: None, in_flight: VecDeque::new(), tiles: Vec::new() }
    }

    /// Works until about the deadline. It ends in `None` if the cells would take too much memory.
    pub fn poll(&mut self, engine: &mut dyn Engine, deadline: Instant) -> Result<Poll<Option<Cells>>> {
        let Universe::Torus(torus) = engine.universe() else {
            return Ok(Poll::Ready(Some(engine.snapshot(self.rect)?).filter(|cells| cells.bytes() <= self.most_bytes)));
        };
        if self.pieces.is_none() {
            let Poll::Ready(bounds) = self.bounds(engine)? else { return Ok(Poll::Pending) };
            let wrapped = torus.rect().wrap(self.rect);
            let parts: Vec<_> = wrapped.filter_map(|(part, by)| Some((part.intersection(bounds?)?, by))).collect();
            if parts.iter().map(|(part, _)| part.area() / 8).sum::<u128>() > self.most_bytes.into() {
                return Ok(Poll::Ready(None));
            }
            let pieces = |(part, by): (Rect, Point)| part.pieces(PIECE[0], PIECE[1]).map(move |piece| (piece, by));
            self.pieces = Some(parts.into_iter().flat_map(pieces).collect());
        }
        let pieces = self.pieces.get_or_insert_default();
        loop {
            let has_arrived = self.in_flight.front_mut().map(|(tile, _)| tile.is_ready()).transpose()?;
            if let Some((tile, by)) = self.in_flight.pop_front_if(|_| has_arrived == Some(true)) {
                self.tiles
                    .extend(Some(tile.wait()?).filter(|tile| !tile.is_empty()).map(|tile| tile.moved(-by.x, -by.y)));
            } else if let Some((piece, by)) = pieces.pop_front_if(|_| self.in_flight.len() < MOST_IN_FLIGHT) {
                self.in_flight.push_back((engine.fetch(piece)?, by));
                continue;
            } else if has_arrived.is_none() {
                return Ok(Poll::Ready(Some(Pattern::from_tiles(std::mem::take(&mut self.tiles)).into())));
            }
            if has_arrived == Some(false) || !pieces.is_empty() && Instant::now() >= deadline {
                return Ok(Poll::Pending);
            }
        }
    }

    fn bounds(&mut self, engine: &mut dyn Engine) -> Result<Poll<Option<Rect>>> {
        if self.rect.area() <= SMALL {
            return Ok(Poll::Ready(Some(engine.universe().rect())));
        }
        let mut bounds = self.bounds.take().map_or_else(|| engine.measure(), Ok)?;
        if bounds.is_ready()? {
            return Ok(Poll::Ready(bounds.wait()?.bounds));
        }
        self.bounds = Some(bounds);
        Ok(Poll::Pending)
    }
}
