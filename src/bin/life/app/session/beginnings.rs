//! The beginning of a new run, as the present one and the user's choice decide it.

use anyhow::{Result, bail};
use toruslife::{
    Setup, SetupOptions, SimulationError, Start, catalog,
    format::Document,
    model::{Density, Rect, Rule, Soup, Torus, Universe},
};

use crate::app::{
    canvas::Canvas,
    history::{Beginning, Moment},
};

/// The longest side of a new soup on the plane.
const PLANE_SOUP_SIDE: u64 = 2048;

/// A start under this rule and in this universe.
pub fn of(start: impl Into<Start>, name: String, rule: Rule, universe: Universe) -> Result<Beginning> {
    chosen(start.into(), name, SetupOptions { rule: Some(rule), universe: Some(universe), ..SetupOptions::default() })
}

fn chosen(start: Start, name: String, options: SetupOptions) -> Result<Beginning> {
    const ADVICE: &str = "the Universe page has larger ones, and the plane";
    match Setup::new(start, options) {
        Ok(Setup { start, rule, universe, .. }) => Ok(Beginning { start, name, rule, universe }),
        Err(SimulationError::DoesNotFit { extent, torus }) => {
            bail!(
                "{name} does not fit on a {torus} torus: it is {}x{} cells; {ADVICE}",
                extent.width(),
                extent.height()
            )
        }
        Err(error @ SimulationError::LargerThanItsTorus { .. }) => bail!("{name}: {error}; {ADVICE}"),
        Err(error) => Err(error.into()),
    }
}

pub fn empty(present: &Moment) -> Result<Beginning> {
    of(Document::default(), "untitled".into(), present.rule(), present.universe())
}

/// A built-in Life pattern runs under the present rule, unless that rule came with the pattern being replaced.
pub fn built_in(entry: &catalog::Entry, present: &Moment) -> Result<Beginning> {
    let document = entry.document();
    let came_with_the_pattern =
        matches!(&present.beginning().start, Start::Document(old) if old.header.rule == present.rule());
    let keeps_the_rule = !came_with_the_pattern && document.header.rule == Rule::LIFE;
    let rule = if keeps_the_rule { present.rule() } else { document.header.rule };
    of(document, entry.name.into(), rule, present.universe())
}

/// A file's pattern, on the torus that it names, or else in the present universe if it can run there.
/// `torus` is for a pattern that needs a torus and names none.
pub fn file(name: String, document: Document, present: &Moment, torus: Torus) -> Result<Beginning> {
    let options = SetupOptions { preferred: present.universe(), default_torus: Some(torus), ..SetupOptions::default() };
    chosen(document.into(), name, options)
}

/// A new soup, which fills a torus, or the middle of the view on the plane.
pub fn soup(density: Density, seed: u64, present: &Moment, canvas: &Canvas) -> Result<Beginning> {
    let universe = present.universe();
    let rect = match present.beginning().start {
        _ if universe.is_bounded() => universe.rect(),
        // Each new soup is framed, and would otherwise be larger than the last.
        Start::Soup(last) if canvas.is_framing(last.rect) => last.rect,
        _ => middle_of(canvas.camera().visible()),
    };
    of(Soup { density, seed, rect }, "soup".into(), present.rule(), universe)
}

/// The present soup for another torus, if it fills its own and has not been edited.
pub fn soup_sown_again(present: &Moment, universe: Universe) -> Option<Result<Beginning>> {
    let Start::Soup(soup) = present.beginning().start else { return None };
    let is_untouched = soup.rect == present.universe().rect() && !present.is_edited();
    (is_untouched && universe.is_bounded())
        .then(|| of(Soup { rect: universe.rect(), ..soup }, "soup".into(), present.rule(), universe))
}

/// As much of the middle of a rectangle as a soup on the plane may cover.
fn middle_of(rect: Rect) -> Rect {
    let excess = |side: u64| (side.saturating_sub(PLANE_SOUP_SIDE) / 2) as i64;
    let (x, y) = (excess(rect.width()), excess(rect.height()));
    Rect { left: rect.left + x, top: rect.top + y, right: rect.right - x, bottom: rect.bottom - y }
}
