//! What a simulation starts from.

use super::SimulationError;
use crate::{
    engine::{self, Engine, EngineError},
    format::{About, Document},
    model::{Density, Rect, Soup, Torus, Universe},
};

/// The recipe for a simulation's first cells. It is far smaller than a copy of a large grid.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a run has one, and programs name its variants")]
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

    /// The same for a universe other than its file's, with what lay over a seam in one piece. If
    /// that cannot be, it logs a warning.
    #[must_use]
    pub fn moved_to(self, universe: Universe) -> Self {
        match self {
            Self::Document(document) => Self::Document(document.moved_to(universe)),
            soup @ Self::Soup(_) => soup,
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

    /// How many of its cells would be lost if it were clipped to a torus, as Golly would clip it.
    /// It is `None` if they would take long to count.
    pub fn cells_outside(&self, torus: Torus) -> Option<u128> {
        const MOST_SEARCHED: u64 = 1 << 30;
        let Self::Document(Document { cells, .. }) = self else { return None };
        (torus.area() <= MOST_SEARCHED).then(|| cells.measure().population - cells.population_in(torus.rect()))
    }

    /// Its seed, if it is a soup or was saved from a run of one.
    pub fn seed(&self) -> Option<u64> {
        match self {
            Self::Soup(soup) => Some(soup.seed),
            Self::Document(document) => document.about.seed(),
        }
    }

    /// What its file says about it, or a note of its seed.
    pub fn about(&self) -> About {
        match self {
            Self::Soup(soup) => About::of_soup(soup),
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
