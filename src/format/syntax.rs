//! What one line of text looks like, taken by itself.

use super::{apgcode, dblife, lif, macrocell, mcell, numbers, plaintext, rle};

/// A way to write a pattern as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Rle,
    Macrocell,
    Life105,
    Life106,
    MCell,
    Bitmap,
    Picture,
    /// A picture with `#` for alive.
    PictureInHashes,
    DbLife,
    Numbers,
    Apgcode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineKind {
    Blank,
    /// Markup that opens or closes a block, such as `[code]`.
    Fence,
    /// A signature or a header, which leaves no doubt that a pattern starts here.
    Opening(Syntax),
    Comment,
    /// Such as `###`: a comment or a row of cells.
    Hashes,
    Cells(Syntax),
    /// No cells that can be read, but too like them to be passed over.
    Doubtful,
    Prose,
}

impl LineKind {
    /// Classifies a line that has no white space at its ends.
    pub fn of(line: &str) -> Self {
        if line.is_empty() {
            Self::Blank
        } else if let Some(syntax) = opened_by(line) {
            Self::Opening(syntax)
        } else if line.starts_with('#') && line.chars().all(|c| "#.-_ ".contains(c)) {
            Self::Hashes
        } else if numbers::starts_with_an_error(line) {
            Self::Doubtful
        } else if line.starts_with(['#', '!']) {
            Self::Comment
        } else if let Some(syntax) = cells_in(line) {
            Self::Cells(syntax)
        } else if resembles_cells(line) || numbers::resembles_a_row(line) {
            Self::Doubtful
        } else {
            Self::Prose
        }
    }
}

fn opened_by(line: &str) -> Option<Syntax> {
    let starts_with = |signature: &str| line.get(..signature.len()).is_some_and(|s| s.eq_ignore_ascii_case(signature));
    match lif::recognises(line) {
        Some(lif::Version::Blocks) => Some(Syntax::Life105),
        Some(lif::Version::Coordinates) => Some(Syntax::Life106),
        None if starts_with(macrocell::SIGNATURE) => Some(Syntax::Macrocell),
        None if starts_with(mcell::SIGNATURE) => Some(Syntax::MCell),
        None if line == "P1" => Some(Syntax::Bitmap),
        None if rle::is_header(line) => Some(Syntax::Rle),
        None => None,
    }
}

fn cells_in(line: &str) -> Option<Syntax> {
    if plaintext::recognises(line) {
        Some(Syntax::Picture)
    } else if numbers::recognises(line) {
        Some(Syntax::Numbers)
    } else if dblife::recognises(line) {
        Some(Syntax::DbLife)
    } else if rle::is_cells(line) {
        Some(Syntax::Rle)
    } else if apgcode::recognises(line) {
        Some(Syntax::Apgcode)
    } else {
        None
    }
}

/// Whether it may be a damaged row, or a row with a remark beside it.
fn resembles_cells(line: &str) -> bool {
    let is_row = |word: &str| word.len() > 1 && plaintext::recognises(word) && word.contains(['O', 'o', '*', 'X', '#']);
    let mut words = line.split_whitespace();
    let has_a_row_at_one_end = words.next().into_iter().chain(words.next_back()).any(is_row);
    let starts_with_a_number = line.trim_start_matches(['[', '(', '-']).starts_with(|c: char| c.is_ascii_digit());

    let visible = line.chars().filter(|c| !c.is_whitespace());
    let like_cells = visible.clone().filter(|&c| c.is_ascii_digit() || ".*#$OoXxb".contains(c)).count();
    has_a_row_at_one_end || starts_with_a_number || 2 * like_cells > visible.count()
}
