//! Finding the pattern in a text, which may be a forum post, a mail or a page of notes.
//!
//! A signature or an RLE header settles the matter. With neither, the pattern is the one run of
//! lines that look like cells. Nothing that may be part of it is left out: its reader gets such a
//! line, and refuses it.

use std::ops::Range;

use super::{
    ReadError,
    markup::{self, Line},
    syntax::{LineKind, Syntax},
};

/// How much of a text is looked at to see whether it is a clean file.
const START_BYTES: usize = 8 << 10;

/// The part of a text that is a pattern.
pub(super) struct Passage {
    pub syntax: Syntax,
    pub first_line: u64,
    /// The pattern's lines, without their markup.
    pub text: Vec<u8>,
    /// Whether it takes in the last line searched, so that whatever follows belongs to it too.
    pub runs_to_the_end: bool,
}

struct Candidate {
    syntax: Syntax,
    lines: Range<usize>,
}

pub(super) fn find(text: &[u8]) -> Result<Passage, ReadError> {
    if let Some(passage) = whole_of_a_clean_file(text) {
        return Ok(passage);
    }
    let mut lines = markup::lines_of(text);
    reclassify_doubtful_lines(&mut lines);
    let candidate = match with_an_opening(&lines)? {
        Some(candidate) => candidate,
        None => without_an_opening(&lines)?,
    };
    Ok(Passage::of(candidate, &lines))
}

impl Passage {
    fn of(Candidate { syntax, lines: chosen }: Candidate, lines: &[Line<'_>]) -> Self {
        let runs_to_the_end = chosen.end == lines.len();
        let lines = &lines[chosen];
        let text = lines.iter().flat_map(|line| [line.bytes, line.ending]).collect::<Vec<_>>().concat();
        Self { syntax, first_line: lines[0].number, text, runs_to_the_end }
    }
}

/// A long file that starts with its pattern and has no markup is all pattern. Classifying each of
/// its lines would take several times as long as reading it.
fn whole_of_a_clean_file(text: &[u8]) -> Option<Passage> {
    let (start, rest) = text.split_at(text.get(..START_BYTES)?.iter().rposition(|&byte| byte == b'\n')? + 1);
    let lines = markup::lines_of(start);
    let opening = lines.iter().position(|line| !is_preamble(line))?;
    let LineKind::Opening(syntax) = lines[opening].kind else { return None };
    // With nothing after it, the opening may be a header that a comment only mentions.
    let has_cells = !lines[opening + 1..].iter().all(is_preamble);
    let has_markup = lines.iter().any(|line| line.depth > 0 || line.kind == LineKind::Fence) || markup::may_be_in(rest);
    if !has_cells || has_markup {
        return None;
    }
    let first = opened_at(&lines, opening, syntax).lines.start;
    let mut passage = Passage::of(Candidate { syntax, lines: first..lines.len() }, &lines);
    passage.text.extend_from_slice(rest);
    Some(passage)
}

/// A doubtful line is prose, unless it adjoins cells or other doubtful lines that do.
fn reclassify_doubtful_lines(lines: &mut [Line<'_>]) {
    let may_be_cells =
        |line: &Line<'_>| matches!(line.kind, LineKind::Doubtful | LineKind::Cells(_) | LineKind::Hashes);
    for run in lines.chunk_by_mut(|a, b| may_be_cells(a) && may_be_cells(b)) {
        if run.iter().all(|line| line.kind == LineKind::Doubtful) {
            run.iter_mut().for_each(|line| line.kind = LineKind::Prose);
        }
    }
}

fn is_preamble(line: &Line<'_>) -> bool {
    matches!(line.kind, LineKind::Blank | LineKind::Comment | LineKind::Hashes)
}

fn several_patterns(lines: &[Line<'_>], first: &Candidate, second: &Candidate) -> ReadError {
    let start = |candidate: &Candidate| {
        let lines = &lines[candidate.lines.clone()];
        lines.iter().find(|line| line.kind != LineKind::Blank).unwrap_or(&lines[0]).number
    };
    ReadError::SeveralPatterns([start(first), start(second)])
}

fn with_an_opening(lines: &[Line<'_>]) -> Result<Option<Candidate>, ReadError> {
    let opening_from = |from: usize| {
        (from..lines.len()).find_map(|index| match lines[index].kind {
            LineKind::Opening(syntax) => Some((index, syntax)),
            _ => None,
        })
    };
    let Some((opening, syntax)) = opening_from(0) else { return Ok(None) };
    let first = opened_at(lines, opening, syntax);
    // A file that starts with its pattern is all that pattern's, whatever comes after.
    if lines[..opening].iter().all(is_preamble) && lines.iter().all(|line| line.depth == 0) {
        let fence = lines.iter().position(|line| line.kind == LineKind::Fence);
        return Ok(Some(Candidate { lines: first.lines.start..fence.unwrap_or(lines.len()), ..first }));
    }
    match opening_from(first.lines.end) {
        Some((opening, syntax)) => Err(several_patterns(lines, &first, &opened_at(lines, opening, syntax))),
        None => Ok(Some(first)),
    }
}

fn opened_at(lines: &[Line<'_>], opening: usize, syntax: Syntax) -> Candidate {
    let is_in_block = |line: &Line<'_>| line.depth == lines[opening].depth && line.kind != LineKind::Fence;
    let block_end = (opening..lines.len()).find(|&index| !is_in_block(&lines[index])).unwrap_or(lines.len());
    if syntax != Syntax::Rle {
        let starts_a_paragraph =
            |&index: &usize| lines[index].kind == LineKind::Prose && lines[index - 1].kind == LineKind::Blank;
        let is_another = |&index: &usize| matches!(lines[index].kind, LineKind::Opening(_));
        let end = (opening + 1..block_end).find(|index| starts_a_paragraph(index) || is_another(index));
        return Candidate { syntax, lines: opening..end.unwrap_or(block_end) };
    }
    let comments = lines[..opening].iter().rev().take_while(|line| is_in_block(line) && is_preamble(line)).count();
    let closes = |line: &Line<'_>| line.bytes.contains(&b'!') && !line.text().starts_with('#');
    let end = (opening..block_end).find(|&index| closes(&lines[index])).map_or(block_end, |last| last + 1);
    Candidate { syntax, lines: opening - comments..end }
}

fn without_an_opening(lines: &[Line<'_>]) -> Result<Candidate, ReadError> {
    let is_outside = |line: &Line<'_>| matches!(line.kind, LineKind::Prose | LineKind::Fence);
    let (mut candidates, mut start) = (Vec::new(), 0);
    for run in lines.chunk_by(|a, b| a.depth == b.depth && !is_outside(a) && !is_outside(b)) {
        candidates.extend(syntax_of(run).map(|syntax| Candidate { syntax, lines: start..start + run.len() }));
        start += run.len();
    }
    if candidates.is_empty() && lines.iter().all(is_preamble) {
        // The cells may come after more comments than were searched.
        let first = lines.iter().find(|line| line.kind != LineKind::Blank).ok_or(ReadError::NoPattern)?;
        let syntax = if first.text().starts_with('!') { Syntax::Picture } else { Syntax::Rle };
        return Ok(Candidate { syntax, lines: 0..lines.len() });
    }

    let has_prose = lines.iter().any(is_outside);
    let is_likely = |candidate: &Candidate| !has_prose || stands_out_from_prose(lines, candidate);
    let chosen = candidates.iter().position(is_likely).ok_or(ReadError::NoPattern)?;
    let chosen = candidates.remove(chosen);
    let may_be_its_rest = |other: &Candidate| {
        other.syntax == chosen.syntax && !is_fenced(lines, &chosen) && has_cells_with(lines, other, may_be_alive)
    };
    match candidates.iter().find(|other| is_likely(other) || may_be_its_rest(other)) {
        Some(other) if other.lines.start < chosen.lines.start => Err(several_patterns(lines, other, &chosen)),
        Some(other) => Err(several_patterns(lines, &chosen, other)),
        None => Ok(chosen),
    }
}

/// The syntax of a run of lines, if any are cells.
fn syntax_of(run: &[Line<'_>]) -> Option<Syntax> {
    let has = |kind| run.iter().any(|line| line.kind == kind);
    let first = run.iter().find_map(|line| if let LineKind::Cells(syntax) = line.kind { Some(syntax) } else { None });
    let places_a_block = |line: &Line<'_>| line.text().split(' ').next().is_some_and(|tag| ["#P", "#p"].contains(&tag));
    let has_other_live_cells = |line: &Line<'_>| {
        line.kind == LineKind::Cells(Syntax::Picture) && line.text().contains(['O', 'o', '*', 'X', 'x'])
    };
    let has_hashes = |line: &Line<'_>| line.kind != LineKind::Comment && line.bytes.contains(&b'#');
    match first {
        None if has(LineKind::Hashes) => Some(Syntax::PictureInHashes),
        Some(Syntax::Picture | Syntax::Numbers) if has(LineKind::Cells(Syntax::DbLife)) => Some(Syntax::DbLife),
        Some(Syntax::Picture) if run.iter().any(places_a_block) => Some(Syntax::Life105),
        Some(Syntax::Picture) if run.iter().any(has_hashes) && !run.iter().any(has_other_live_cells) => {
            Some(Syntax::PictureInHashes)
        }
        syntax => syntax,
    }
}

/// Prose has lone lines such as `***` and `2024`, which are not patterns.
fn stands_out_from_prose(lines: &[Line<'_>], candidate: &Candidate) -> bool {
    let has = |wanted: char| has_cells_with(lines, candidate, |c| c == wanted);
    let (is_fenced, has_rows) = (is_fenced(lines, candidate), cells_of(lines, candidate).count() > 1);
    match candidate.syntax {
        Syntax::Apgcode => true,
        Syntax::Rle => has('!') && (is_fenced || has('$')),
        Syntax::Numbers => has_rows || is_fenced && has('['),
        _ => (has_rows || is_fenced) && has_cells_with(lines, candidate, may_be_alive),
    }
}

fn is_fenced(lines: &[Line<'_>], candidate: &Candidate) -> bool {
    let neighbours = [lines[..candidate.lines.start].last(), lines.get(candidate.lines.end)];
    neighbours.iter().all(|line| line.is_some_and(|line| line.kind == LineKind::Fence))
}

fn cells_of<'a>(lines: &'a [Line<'a>], candidate: &Candidate) -> impl Iterator<Item = &'a Line<'a>> {
    lines[candidate.lines.clone()].iter().filter(|line| matches!(line.kind, LineKind::Cells(_) | LineKind::Hashes))
}

fn has_cells_with(lines: &[Line<'_>], candidate: &Candidate, is_wanted: impl Fn(char) -> bool) -> bool {
    cells_of(lines, candidate).any(|line| line.text().contains(&is_wanted))
}

fn may_be_alive(character: char) -> bool {
    character.is_alphanumeric() || "*#".contains(character)
}
