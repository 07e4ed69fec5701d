//! The lines before the cells: comments, position, generation, size and rule.

use std::io::BufRead;

use crate::{
    format::{
        About, Fault, Header, ReadError,
        about::HASH_TAGS,
        header::{States, after_the_word_rule, point},
        lines::Lines,
    },
    model::{Point, Rect, Universe},
};

#[derive(Default)]
pub(super) struct Preamble {
    pub header: Header,
    pub about: About,
    /// From the `x = …, y = …` line, with its corner at the origin.
    pub size: Option<Rect>,
    pub corner: Option<Point>,
    pub states: States,
}

/// Reads from the present line up to the first line of cells.
pub(super) fn read(lines: &mut Lines<impl BufRead>) -> Result<Preamble, ReadError> {
    let mut preamble = Preamble::default();
    loop {
        let line = lines.text();
        let outcome = if line.starts_with('#') {
            preamble.read_comment(&line)
        } else if line.split_once('=').is_some_and(|(key, _)| key.trim().eq_ignore_ascii_case("x")) {
            preamble.read_header(&line)
        } else if lines.is_blank() {
            Ok(())
        } else {
            return Ok(preamble);
        };
        outcome.map_err(|fault| fault.at(lines.number))?;
        if !lines.advance()? {
            return Ok(preamble);
        }
    }
}

impl Preamble {
    fn read_comment(&mut self, line: &str) -> Result<(), Fault> {
        let comment = &line[1..];
        let (tag, rest) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
        match tag {
            _ if tag.eq_ignore_ascii_case("CXRLE") => {
                for (key, value) in fields(rest) {
                    let bad = || Fault::Field(format!("{key}={value}"));
                    match key.as_str() {
                        "pos" => self.corner = Some(point(&value).ok_or_else(bad)??),
                        "gen" => self.header.read_generation(&value)?,
                        _ => {}
                    }
                }
            }
            "P" | "R" | "p" | "r" => match point(rest) {
                Some(corner) => self.corner = Some(corner?),
                None if tag.eq_ignore_ascii_case("r") => self.states = self.header.read_rule(rest)?,
                None => {}
            },
            _ if let Some(rule) = after_the_word_rule(comment) => self.states = self.header.read_rule(rule)?,
            _ if tag.starts_with(['r', 'R']) && tag.contains('/') => {
                self.states = self.header.read_rule(&comment[1..])?
            }
            _ => _ = self.about.read_line(line, &HASH_TAGS),
        }
        Ok(())
    }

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
                "rule" => self.states = self.header.read_rule(&value)?,
                // Some old programs add their own, such as skip and fps.
                _ if value.parse::<f64>().is_ok() => {}
                _ => return Err(bad()),
            }
        }
        self.size = Some(size);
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
