//! The lines before the cells: comments, and the header with its size and rule.

use std::io::BufRead;

use super::body;
use crate::{
    format::{
        Fault, ReadError,
        comments::Comments,
        header::fields,
        lines::{Lines, to_text},
    },
    model::{Rect, Universe},
};

#[derive(Default)]
pub(super) struct Preamble {
    pub comments: Comments,
    /// The size on the `x = …, y = …` line, with its corner at the origin.
    pub size: Option<Rect>,
}

pub(in crate::format) fn is_header(line: &str) -> bool {
    line.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// Where `x = 3, y =` or the like starts, in the middle of a line.
pub(in crate::format) fn find_header(line: &[u8]) -> Option<usize> {
    const LONGEST: usize = 48;
    let starts_one = |&start: &usize| {
        let text = to_text(&line[start..line.len().min(start + LONGEST)]).to_lowercase().replace([' ', '\t'], "");
        text.strip_prefix("x=")
            .is_some_and(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(",y="))
    };
    (1..line.len()).filter(|&start| line[start].eq_ignore_ascii_case(&b'x')).find(starts_one)
}

/// Reads up to the first cells, and stops with those as the present line.
pub(super) fn read(lines: &mut Lines<impl BufRead>) -> Result<Preamble, ReadError> {
    let mut preamble = Preamble::default();
    while lines.advance()? {
        let line = lines.text();
        // After the header, a `!` ends a pattern that has no cells.
        if line.starts_with('#') || line.starts_with('!') && preamble.size.is_none() {
            preamble.comments.read(&line, lines.number)?;
        } else if is_header(&line) {
            let (header, cells) = line.split_at(start_of_cells(&line));
            preamble.read_header(header).map_err(|fault| fault.at(lines.number))?;
            if !cells.is_empty() {
                lines.replace_text(cells);
                break;
            }
        } else if !lines.is_blank() {
            break;
        }
    }
    Ok(preamble)
}

/// Where a header ends, on a line that may go on with cells.
fn start_of_cells(line: &str) -> usize {
    let before_punctuation = line.split(['$', '!']).next().unwrap_or(line);
    let last_value = before_punctuation.rsplit('=').next().unwrap_or_default().trim_start();
    let mut start = before_punctuation.len() - last_value.len();
    // A rule's name may have several words, and one of those may be a number.
    let words = line[start..].split_inclusive([' ', '\t']);
    for (index, word) in words.enumerate() {
        if index > 0 && word.contains(['b', 'o', '$', '!']) && body::is_cells(word.trim_end()) {
            return start;
        }
        start += word.len();
    }
    line.len()
}

impl Preamble {
    fn read_header(&mut self, line: &str) -> Result<(), Fault> {
        let (mut size, fields) = (Rect::new(0, 0, 0, 0), fields(line));
        if !fields.iter().any(|(key, _)| key == "y") {
            return Err(Fault::Field(line.into()));
        }
        for (key, value) in fields {
            let bad = || Fault::Field(format!("{key} = {value}"));
            let length = || value.parse().ok().filter(|cells| (0..=Universe::REACH).contains(cells)).ok_or_else(bad);
            match key.as_str() {
                "x" => size.right = length()?,
                "y" => size.bottom = length()?,
                "rule" | "r" => self.comments.set_rule(&value)?,
                // Some old programs add their own, such as skip and fps.
                _ if value.parse::<f64>().is_ok() => {}
                _ => return Err(bad()),
            }
        }
        self.size = Some(size);
        Ok(())
    }
}
