//! Keeping the page's URL in step with the run, so that it can be shared or reloaded.

use toruslife::{
    Document, Rule, Start, catalog, format,
    model::{Cells, State},
};

use super::Session;
use crate::platform::{CELLS_IN_AN_ADDRESS, show_state};

pub fn announce(title: &str, session: &Session) {
    let parameters = address(session).into_iter().flat_map(|(name, value)| [name.into(), value]);
    show_state(title, parameters.collect(), session.history.has_unsaved_edits());
}

/// The parameters that open the present run again, from its start or its latest edit, if any can.
fn address(session: &Session) -> Vec<(&'static str, String)> {
    let present = session.history.present();
    let (beginning, universe) = (present.beginning(), present.universe());
    let start = match &beginning.start {
        _ if present.is_edited() => session.edited_cells().and_then(short_rle).map(|rle| vec![("pattern", rle)]),
        Start::Soup(soup) => {
            let size = (soup.rect != universe.rect())
                .then(|| ("soup-size", format!("{}x{}", soup.rect.width(), soup.rect.height())));
            Some(
                [("soup", soup.density.to_string()), ("seed", soup.seed.to_string())].into_iter().chain(size).collect(),
            )
        }
        Start::Document(Document { cells, .. }) if cells.background() != State::DEAD => None,
        Start::Document(Document { cells, .. }) => {
            let built_in = catalog::find(&beginning.name).filter(|entry| entry.document().cells == *cells);
            built_in.map(|entry| entry.name.into()).or_else(|| short_rle(cells)).map(|text| vec![("pattern", text)])
        }
    };
    let others = [("rule", present.rule().to_string()), ("size", universe.to_string())];
    start.map_or(Vec::new(), |start| start.into_iter().chain(others).collect())
}

fn short_rle(cells: &Cells) -> Option<String> {
    if cells.measure().population >= CELLS_IN_AN_ADDRESS {
        return None;
    }
    Some(format::excerpt(cells.clone(), Rule::LIFE).ok()?.lines().filter(|line| !line.starts_with('x')).collect())
}
