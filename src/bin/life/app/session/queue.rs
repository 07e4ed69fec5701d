//! Requests that wait their turn, and the one that waits for cells.
//!
//! While cells are being read from the engine, it does not step, and later requests wait.

use std::{collections::VecDeque, path::PathBuf};

use toruslife::{
    engine::{self, CellSource, Pending},
    model::{Cells, Point, Rect, Symmetry, Universe},
    render::Image,
};
use web_time::Instant;

use super::turn::Turn;
use crate::app::{
    Command, Request,
    canvas::Canvas,
    history::Capture,
    slices::{SliceOutcome, YieldReason},
};

/// A save may take this many times the memory of other copies, so that it is not refused for its size.
const ROOM_FOR_A_SAVE: u64 = 4;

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
    Address,
    /// To see whether a stroke from this cell draws or erases.
    Stroke(Point),
    MoveTo(Universe),
    Save(PathBuf),
}

/// What is being read from the engine.
enum Query {
    Cells(Capture, Rect, Purpose),
    Picture(Option<Pending<Image>>, PathBuf),
}

/// What has been read.
pub enum Answer {
    /// There are no cells if they would take too much memory.
    Cells(Option<Cells>, Rect, Purpose),
    Picture(Image, PathBuf),
}

pub struct Queue {
    waiting: VecDeque<Request>,
    query: Option<Query>,
    /// The most bytes that a copy of cells may take.
    largest_copy: u64,
}

impl Queue {
    pub fn new(largest_copy: u64) -> Self {
        Self { waiting: VecDeque::new(), query: None, largest_copy }
    }

    pub fn push(&mut self, request: Request) {
        self.waiting.push_back(request);
    }

    /// The next request, unless it must wait for cells, or for the file that is being written.
    pub fn next(&mut self, is_saving: bool) -> Option<Request> {
        if self.is_reading() {
            return None;
        }
        self.waiting.pop_front_if(|request| !(is_saving && request.waits_for_a_save()))
    }

    pub fn is_reading(&self) -> bool {
        self.query.is_some()
    }

    pub fn is_idle(&self) -> bool {
        !self.is_reading() && self.waiting.is_empty()
    }

    pub fn holds_a_save(&self) -> bool {
        matches!(self.query, Some(Query::Picture(..) | Query::Cells(_, _, Purpose::Save(_))))
            || self.waiting.iter().any(|request| matches!(request, Request::Save(_)))
    }

    /// Drops all that is waiting, and says whether a save was among it.
    pub fn clear(&mut self) -> bool {
        let loses_a_save = self.holds_a_save();
        self.query = None;
        self.waiting.clear();
        loses_a_save
    }

    pub fn cancel_quitting(&mut self) {
        self.waiting.retain(|request| !matches!(request, Request::Command(Command::Quit) | Request::QuitWithoutSaving));
    }

    pub fn read_cells(&mut self, rect: Rect, purpose: Purpose) {
        let most_bytes = self.largest_copy * if matches!(purpose, Purpose::Save(_)) { ROOM_FOR_A_SAVE } else { 1 };
        self.query = Some(Query::Cells(Capture::new(rect, most_bytes), rect, purpose));
    }

    pub fn read_picture(&mut self, path: PathBuf) {
        self.query = Some(Query::Picture(None, path));
    }

    /// Begins the reading again, since a lost device will never finish it.
    pub fn restart_reading(&mut self) {
        match self.query.take() {
            Some(Query::Cells(_, rect, purpose)) => self.read_cells(rect, purpose),
            Some(Query::Picture(_, path)) => self.read_picture(path),
            None => {}
        }
    }

    /// Reads on until about the deadline. With nothing to read, it is done and has no answer.
    pub fn poll(
        &mut self,
        source: &mut dyn CellSource,
        canvas: &Canvas,
        deadline: Instant,
    ) -> engine::Result<SliceOutcome<Option<Answer>>> {
        // The query stays in place after a failure, so that a save outlives the loss of the device.
        match &mut self.query {
            None => Ok(SliceOutcome::Done(None)),
            Some(Query::Cells(capture, ..)) => match capture.poll(source, deadline)? {
                SliceOutcome::Yielded(reason) => Ok(SliceOutcome::Yielded(reason)),
                SliceOutcome::Done(cells) => Ok(SliceOutcome::Done(self.answer_with(cells))),
            },
            Some(Query::Picture(pending, path)) => {
                let mut image = pending.take().map_or_else(|| Image::draw(source, canvas.camera(), canvas.look), Ok)?;
                if !image.is_ready()? {
                    *pending = Some(image);
                    return Ok(SliceOutcome::Yielded(YieldReason::DeviceBusy));
                }
                let answer = Answer::Picture(image.wait()?, path.clone());
                self.query = None;
                Ok(SliceOutcome::Done(Some(answer)))
            }
        }
    }

    /// Ends a query for cells.
    fn answer_with(&mut self, cells: Option<Cells>) -> Option<Answer> {
        let Some(Query::Cells(_, rect, purpose)) = self.query.take() else { return None };
        Some(Answer::Cells(cells, rect, purpose))
    }
}
