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
    /// Whether an RLE or macrocell file lists the dead cells instead of the live ones. Golly saves
    /// B0 rules so whenever empty space would be alive.
    pub fn golly_lists_dead_cells(&self) -> bool {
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
        self.torus = grid.map(torus).transpose()?;
        Ok(if history { States::History } else { States::Two })
    }

    pub(super) fn read_generation(&mut self, text: &str) -> Result<(), Fault> {
        self.generation =
            text.trim().replace(',', "").parse().map_err(|_| Fault::Field(format!("generation {text}")))?;
        Ok(())
    }
}

/// What follows `rule:`, `Rule =` or the like at the start of a comment.
pub(super) fn after_the_word_rule(comment: &str) -> Option<&str> {
    let (word, rest) = comment.split_at_checked("rule".len())?;
    let rest = rest.trim_start_matches([' ', '\t', ':', '=']);
    // Prose may start with that word too.
    (word.eq_ignore_ascii_case("rule") && !rest.is_empty() && (!rest.contains(' ') || rest.parse::<Rule>().is_ok()))
        .then_some(rest)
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

/// Reads `x y` or `x,y`, if that is what the text holds.
pub(super) fn point(text: &str) -> Option<Result<Point, Fault>> {
    let (x, y) = text.trim().split_once([' ', '\t', ','])?;
    let near = |text: &str| {
        let value: i128 = text.trim().parse().ok()?;
        Some((value.unsigned_abs() <= Universe::REACH as u128).then_some(value as i64))
    };
    Some(near(x)?.zip(near(y)?).map(|(x, y)| Point { x, y }).ok_or(Fault::TooFar))
}
