//! Requests that need cells from the engine. Time stands still until those have come.

use std::{path::PathBuf, task::Poll};

use anyhow::{Context, Result};
use toruslife::{
    engine::{self, Pending},
    model::{Cells, Point, Rect, Symmetry, Universe},
    render::Image,
};
use web_time::Instant;

use super::{Session, editing::Turn};
use crate::app::history::Capture;

/// What cells are wanted for.
pub enum Purpose {
    Fit,
    Select,
    Copy,
    Cut,
    Identify,
    Turn(Symmetry),
    FinishTurn(Box<Turn>),
    /// For the browser's address.
    Sketch,
    /// To see whether a stroke from this cell draws or erases.
    Stroke(Point),
    MoveTo(Universe),
    Save(PathBuf),
}

pub enum Errand {
    Cells(Capture, Rect, Purpose),
    Picture(Option<Pending<Image>>, PathBuf),
}

impl Session {
    pub(super) fn send_for(&mut self, rect: Rect, purpose: Purpose) {
        // A save must not be refused for its size while there is memory for it.
        let most_bytes = self.history.largest_copy() * if matches!(purpose, Purpose::Save(_)) { 4 } else { 1 };
        self.errand = Some(Errand::Cells(Capture::new(rect, most_bytes), rect, purpose));
    }

    /// Begins the errand again, since a lost device will never finish it.
    pub(super) fn restart_errand(&mut self) {
        match self.errand.take() {
            Some(Errand::Cells(_, rect, purpose)) => self.send_for(rect, purpose),
            Some(Errand::Picture(_, path)) => self.errand = Some(Errand::Picture(None, path)),
            None => {}
        }
    }

    /// Works on the errand, if there is one, and says whether it is over.
    pub(super) fn run_errand(&mut self, deadline: Instant) -> engine::Result<bool> {
        let engine = self.history.engine()?;
        match self.errand.take() {
            None => return Ok(true),
            Some(Errand::Cells(mut capture, rect, purpose)) => match capture.poll(engine, deadline)? {
                Poll::Pending => self.errand = Some(Errand::Cells(capture, rect, purpose)),
                Poll::Ready(cells) => {
                    if let Err(fault) = self.deliver(cells, rect, purpose) {
                        self.tell(Err(format!("{fault:#}")));
                    }
                }
            },
            Some(Errand::Picture(image, path)) => {
                let mut image =
                    image.map_or_else(|| Image::draw(engine, self.canvas.camera(), self.canvas.look), Ok)?;
                match image.is_ready()? {
                    true => self.write_picture(image.wait()?, path),
                    false => self.errand = Some(Errand::Picture(Some(image), path)),
                }
            }
        }
        self.changed |= self.errand.is_none();
        Ok(self.errand.is_none())
    }

    fn deliver(&mut self, cells: Option<Cells>, rect: Rect, purpose: Purpose) -> Result<()> {
        let bounds = |session: &Self, cells: Option<Cells>| {
            cells.map_or(Some(rect), |cells| session.made_whole(cells).measure().bounds)
        };
        let needed = |cells: Option<Cells>| {
            cells.context("that is too many cells for the window to copy; `life run` has no such limit")
        };
        match purpose {
            Purpose::Fit => self.canvas.frame(self.history.present().universe(), bounds(self, cells)),
            Purpose::Select => self.selection = Some(bounds(self, cells).context("there are no live cells to select")?),
            Purpose::Copy => self.copy(needed(cells)?)?,
            Purpose::Cut => {
                self.copy(needed(cells)?)?;
                self.clear(rect);
            }
            Purpose::Identify => self.identify(needed(cells)?, rect)?,
            Purpose::Turn(symmetry) => self.plan_turn(needed(cells)?, rect, symmetry)?,
            Purpose::FinishTurn(turn) => self.finish_turn(*turn, rect, needed(cells)?.measure().population),
            Purpose::Sketch => {
                self.sketch = Some((self.history.present().clone(), cells.map(|cells| self.made_whole(cells))))
            }
            Purpose::Stroke(cell) => self.begin_stroke(cell, needed(cells)?.measure().population > 0)?,
            Purpose::MoveTo(universe) => self.move_to(universe, needed(cells)?)?,
            Purpose::Save(path) => self.write_pattern(needed(cells)?, path)?,
        }
        Ok(())
    }
}
