//! New beginnings, and changes of rule and universe.

use anyhow::{Result, bail, ensure};
use toruslife::{
    SimulationError, Start, catalog,
    engine::EngineError,
    format::{Document, Header},
    model::{Cells, Cut, Rect, Rule, Soup, Universe},
};

use super::{Session, errands::Purpose};
use crate::{
    app::history::{Beginning, Change, Moment},
    setup,
};

/// The longest side of a new soup on the plane.
const PLANE_SOUP_SIDE: u64 = 2048;

fn check_rule(rule: Rule, universe: Universe) -> Result<()> {
    ensure!(universe != Universe::Plane || !rule.fills_empty_space(), EngineError::FillsThePlane(rule));
    Ok(())
}

fn checked(start: Start, name: String, rule: Rule, universe: Universe) -> Result<Beginning> {
    check_rule(rule, universe)?;
    match start.check_fit(universe) {
        Err(SimulationError::DoesNotFit { extent, torus }) => {
            let is_its_own = matches!(&start, Start::Document(document) if document.frame.is_some() && document.header.torus == Some(torus));
            let loss = if is_its_own { setup::loss_by_clipping(&start, torus) } else { String::new() };
            bail!(
                "{name} does not fit on a {torus} torus{loss}: it is {}x{} cells; the Universe page has larger ones, and the plane",
                extent.width(),
                extent.height()
            )
        }
        outcome => outcome?,
    }
    Ok(Beginning { start, name, rule, universe })
}

impl Session {
    pub(super) fn begin(&mut self, start: Start, name: String, rule: Rule, universe: Universe) -> Result<()> {
        let first = Moment::first(checked(start, name, rule, universe)?);
        self.pause();
        self.history.go_to(first);
        Ok(())
    }

    /// One of Life's goes under the present rule, unless that came with the pattern that it replaces.
    pub(super) fn load_built_in(&mut self, entry: &catalog::Entry) -> Result<()> {
        let (document, present) = (entry.document(), self.history.present());
        let is_users = !matches!(&present.beginning().start, Start::Document(old) if old.header.rule == present.rule());
        let rule = if is_users && document.header.rule == Rule::LIFE { present.rule() } else { document.header.rule };
        self.begin(document.into(), entry.name.into(), rule, present.universe())
    }

    /// On the torus that the file names, or else here if it can run here.
    pub(super) fn load_file(&mut self, name: String, document: Document) -> Result<()> {
        let (Header { rule, torus, .. }, here) = (document.header, self.history.present().universe());
        let start = Start::from(document);
        let universe = match torus {
            Some(torus) => torus.into(),
            None if rule.fills_empty_space() => self.torus.into(),
            None if start.check_fit(here).is_ok() => here,
            None => Universe::Plane,
        };
        self.begin(start, name, rule, universe)
    }

    pub(super) fn sow(&mut self, seed: u64) -> Result<()> {
        let present = self.history.present();
        let rect = match (present.universe(), &present.beginning().start) {
            (Universe::Torus(torus), _) => torus.rect(),
            // Each new soup is framed, and would otherwise be larger than the last.
            (Universe::Plane, Start::Soup(last)) if self.canvas.is_framing(last.rect) => last.rect,
            (Universe::Plane, _) => middle_of(self.canvas.camera().visible()),
        };
        self.begin(Soup { density: self.density, seed, rect }.into(), "soup".into(), present.rule(), present.universe())
    }

    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        check_rule(rule, self.history.present().universe())?;
        if rule != self.history.present().rule() {
            self.history.change([Change::Rule(rule)]);
        }
        Ok(())
    }

    /// Carries the cells over. A soup that fills its torus, and has not been edited, is sown again.
    pub(super) fn set_universe(&mut self, universe: Universe) -> Result<()> {
        let present = self.history.present();
        check_rule(present.rule(), universe)?;
        match present.beginning().start {
            _ if universe == present.universe() => {}
            Start::Soup(soup)
                if soup.rect == present.universe().rect() && !present.is_edited() && universe != Universe::Plane =>
            {
                self.begin(Soup { rect: universe.rect(), ..soup }.into(), "soup".into(), present.rule(), universe)?;
            }
            _ => self.send_for(present.universe().rect(), Purpose::MoveTo(universe)),
        }
        Ok(())
    }

    /// Makes the present cells the start of a run in another universe.
    pub(super) fn move_to(&mut self, universe: Universe, cells: Cells) -> Result<()> {
        let present = self.history.present();
        let mut document = self.document_of(cells);
        let cut = document.move_to(universe);
        let moved = present.carried_over(checked(document.into(), self.name(), present.rule(), universe)?);
        self.pause();
        self.history.go_to(moved);
        self.tell_of(cut);
        Ok(())
    }

    pub(super) fn tell_of(&mut self, cut: Cut) {
        if let Some(warning) = cut.warning() {
            self.tell(Ok(format!("Note that {warning}")));
        }
    }

    /// The cells of the whole universe, with what lies over a seam in one piece.
    pub(super) fn made_whole(&self, cells: Cells) -> Cells {
        match (cells, self.history.present().universe()) {
            (Cells::Tiles(pattern), Universe::Torus(torus)) => pattern.unwrapped(torus).into(),
            (cells, _) => cells,
        }
    }

    /// The present cells, with all else that a file says.
    pub(super) fn document_of(&self, cells: Cells) -> Document {
        let present = self.history.present();
        let header =
            Header { rule: present.rule(), torus: present.universe().torus(), generation: present.generation() };
        Document { header, about: present.beginning().start.about(), ..cells.into() }
    }
}

/// As much of the middle of a rectangle as a soup on the plane may cover.
fn middle_of(rect: Rect) -> Rect {
    let excess = |side: u64| (side.saturating_sub(PLANE_SOUP_SIDE) / 2) as i64;
    let (x, y) = (excess(rect.width()), excess(rect.height()));
    Rect { left: rect.left + x, top: rect.top + y, right: rect.right - x, bottom: rect.bottom - y }
}
