//! What a simulation starts from.

use super::SimulationError;
use crate::{
    engine::{self, Engine, EngineError},
    format::{About, Document},
    model::{Density, Rect, Soup, Universe},
};

/// The recipe for a simulation's first cells. It is far smaller than a copy of a large grid.
#[derive(Clone, Debug)]
pub enum Start {
    /// Random cells.
    Soup(Soup),
    /// A pattern from a file or the catalogue.
    Document(Document),
}

impl Start {
    /// The generation at which it stands.
    pub fn generation(&self) -> u128 {
        match self {
            Self::Soup(_) => 0,
            Self::Document(document) => document.header.generation,
        }
    }

    /// The rectangle that it lists cells in, if it lists any.
    pub fn extent(&self) -> Option<Rect> {
        match self {
            Self::Soup(soup) => Some(soup.rect),
            Self::Document(document) => document.cells.measure().bounds,
        }
    }

    /// Fails if it would overlap itself in this universe, or fill it without end.
    pub fn check_fit(&self, universe: Universe) -> Result<(), SimulationError> {
        match (universe, self.extent(), self) {
            (Universe::Torus(torus), Some(extent), _) if !torus.holds(extent) => {
                Err(SimulationError::DoesNotFit { extent, torus })
            }
            (Universe::Plane, _, Self::Document(Document { header, lists_dead_cells: true, .. })) => {
                Err(EngineError::FillsThePlane(header.rule).into())
            }
            _ => Ok(()),
        }
    }

    /// Its seed, if it is a soup.
    pub fn seed(&self) -> Option<u64> {
        if let Self::Soup(soup) = self { Some(soup.seed) } else { None }
    }

    /// What its file says about it.
    pub fn about(&self) -> About {
        match self {
            Self::Soup(_) => About::default(),
            Self::Document(document) => document.about.clone(),
        }
    }

    /// Puts its cells into an empty engine, in which it must fit.
    pub fn place_on(&self, engine: &mut dyn Engine) -> Result<(), EngineError> {
        match self {
            Self::Soup(soup) => engine.sow(soup),
            Self::Document(document) => place(document, engine),
        }
    }
}

/// Puts a document's cells into an empty engine.
pub(super) fn place(document: &Document, engine: &mut dyn Engine) -> Result<(), EngineError> {
    if !document.lists_dead_cells {
        return engine.place(&document.cells);
    }
    engine.sow(&Soup { density: Density::FULL, seed: 0, rect: engine.universe().rect() })?;
    engine::for_each_piece(engine.universe(), &document.cells, |tile| engine.write(&tile.inverted()))
}

impl From<Soup> for Start {
    fn from(soup: Soup) -> Self {
        Self::Soup(soup)
    }
}

impl From<Document> for Start {
    fn from(document: Document) -> Self {
        Self::Document(document)
    }
}
