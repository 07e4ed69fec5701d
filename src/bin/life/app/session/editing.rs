//! Changing cells by hand.

use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use toruslife::{
    engine::{EngineError, Ink},
    format::{self, Document, Format, Header},
    model::{Cells, Pattern, Point, Rect, Soup, Symmetry, Tile, Universe},
};

use super::{
    Effect, Session,
    errands::Purpose,
    held::{Held, inverted, spelled_out},
};
use crate::{
    app::{history::Change, request::Stroke},
    text::grouped,
};

/// X11 does not hand over more than 16 MiB. Far too many cells are refused before they are written.
const MOST_COPIED_BYTES: usize = 15_000_000;
const MOST_COPIED_CELLS: u128 = 30_000_000;
/// The most cells of the plane to fill at once.
const MOST_FILLED: u128 = 1 << 26;

/// The cells of a selection, turned and in their new place.
pub struct Turn {
    pattern: Pattern,
    from: Rect,
    /// How many cells of that place are the selection's own, before the turn.
    own_cells_there: u128,
}

impl Session {
    fn universe(&self) -> Universe {
        self.history.present().universe()
    }

    pub(super) fn selected(&self) -> Result<Rect> {
        self.selection.context("nothing is selected; drag with Shift, or with the Select tool")
    }

    pub(super) fn draw(&mut self, stroke: Stroke) -> Result<()> {
        match stroke {
            Stroke::Begin(_) if self.history.is_on_a_long_journey() => {
                bail!("wait for the generation, or cancel, before drawing")
            }
            Stroke::Begin(cell) => self.send_for(cell.into(), Purpose::Stroke(cell)),
            Stroke::Line(from, to) => self.draw_line(from, to)?,
            Stroke::End if self.ink.take().is_some() => self.history.close(),
            Stroke::Abort if self.ink.take().is_some() => self.history.abort_gesture(),
            Stroke::End | Stroke::Abort => {}
        }
        Ok(())
    }

    pub(super) fn begin_stroke(&mut self, cell: Point, is_alive: bool) -> Result<()> {
        self.ink = Some(if is_alive { Ink::Dead } else { Ink::Alive });
        self.history.begin_gesture();
        self.draw_line(cell, cell)
    }

    fn draw_line(&mut self, from: Point, to: Point) -> Result<()> {
        let (Some(ink), universe) = (self.ink, self.universe()) else { return Ok(()) };
        let cells = line(from, to).flat_map(|cell| pieces(universe, cell.into())).map(Rect::corner);
        self.history.change([Change::Stamp(Pattern::from_points(cells)?.into(), ink)]);
        Ok(())
    }

    pub(super) fn clear(&mut self, rect: Rect) {
        self.history.change(pieces(self.universe(), rect).into_iter().map(Change::Erase));
    }

    pub(super) fn fill(&mut self, rect: Rect) -> Result<()> {
        let universe = self.universe();
        ensure!(
            universe != Universe::Plane || rect.area() <= MOST_FILLED,
            "on the plane, fill at most 8192x8192 cells at a time"
        );
        let sow = |rect| Change::Sow(Soup { density: self.density, seed: Soup::fresh_seed(), rect });
        self.history.change(pieces(universe, rect).into_iter().map(sow));
        Ok(())
    }

    pub(super) fn copy(&mut self, cells: Cells) -> Result<()> {
        let population = cells.measure().population;
        let too_many = || format!("{} cells are too many for the clipboard; save them to a file", grouped(population));
        ensure!(population <= MOST_COPIED_CELLS, too_many());
        let header = Header { rule: self.history.present().rule(), ..Header::default() };
        let frame = cells.measure().bounds.filter(|_| header.golly_lists_dead_cells());
        let listed = match frame {
            Some(frame) => inverted(&cells, frame).with_context(too_many)?,
            None => cells,
        };
        let mut rle = Vec::new();
        Document { header, frame, lists_dead_cells: header.golly_lists_dead_cells(), ..listed.into() }
            .write(&mut rle, Format::Rle)?;
        ensure!(rle.len() <= MOST_COPIED_BYTES, too_many());
        // Where the cells were means nothing to whoever gets them.
        let text = String::from_utf8(rle)?.split_inclusive('\n').filter(|line| !line.starts_with("#CXRLE")).collect();
        self.effects.push(Effect::Copy(text));
        self.tell(Ok(format!("Copied {} live cell{}", grouped(population), if population == 1 { "" } else { "s" })));
        Ok(())
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<()> {
        ensure!(!text.trim().is_empty(), "there is no text on the clipboard to paste");
        self.hold(format::read(text.as_bytes()).context("cannot paste")?)
    }

    pub(super) fn hold(&mut self, mut document: Document) -> Result<()> {
        let (its_rule, rule) = (document.header.rule, self.history.present().rule());
        let cut = document.move_to(Universe::Plane);
        let held = Held::of_document(document)?;
        self.check_room(held.bounds().context("that pattern has no live cells")?)?;
        (self.held, self.selection) = (Some(Rc::new(held)), None);
        self.tell_of(cut);
        if its_rule != rule {
            self.tell(Ok(format!("This pattern is for {its_rule}, and the rule here is {rule}")));
        }
        Ok(())
    }

    pub(super) fn land(&mut self, at @ Point { x, y }: Point) -> Result<()> {
        let Some(bounds) = self.held.as_ref().and_then(|held| held.bounds()) else { return Ok(()) };
        let edges = [(bounds.left, x), (bounds.right, x), (bounds.top, y), (bounds.bottom, y)];
        let is_in_reach =
            |(edge, by): (i64, i64)| edge.checked_add(by).is_some_and(|at| at.unsigned_abs() <= Universe::REACH as u64);
        ensure!(edges.into_iter().all(is_in_reach), EngineError::OutOfReach);
        self.check_room(bounds)?;
        self.history.change(self.held.take().into_iter().flat_map(|held| Rc::unwrap_or_clone(held).stamps(at)));
        Ok(())
    }

    /// Turns what is held, or else what is selected.
    pub(super) fn turn(&mut self, symmetry: Symmetry) -> Result<()> {
        match &self.held {
            Some(held) => self.held = Some(Rc::new(held.turned(symmetry))),
            None => self.send_for(self.selected()?, Purpose::Turn(symmetry)),
        }
        Ok(())
    }

    /// Works a turn out, and looks at where it would land.
    pub(super) fn plan_turn(&mut self, cells: Cells, from: Rect, symmetry: Symmetry) -> Result<()> {
        // About the origin, so that no coordinate overflows on the way.
        let home = Rect::centred(from.width(), from.height());
        let (turned, by) = (symmetry.rect(home), from.relative_to(home).corner());
        self.check_room(turned)?;
        // Halves are rounded towards 0, so that turning back undoes the turn.
        let start = |old_start: i64, old: u64, new: u64| {
            let start = i128::from(old_start) + (i128::from(old) - i128::from(new)) / 2;
            let reach = i128::from(Universe::REACH);
            (start >= -reach && start + i128::from(new) <= reach).then_some(start as i64).ok_or(EngineError::OutOfReach)
        };
        let dx = start(from.left, from.width(), turned.width())? - turned.left;
        let dy = start(from.top, from.height(), turned.height())? - turned.top;

        let (pattern, to) = (spelled_out(cells)?, turned.moved(dx, dy));
        let part = |tile: &Tile| Some(tile.cropped(tile.rect().intersection(to)?).measure().population);
        let own_cells_there = pattern.tiles().iter().filter_map(part).sum();
        let pattern = symmetry.pattern(&pattern.moved(-by.x, -by.y)).moved(dx, dy);
        self.send_for(to, Purpose::FinishTurn(Box::new(Turn { pattern, from, own_cells_there })));
        Ok(())
    }

    /// A turn that would take other cells into the selection is picked up instead.
    pub(super) fn finish_turn(&mut self, Turn { pattern, from, own_cells_there }: Turn, to: Rect, cells_there: u128) {
        if cells_there > own_cells_there && pattern.measure().population > 0 {
            self.clear(from);
            (self.held, self.selection) = (Some(Rc::new(Held::of(pattern))), None);
            return self.tell(Ok("Other cells are in the way, so choose where it goes".into()));
        }
        let erasures = pieces(self.universe(), from).into_iter().map(Change::Erase);
        self.history.change(erasures.chain([Change::Stamp(pattern.into(), Ink::Alive)]));
        self.selection = Some(to);
    }

    fn check_room(&self, rect: Rect) -> Result<()> {
        let (width, height, universe) = (rect.width(), rect.height(), self.universe());
        ensure!(
            universe.torus().is_none_or(|torus| torus.holds(rect)),
            "{width}x{height} cells do not fit on a {universe} torus"
        );
        Ok(())
    }
}

/// Where a rectangle falls in a universe.
fn pieces(universe: Universe, rect: Rect) -> Vec<Rect> {
    universe.torus().map_or(vec![rect], |torus| torus.rect().wrap(rect).map(|(piece, _)| piece).collect())
}

/// The copies of a rectangle that meet a view, in which a torus is repeated without end.
pub fn copies(universe: Universe, rect: Rect, view: Rect) -> impl Iterator<Item = Rect> {
    let moves = |[start, end]: [i64; 2], [view_start, view_end]: [i64; 2], side: Option<u32>| {
        let (side, turns) = match side.map(i64::from) {
            Some(side) => (side, (view_start - end).div_euclid(side) + 1..(view_end - start - 1).div_euclid(side) + 1),
            None => (0, 0..i64::from(start < view_end && view_start < end)),
        };
        turns.map(move |turn| turn * side)
    };
    let torus = universe.torus();
    let across = moves([rect.left, rect.right], [view.left, view.right], torus.map(|torus| torus.width()));
    let down = moves([rect.top, rect.bottom], [view.top, view.bottom], torus.map(|torus| torus.height()));
    down.flat_map(move |dy| across.clone().map(move |dx| rect.moved(dx, dy)))
}

/// The cells from one to another, each touching the last.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let steps = dx.abs().max(dy.abs()).max(1);
    let along = move |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);
    (0..=steps).map(move |step| Point { x: from.x + along(dx, step), y: from.y + along(dy, step) })
}
