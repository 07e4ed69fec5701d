//! The lines before the cells: comments, position, generation, size and rule.

use std::io::{self, BufRead, Read};

use super::{Fault, MAX_COORDINATE, ReadError};
use crate::{
    format::Header,
    model::{Point, Rect, Rule, Torus},
};

#[derive(Default)]
pub(super) struct Preamble {
    pub header: Header,
    /// From the `x = …, y = …` line, with its corner at the origin.
    pub size: Option<Rect>,
    pub corner: Option<Point>,
    /// Whether the cells are in LifeHistory's states.
    pub history: bool,
    pub lines: u64,
}

/// Only this much of a line is kept, because all of a pattern's cells may be on one.
const LONGEST_LINE: usize = 4096;

/// Reads up to the cells, and returns with the preamble whatever it took of them.
pub(super) fn read(input: &mut impl BufRead) -> Result<(Preamble, Vec<u8>), ReadError> {
    let mut preamble = Preamble::default();
    loop {
        let bytes = start_of_line(input)?;
        let text = String::from_utf8_lossy(&bytes);
        let line = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let outcome = if let Some(comment) = line.strip_prefix('#') {
            preamble.read_comment(comment)
        } else if line.split_once('=').is_some_and(|(key, _)| key.trim().eq_ignore_ascii_case("x")) {
            preamble.read_header(line)
        } else if line.is_empty() && !input.fill_buf()?.is_empty() && bytes.len() < LONGEST_LINE {
            Ok(())
        } else {
            return Ok((preamble, line.into()));
        };
        preamble.lines += 1;
        outcome.map_err(|fault| ReadError::Line { line: preamble.lines, fault })?;
        skip_line(input)?;
    }
}

fn start_of_line(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    while line.len() < LONGEST_LINE
        && let Some(&byte) = input.fill_buf()?.first()
        && !matches!(byte, b'\r' | b'\n')
    {
        line.push(byte);
        input.consume(1);
    }
    Ok(line)
}

/// Skips past the next LF, CRLF or lone CR.
fn skip_line(input: &mut impl BufRead) -> io::Result<()> {
    let end = input.by_ref().bytes().find(|byte| matches!(byte, Ok(b'\r' | b'\n') | Err(_))).transpose()?;
    if end == Some(b'\r') && input.fill_buf()?.starts_with(b"\n") {
        input.consume(1);
    }
    Ok(())
}

impl Preamble {
    fn read_comment(&mut self, comment: &str) -> Result<(), Fault> {
        let (tag, rest) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
        match tag {
            _ if tag.eq_ignore_ascii_case("CXRLE") => {
                for (key, value) in fields(rest) {
                    let bad = || Fault::Field(format!("{key}={value}"));
                    match key.as_str() {
                        "pos" => self.corner = Some(point(&value).ok_or_else(bad)??),
                        "gen" => self.header.generation = value.replace(',', "").parse().map_err(|_| bad())?,
                        _ => {}
                    }
                }
            }
            "P" | "R" | "p" | "r" => match point(rest) {
                Some(corner) => self.corner = Some(corner?),
                None if tag.eq_ignore_ascii_case("r") => self.read_rule(rest.trim())?,
                None => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn read_header(&mut self, line: &str) -> Result<(), Fault> {
        let mut size = Rect::new(0, 0, 0, 0);
        for (key, value) in fields(line) {
            let bad = || Fault::Field(format!("{key} = {value}"));
            let length = || value.parse().ok().filter(|cells| (0..=MAX_COORDINATE).contains(cells)).ok_or_else(bad);
            match key.as_str() {
                "x" => size.right = length()?,
                "y" => size.bottom = length()?,
                "rule" => self.read_rule(&value)?,
                // Some old programs add their own, such as skip and fps.
                _ if value.parse::<f64>().is_ok() => {}
                _ => return Err(bad()),
            }
        }
        self.size = Some(size);
        Ok(())
    }

    fn read_rule(&mut self, text: &str) -> Result<(), Fault> {
        let (rule, grid) = text.split_once(':').map_or((text, None), |(rule, grid)| (rule, Some(grid)));
        self.history = rule.trim().eq_ignore_ascii_case("LifeHistory");
        self.header.rule = if self.history { Rule::LIFE } else { rule.parse()? };
        self.header.torus = grid.map(torus).transpose()?;
        Ok(())
    }
}

/// Splits `a = 1, b = 2,3 c=4` into keys in lower case, and their values.
fn fields(text: &str) -> Vec<(String, String)> {
    let mut parts = text.split('=').map(str::trim).peekable();
    let mut key = parts.next().unwrap_or_default();
    let mut fields = Vec::new();
    while let Some(part) = parts.next() {
        let (value, next_key) = match parts.peek() {
            Some(_) => part.rsplit_once([' ', '\t', ',']).unwrap_or((part, "")),
            None => (part, ""),
        };
        fields.push((key.to_lowercase(), value.trim_end_matches([' ', '\t', ',']).to_owned()));
        key = next_key;
    }
    fields
}

/// Reads `x y` or `x,y`, if that is what the text holds.
fn point(text: &str) -> Option<Result<Point, Fault>> {
    let (x, y) = text.trim().split_once([' ', '\t', ','])?;
    let near = |text: &str| {
        let value: i128 = text.trim().parse().ok()?;
        Some((value.unsigned_abs() <= MAX_COORDINATE as u128).then_some(value as i64))
    };
    Some(near(x)?.zip(near(y)?).map(|(x, y)| Point { x, y }).ok_or(Fault::TooFar))
}

/// Reads `T100,80` or `T100`. A side of 0 is Golly's way to ask for an unbounded one.
fn torus(grid: &str) -> Result<Torus, Fault> {
    let side = |text: &str| text.trim().parse().ok().filter(|&cells| cells > 0);
    let sides = grid.trim().strip_prefix(['T', 't']).and_then(|sides| {
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
        side(width).zip(side(height))
    });
    let (width, height) = sides.ok_or_else(|| Fault::Topology(format!(":{grid}")))?;
    Ok(Torus::new(width, height)?)
}
