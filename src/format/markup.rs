//! Taking quotation marks and code fences off the lines of a text.

use super::{
    lines::to_text,
    rle,
    syntax::{LineKind, Syntax},
};

/// The code fences of BBCode, HTML and Markdown. The longer of two that start alike comes first.
const FENCES: [&str; 11] =
    ["[code]", "[/code]", "[quote]", "[/quote]", "<pre>", "</pre>", "<code>", "</code>", "~~~", "```", "`"];
const FENCE_STARTS: &[u8] = b"[<~`";
/// CR CR LF comes from a file whose line ends have been converted twice.
const LINE_ENDS: [&[u8]; 4] = [b"\r\r\n", b"\r\n", b"\r", b"\n"];

/// A line, or the part of one between fences.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: u64,
    /// How many `>` it was quoted with.
    pub depth: usize,
    pub bytes: &'a [u8],
    pub ending: &'a [u8],
    pub kind: LineKind,
}

impl Line<'_> {
    pub fn text(&self) -> String {
        to_text(self.bytes).trim().into()
    }

    fn classified(self) -> Self {
        Self { kind: LineKind::of(&self.text()), ..self }
    }
}

pub(super) fn lines_of(mut text: &[u8]) -> Vec<Line<'_>> {
    let (mut lines, mut number) = (Vec::new(), 0);
    while !text.is_empty() {
        let (whole, rest) = text.split_at(text.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(text.len()));
        let ending = LINE_ENDS.into_iter().find(|ending| rest.starts_with(ending)).unwrap_or_default();
        (text, number) = (&rest[ending.len()..], number + 1);
        let (depth, bytes) = unquoted(whole);
        split_at_fences(Line { number, depth, bytes, ending, kind: LineKind::Blank }.classified(), &mut lines);
    }
    split_off_inline_headers(&lines)
}

/// Whether a text has any byte that a quotation mark or a fence starts with.
pub(super) fn may_be_in(text: &[u8]) -> bool {
    text.contains(&b'>') || FENCE_STARTS.iter().any(|start| text.contains(start))
}

fn unquoted(mut bytes: &[u8]) -> (usize, &[u8]) {
    let mut depth = 0;
    while let Some(rest) = bytes.trim_ascii_start().strip_prefix(b">") {
        (depth, bytes) = (depth + 1, rest.strip_prefix(b" ").unwrap_or(rest));
    }
    (depth, bytes)
}

fn split_at_fences<'a>(mut line: Line<'a>, lines: &mut Vec<Line<'a>>) {
    // A comment may say anything.
    if line.kind == LineKind::Comment {
        return lines.push(line);
    }
    if names_a_language(&line.text()) {
        return lines.push(Line { bytes: b"", kind: LineKind::Fence, ..line });
    }
    let mut has_fences = false;
    while let Some((start, end)) = first_fence(line.bytes) {
        lines.push(Line { bytes: &line.bytes[..start], ending: b"", ..line }.classified());
        lines.push(Line { bytes: b"", ending: b"", kind: LineKind::Fence, ..line });
        (line.bytes, has_fences) = (&line.bytes[end..], true);
    }
    lines.push(if has_fences { line.classified() } else { line });
}

/// Whether a line opens a Markdown block as `~~~text` does.
fn names_a_language(line: &str) -> bool {
    let name = line.strip_prefix("```").or(line.strip_prefix("~~~")).unwrap_or_default().trim();
    name.chars().all(char::is_alphabetic) && LineKind::of(name) == LineKind::Prose
}

fn first_fence(bytes: &[u8]) -> Option<(usize, usize)> {
    (0..bytes.len()).filter(|&start| FENCE_STARTS.contains(&bytes[start])).find_map(|start| {
        let is_here =
            |fence: &&str| bytes[start..].get(..fence.len()).is_some_and(|s| s.eq_ignore_ascii_case(fence.as_bytes()));
        FENCES.into_iter().find(is_here).map(|fence| (start, start + fence.len()))
    })
}

/// Where line ends have been lost, an RLE header may follow a comment or a sentence on one line.
fn split_off_inline_headers<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let (mut split, mut next) = (Vec::with_capacity(lines.len()), None);
    for &line in lines.iter().rev() {
        match inline_header(&line, next) {
            Some(start) => {
                split.push(Line { bytes: &line.bytes[start..], ..line }.classified());
                next = split.last().map(|header| header.kind);
                split.push(Line { bytes: &line.bytes[..start], ending: b"\n", ..line }.classified());
            }
            None => split.push(line),
        }
        if !matches!(line.kind, LineKind::Blank | LineKind::Comment) {
            next = split.last().map(|line| line.kind);
        }
    }
    split.reverse();
    split
}

/// Where an RLE header starts in the middle of `line`. `next` is the kind of the next line that is
/// neither blank nor a comment.
fn inline_header(line: &Line<'_>, next: Option<LineKind>) -> Option<usize> {
    let cells_come_next = next == Some(LineKind::Cells(Syntax::Rle));
    let may_hold_one = match line.kind {
        LineKind::Prose | LineKind::Doubtful => true,
        // A comment that stands before a pattern of its own only talks about another.
        LineKind::Comment => cells_come_next || !matches!(next, Some(LineKind::Opening(_) | LineKind::Cells(_))),
        _ => false,
    };
    if !may_hold_one {
        return None;
    }
    rle::find_header(line.bytes).filter(|&start| cells_come_next || line.bytes[start..].contains(&b'$'))
}
