//! What a simulation starts from.

use super::SimulationError;
use crate::{
    engine::{Change, EngineError},
    format::{About, Document},
    model::{Rect, Soup, State, Torus, Universe},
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

    /// This start, laid out for a universe other than its file's, with what lay over a seam in one
    /// piece. It logs a warning if that cuts through the pattern.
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
            (Universe::Plane, _, Self::Document(document)) if document.cells.background() != State::DEAD => {
                Err(EngineError::LiveBackground.into())
            }
            _ => Ok(()),
        }
    }

    /// How many of its cells would be lost if it were clipped to a torus, as Golly would clip it.
    /// It is `None` if they would take long to count.
    pub(super) fn cells_outside(&self, torus: Torus) -> Option<u128> {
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

    /// The change that gives an empty universe its cells.
    pub(super) fn as_change(&self) -> Change {
        match self {
            Self::Soup(soup) => Change::Sow(*soup),
            Self::Document(document) => Change::Replace(document.cells.clone()),
        }
    }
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
