//! Tables of numbers, as spreadsheets and numpy write them: a grid of 0 and 1, or a cell's two
//! coordinates to a row.

use std::io::BufRead;

use super::{Document, Fault, ReadError, comments::Comments, header::checked_point, lines::Lines};
use crate::model::{Cells, Point, UnorderedPatternBuilder};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// A number, or `None` for an empty field.
type Value = Option<i128>;

#[derive(Clone, Copy)]
enum Layout {
    Coordinates {
        y_is_first: bool,
    },
    Grid {
        width: usize,
        has_row_numbers: bool,
    },
    /// A grid with nothing between its digits, whose rows may stop short.
    Digits,
}

#[derive(Default)]
struct Table {
    layout: Option<Layout>,
    cells: UnorderedPatternBuilder,
    y: i64,
    /// Set while coordinates could just as well be a grid two cells wide.
    is_ambiguous: bool,
    /// How many brackets are open, and the row so far within them.
    depth: usize,
    row: Vec<Value>,
}

pub(super) fn recognises(line: &str) -> bool {
    let is_digits = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = |word: &str| is_digits(word) || value(word).is_ok() || word.parse().is_ok_and(f64::is_finite);
    layout_headed_by(line).is_some() || words(without_array_call(line)).all(is_number)
}

/// Whether a line may be a row with a spoilt field, such as `NaN,1,0`, which must not pass for prose.
pub(super) fn resembles_a_row(line: &str) -> bool {
    let is_number = |word: &&str| word.chars().all(char::is_numeric) || word.parse::<f64>().is_ok();
    let (numbers, all) = (words(line).filter(is_number).count(), words(line).count());
    2 * numbers > all || 2 * numbers == all && numbers > 0 && !line.contains(' ')
}

/// Whether a line starts with a spreadsheet's error, which looks like a comment.
pub(super) fn starts_with_an_error(line: &str) -> bool {
    const ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    ERRORS.iter().any(|error| line.starts_with(error))
}

pub(super) fn read(mut lines: Lines<impl BufRead>) -> Result<Document, ReadError> {
    let (mut comments, mut table) = (Comments::default(), Table::default());
    while lines.advance()? {
        let line = lines.whole_line()?;
        match line.trim() {
            // numpy writes a heading as a comment.
            text if let Some(layout) = layout_headed_by(text.trim_start_matches('#')) => table.layout = Some(layout),
            text if text.starts_with(['#', '!']) && !starts_with_an_error(text) => comments.read(text, lines.number)?,
            _ => table.read_line(&line).map_err(|fault| fault.at(lines.number))?,
        }
    }
    let cells = table.finish().map_err(|fault| fault.at(lines.number - 1))?;
    let (header, about) = comments.finish()?;
    Ok(Document { header, about, ..cells.into() })
}

impl Table {
    fn read_line(&mut self, line: &str) -> Result<(), Fault> {
        let text = without_array_call(line.trim());
        if self.depth > 0 || text.contains(OPENING) {
            return text.split_inclusive(CLOSING).try_for_each(|part| self.read_bracketed(part));
        }
        let has_only_tabs = line.contains('\t') && !line.contains(' ');
        let may_be_digits = matches!(self.layout, None | Some(Layout::Digits)) && !has_only_tabs;
        if may_be_digits && !text.is_empty() && text.bytes().all(|byte| b"01".contains(&byte)) {
            self.layout = Some(Layout::Digits);
            return self.add_cells(text.bytes().map(|digit| Some((digit - b'0').into())));
        }
        // A spreadsheet may leave dead cells empty, so its separators count even at the ends.
        let fields: Vec<_> = if text.contains([',', ';']) {
            text.split([',', ';']).collect()
        } else if has_only_tabs {
            line.split('\t').collect()
        } else {
            text.split_whitespace().collect()
        };
        let is_in_a_grid = matches!(self.layout, Some(Layout::Grid { width, .. }) if width == fields.len());
        if text.is_empty() && !is_in_a_grid {
            return Ok(());
        }
        self.add_row(&fields.into_iter().map(value).collect::<Result<Vec<_>, _>>()?)
    }

    /// Reads a part of a line, up to a closing bracket or the end.
    fn read_bracketed(&mut self, part: &str) -> Result<(), Fault> {
        self.depth += part.matches(OPENING).count();
        if self.depth > 2 {
            return Err(Fault::Malformed("this array has more than two dimensions"));
        }
        for word in words(part) {
            self.row.push(value(word)?);
        }
        if !part.ends_with(CLOSING) {
            return Ok(());
        }
        self.depth = self.depth.saturating_sub(1);
        let row = std::mem::take(&mut self.row);
        if row.is_empty() { Ok(()) } else { self.add_row(&row) }
    }

    fn add_row(&mut self, row: &[Value]) -> Result<(), Fault> {
        let Some(layout) = self.layout else { return self.add_first_row(row) };
        match (layout, row) {
            (Layout::Coordinates { y_is_first }, &[Some(first), Some(second)]) => {
                self.is_ambiguous &= [first, second].iter().all(|value| (0..=1).contains(value));
                let (x, y) = if y_is_first { (second, first) } else { (first, second) };
                Ok(self.cells.add(checked_point(x + 1, y + 1).and(checked_point(x, y))?, 1)?)
            }
            (Layout::Coordinates { .. }, _) => Err(Fault::Malformed("a cell has two coordinates")),
            (Layout::Grid { width, has_row_numbers }, _) if width == row.len() => {
                if has_row_numbers && row[0] != Some(self.y.into()) {
                    return Err(Fault::Malformed("the columns are numbered, and the rows are not"));
                }
                self.add_cells(row[has_row_numbers.into()..].iter().copied())
            }
            _ => Err(Fault::Malformed("this row is not as long as the first")),
        }
    }

    fn add_first_row(&mut self, row: &[Value]) -> Result<(), Fault> {
        // pandas numbers the columns in a row of its own, and by default the rows too.
        let numbers = row.strip_prefix(&[None]).unwrap_or(row);
        if row.len() > 2 && numbers.iter().copied().eq((0..numbers.len() as i128).map(Some)) {
            self.layout = Some(Layout::Grid { width: row.len(), has_row_numbers: numbers.len() < row.len() });
            return Ok(());
        }
        self.is_ambiguous = matches!(row, [Some(_), Some(_)]);
        self.layout = Some(if self.is_ambiguous {
            Layout::Coordinates { y_is_first: false }
        } else {
            Layout::Grid { width: row.len(), has_row_numbers: false }
        });
        self.add_row(row)
    }

    fn add_cells(&mut self, row: impl Iterator<Item = Value>) -> Result<(), Fault> {
        for (x, value) in (0..).zip(row) {
            match value {
                None | Some(0) => {}
                Some(1) => self.cells.add(Point { x, y: self.y }, 1)?,
                Some(_) => {
                    return Err(Fault::Malformed(
                        "a grid has 0 for dead and 1 for alive, and a list two coordinates to a row",
                    ));
                }
            }
        }
        self.y += 1;
        Ok(())
    }

    fn finish(self) -> Result<Cells, Fault> {
        if self.depth > 0 || self.layout.is_none() {
            return Err(Fault::CutShort);
        }
        if self.is_ambiguous {
            return Err(Fault::Malformed(
                "two columns of 0 and 1 may be coordinates or a grid; head them x,y or add a column of 0",
            ));
        }
        let pattern = self.cells.finish()?;
        Ok(Cells::from(if matches!(self.layout, Some(Layout::Coordinates { .. })) {
            pattern
        } else {
            pattern.centred()
        }))
    }
}

/// The layout of coordinates that have this line as their heading.
fn layout_headed_by(line: &str) -> Option<Layout> {
    let heading: Vec<_> = words(line).take(3).map(str::to_lowercase).collect();
    let [first, second] = &heading[..] else { return None };
    match (first.as_str(), second.as_str()) {
        ("x", "y") | ("col" | "column", "row") => Some(Layout::Coordinates { y_is_first: false }),
        ("y", "x") | ("row", "col" | "column") => Some(Layout::Coordinates { y_is_first: true }),
        _ => None,
    }
}

/// Takes off what numpy prints round an array's brackets.
fn without_array_call(line: &str) -> &str {
    let line = line.trim_start_matches("np.").trim_start_matches("array(");
    line.split_once("dtype=").map_or(line, |(before, _)| before)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_between = |c: char| c.is_whitespace() || ",;\"".contains(c) || OPENING.contains(&c) || CLOSING.contains(&c);
    text.split(is_between).filter(|word| !word.is_empty())
}

fn value(field: &str) -> Result<Value, Fault> {
    /// Past this, an `f64` no longer tells whole numbers apart.
    const MOST_EXACT: f64 = (1_u64 << 53) as f64;
    match field.trim().trim_matches('"') {
        "" => Ok(None),
        text if let Ok(whole) = text.parse::<i64>() => Ok(Some(whole.into())),
        text if text.eq_ignore_ascii_case("true") => Ok(Some(1)),
        text if text.eq_ignore_ascii_case("false") => Ok(Some(0)),
        text => match text.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && number.abs() <= MOST_EXACT => Ok(Some(number as i128)),
            _ => Err(Fault::Field(text.into())),
        },
    }
}
