//! The formats that can be written, and what each can hold.

use std::io::{self, BufWriter, Write};

use super::{About, BandWriter, Header, lif, pbm, plaintext, rle};
use crate::model::{Rect, Rule, Universe};

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `.rle`
    Rle,
    /// `.mc`
    Macrocell,
    /// `.cells`
    Plaintext,
    /// `.lif`
    Life106,
    /// `.pbm`
    Pbm,
}

/// Why a format will not do for a pattern.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unsuitable {
    /// It has no place for the rule.
    #[error("this format has no place for the rule {0}, and would load as Life; save as .rle or .mc")]
    Rule(Rule),
    /// It cannot say whether the space round the cells is alive.
    #[error("under {0}, this format would swap the space round the pattern between alive and dead; give it a torus")]
    Background(Rule),
    /// It has only dead and live cells.
    #[error("a pattern of more than two states cannot be saved")]
    States,
    /// The file would be enormous.
    #[error("{population} cells in {}x{} are too many for this format; save as {instead}", .extent.width(), .extent.height())]
    Size {
        /// The live cells.
        population: u128,
        /// The rectangle to be saved.
        extent: Rect,
        /// The extension of a format that would do.
        instead: &'static str,
    },
}

impl Format {
    /// Whether the format has a place for the rule, the torus and the generation.
    pub fn holds_a_run(self) -> bool {
        !matches!(self, Self::Plaintext | Self::Life106)
    }

    /// Fails if a file would load under another rule.
    pub fn check_rule(self, rule: Rule) -> Result<(), Unsuitable> {
        if rule != Rule::LIFE && !self.holds_a_run() { Err(Unsuitable::Rule(rule)) } else { Ok(()) }
    }

    /// Fails if a file would run to many gigabytes more than the universe takes in memory.
    pub(crate) fn check_size(self, universe: Universe, population: u128, extent: Rect) -> Result<(), Unsuitable> {
        let (longest, area) = (extent.width().max(extent.height()), extent.area());
        let on_torus = universe.is_bounded();
        let fits = |format| match format {
            Self::Macrocell => true,
            Self::Rle => on_torus || population <= 1_000_000_000 && longest <= Universe::REACH as u64,
            Self::Pbm => on_torus || area <= 1 << 33 && longest <= 1 << 30,
            Self::Plaintext => area.max(population) <= 1 << 30 && longest <= 1 << 20,
            Self::Life106 => population <= 100_000_000,
        };
        let instead = if fits(Self::Rle) { ".rle" } else { ".mc" };
        if fits(self) { Ok(()) } else { Err(Unsuitable::Size { population, extent, instead }) }
    }

    /// Whether the format writes every cell of a rectangle, dead ones too.
    pub(crate) fn is_picture(self) -> bool {
        matches!(self, Self::Plaintext | Self::Pbm)
    }

    /// Whether it follows Golly in listing the dead cells of this run.
    pub(super) fn lists_dead_cells(self, header: &Header) -> bool {
        matches!(self, Self::Rle | Self::Macrocell) && header.golly_lists_dead_cells()
    }

    /// Starts a file that holds `rect`, unless the format is a tree and not rows.
    pub(super) fn band_writer<'a>(
        self,
        out: impl Write + 'a,
        header: &Header,
        about: &About,
        rect: Rect,
    ) -> io::Result<Option<Box<dyn BandWriter + 'a>>> {
        let out = BufWriter::with_capacity(1 << 18, out);
        Ok(Some(match self {
            Self::Macrocell => return Ok(None),
            Self::Rle => Box::new(rle::Writer::new(out, header, about, rect)?),
            Self::Plaintext => Box::new(plaintext::Writer::new(out, about)?),
            Self::Life106 => Box::new(lif::Writer::new(out)?),
            Self::Pbm => Box::new(pbm::Writer::new(out, header, about, rect)?),
        }))
    }
}
