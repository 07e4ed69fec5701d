//! Changing cells by hand: drawing, the selection, and what has been picked up.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use toruslife::{
    engine::{Change, EngineError, Ink},
    format::Document,
    model::{Density, Pattern, Point, Rect, Soup, Symmetry, Universe},
};

use super::{
    Feedback, Held,
    queue::{Purpose, Queue},
    turn::Turn,
};
use crate::app::{
    history::History,
    request::{Stroke, Tool},
};

/// The most cells of the plane to fill at once.
const MOST_FILLED: u128 = 1 << 26;

pub struct Editor {
    pub tool: Tool,
    /// On a torus, it may lie over the seam.
    pub selection: Option<Rect>,
    /// What a click will put down, about the origin.
    pub held: Option<Rc<Held>>,
    /// The density of new soups and random fills.
    pub density: Density,
    /// Whether the stroke in progress draws or erases. `None` between strokes.
    ink: Option<Ink>,
}

impl Editor {
    pub(super) fn new(density: Density) -> Self {
        Self { tool: Tool::Draw, selection: None, held: None, density, ink: None }
    }

    pub(super) fn selected(&self) -> Result<Rect> {
        self.selection.context("nothing is selected; drag with Shift, or with the Select tool")
    }

    pub(super) fn is_drawing(&self) -> bool {
        self.ink.is_some()
    }

    /// Ends any stroke, and says whether there was one.
    pub(super) fn end_stroke(&mut self) -> bool {
        self.ink.take().is_some()
    }

    pub(super) fn draw(&mut self, stroke: Stroke, history: &mut History, queue: &mut Queue) -> Result<()> {
        match stroke {
            Stroke::Begin(cell) => {
                ensure!(!history.is_in_long_seek(), "wait for the generation, or cancel, before drawing");
                queue.read_cells(cell.into(), Purpose::Stroke(cell));
            }
            Stroke::Line(from, to) => self.draw_line(from, to, history)?,
            Stroke::End if self.end_stroke() => history.close_undo_group(),
            Stroke::Abort if self.end_stroke() => history.abort_gesture(),
            Stroke::End | Stroke::Abort => {}
        }
        Ok(())
    }

    pub(super) fn begin_stroke(&mut self, cell: Point, is_alive: bool, history: &mut History) -> Result<()> {
        self.ink = Some(if is_alive { Ink::Dead } else { Ink::Alive });
        history.begin_gesture();
        self.draw_line(cell, cell, history)
    }

    fn draw_line(&self, from: Point, to: Point, history: &mut History) -> Result<()> {
        let (Some(ink), universe) = (self.ink, history.present().universe()) else { return Ok(()) };
        let cells = Pattern::from_points(line(from, to).map(|cell| universe.cell_at(cell)))?;
        history.change([Change::Stamp(cells.into(), ink)]);
        Ok(())
    }

    pub(super) fn fill(&self, history: &mut History) -> Result<()> {
        let (rect, universe) = (self.selected()?, history.present().universe());
        ensure!(
            universe.is_bounded() || rect.area() <= MOST_FILLED,
            "on the plane, fill at most 8192x8192 cells at a time"
        );
        let soup = |rect| Soup { density: self.density, seed: Soup::fresh_seed(), rect };
        history.change(universe.pieces(rect).map(|piece| Change::Sow(soup(piece.rect))));
        Ok(())
    }

    pub(super) fn hold(&mut self, mut document: Document, history: &History, feedback: &mut Feedback) -> Result<()> {
        let (its_rule, rule) = (document.header.rule, history.present().rule());
        let cut = document.move_to(Universe::Plane);
        let held = Held::of_document(document)?;
        check_room(held.bounds().context("that pattern has no live cells")?, history)?;
        (self.held, self.selection) = (Some(Rc::new(held)), None);
        feedback.tell_of_cut(cut);
        if its_rule != rule {
            feedback.tell(Ok(format!("This pattern is for {its_rule}, and the rule here is {rule}")));
        }
        Ok(())
    }

    pub(super) fn put_down(&mut self, at @ Point { x, y }: Point, history: &mut History) -> Result<()> {
        let Some(bounds) = self.held.as_ref().and_then(|held| held.bounds()) else { return Ok(()) };
        let edges = [(bounds.left, x), (bounds.right, x), (bounds.top, y), (bounds.bottom, y)];
        let is_in_reach =
            |(edge, by): (i64, i64)| edge.checked_add(by).is_some_and(|at| at.unsigned_abs() <= Universe::REACH as u64);
        ensure!(edges.into_iter().all(is_in_reach), EngineError::OutOfReach);
        check_room(bounds, history)?;
        history.change(self.held.take().into_iter().flat_map(|held| Rc::unwrap_or_clone(held).stamps(at)));
        Ok(())
    }

    /// Turns what is held, or else asks for the selection's cells, to turn those.
    pub(super) fn turn(&mut self, symmetry: Symmetry, history: &History, queue: &mut Queue) -> Result<()> {
        if let Some(held) = &self.held {
            self.held = Some(Rc::new(held.turned(symmetry)));
            return Ok(());
        }
        let selection = self.selected()?;
        check_room(symmetry.rect(Rect::centred(selection.width(), selection.height())), history)?;
        queue.read_cells(selection, Purpose::Turn(symmetry));
        Ok(())
    }

    /// A turn that would take other cells into the selection is picked up instead.
    pub(super) fn finish_turn(
        &mut self,
        turn: Turn,
        cells_there: u128,
        history: &mut History,
        feedback: &mut Feedback,
    ) {
        let Turn { pattern, from, to, own_cells_there } = turn;
        let erasures = erasures(from, history.present().universe());
        if cells_there > own_cells_there && pattern.measure().population > 0 {
            history.change(erasures);
            (self.held, self.selection) = (Some(Rc::new(Held::of(pattern))), None);
            feedback.tell(Ok("Other cells are in the way, so choose where it goes".into()));
        } else {
            history.change(erasures.chain([Change::Stamp(pattern.into(), Ink::Alive)]));
            self.selection = Some(to);
        }
    }
}

/// The changes that kill the cells of a rectangle, which may lie over a seam.
pub(super) fn erasures(rect: Rect, universe: Universe) -> impl Iterator<Item = Change> {
    universe.pieces(rect).map(|piece| Change::Erase(piece.rect))
}

fn check_room(rect: Rect, history: &History) -> Result<()> {
    let (width, height, universe) = (rect.width(), rect.height(), history.present().universe());
    ensure!(universe.holds(rect), "{width}x{height} cells do not fit on a {universe} torus");
    Ok(())
}

/// The cells from one to another, each touching the last.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let steps = dx.abs().max(dy.abs()).max(1);
    let along = move |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);
    (0..=steps).map(move |step| Point { x: from.x + along(dx, step), y: from.y + along(dy, step) })
}
