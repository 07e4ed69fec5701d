//! What a file says of a run, besides its cells.

use super::Fault;
use crate::model::{Point, Rule, Torus, Universe};

/// The rule, torus and generation of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// Life, where the file names none.
    pub rule: Rule,
    /// The torus that the file names, if any.
    pub torus: Option<Torus>,
    /// The generation at which it was saved.
    pub generation: u128,
}

impl Default for Header {
    fn default() -> Self {
        Self { rule: Rule::LIFE, torus: None, generation: 0 }
    }
}

/// How a file's cell states are to be taken.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum States {
    #[default]
    Two,
    /// LifeHistory's: odd states are alive.
    History,
}

impl Header {
    /// The torus that it names, or else the plane.
    pub fn universe(&self) -> Universe {
        self.torus.map_or(Universe::Plane, Universe::Torus)
    }

    /// Whether an RLE or macrocell file lists the dead cells instead of the live ones. Golly saves
    /// B0 rules so whenever empty space would be alive.
    pub(super) fn golly_lists_dead_cells(&self) -> bool {
        self.rule.fills_empty_space() && (self.rule.next(true, 8) || self.generation % 2 == 1)
    }

    /// The rule as Golly writes it, with the torus as a suffix.
    pub(super) fn rule_text(&self) -> String {
        let grid = self.torus.map(|torus| format!(":T{},{}", torus.width(), torus.height()));
        format!("{}{}", self.rule, grid.unwrap_or_default())
    }

    pub(super) fn read_rule(&mut self, text: &str) -> Result<States, Fault> {
        let (rule, grid) = text.split_once(':').map_or((text, None), |(rule, grid)| (rule, Some(grid)));
        let history = rule.trim().eq_ignore_ascii_case("LifeHistory");
        self.rule = if history { Rule::LIFE } else { rule.trim().parse()? };
        self.torus = grid.map_or(Ok(None), torus)?;
        Ok(if history { States::History } else { States::Two })
    }

    pub(super) fn read_generation(&mut self, text: &str) -> Result<(), Fault> {
        self.generation =
            text.trim().replace(',', "").parse().map_err(|_| Fault::Field(format!("generation {text}")))?;
        Ok(())
    }
}

/// Reads `T100,80` or `T100`. A side of 0 is Golly's way to ask for an unbounded one.
fn torus(grid: &str) -> Result<Option<Torus>, Fault> {
    let unsupported = || Fault::Topology(format!(":{grid}"));
    let plain = grid.replace(char::is_whitespace, "").to_uppercase();
    let (kind, sides) = plain.split_at_checked(1).unwrap_or(("P", &plain));
    let (width, height) = sides.split_once(',').filter(|(_, height)| !height.is_empty()).unwrap_or((sides, sides));
    let length = |side: &str| {
        let side = side.trim_end_matches(',');
        let unshifted = side.strip_suffix("+0").or(side.strip_suffix("-0")).unwrap_or(side);
        if side.is_empty() { Ok(0) } else { unshifted.parse::<u64>().map_err(|_| unsupported()) }
    };
    match (kind, length(width)?, length(height)?) {
        ("T" | "P", 0, 0) => Ok(None),
        ("T", width @ 1.., height @ 1..) => Ok(Some(Torus::new(width, height)?)),
        _ => Err(unsupported()),
    }
}

/// Reads `x y` or `x,y`, if that is what the text holds.
pub(super) fn point(text: &str) -> Option<Result<Point, Fault>> {
    let (x, y) = text.trim().split_once([' ', '\t', ','])?;
    Some(checked_point(x.trim().parse().ok()?, y.trim().parse().ok()?))
}

pub(super) fn checked_point(x: i128, y: i128) -> Result<Point, Fault> {
    if x.unsigned_abs().max(y.unsigned_abs()) > Universe::REACH as u128 {
        return Err(Fault::TooFar);
    }
    Ok(Point { x: x as i64, y: y as i64 })
}

/// Splits `a = 1, b = 2,3 c=4` into keys in lower case, and their values.
pub(super) fn fields(text: &str) -> Vec<(String, String)> {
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
