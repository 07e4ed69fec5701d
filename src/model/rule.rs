//! Rules that count a cell's eight neighbours, and their spellings.

use std::{fmt, str::FromStr};

/// Which numbers of live neighbours bring a dead cell to life, and which keep a live one alive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    births: u16,
    survivals: u16,
}

/// Why text is not a [`Rule`].
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum RuleError {
    /// A rule of a kind that is not implemented.
    #[error("{text:?} is {family}, which is not supported; only B/S rules such as B36/S23 are")]
    OtherFamily {
        /// The rule as it was written.
        text: String,
        /// The kind of rule that it is.
        family: &'static str,
    },
    /// A rule as a file gives it, with a suffix for its grid.
    #[error("{0:?} names a grid after its colon; write the rule alone, and give the size separately")]
    WithGrid(String),
    /// Not a rule that we know.
    #[error("unknown rule {0:?}; write births and survivals from 0 to 8, as in B36/S23, or a name such as HighLife")]
    Unknown(String),
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self::from_masks(1 << 3, 1 << 2 | 1 << 3);

    /// The rules that go by a name, each with its B/S spelling.
    pub const NAMED: &[(&str, &str)] = &[
        ("Life", "B3/S23"),
        ("Conway's Life", "B3/S23"),
        ("2x2", "B36/S125"),
        ("34 Life", "B34/S34"),
        ("Amoeba", "B357/S1358"),
        ("Anneal", "B4678/S35678"),
        ("AntiLife", "B0123478/S01234678"),
        ("Assimilation", "B345/S4567"),
        ("Coagulations", "B378/S235678"),
        ("Coral", "B3/S45678"),
        ("Day & Night", "B3678/S34678"),
        ("Diamoeba", "B35678/S5678"),
        ("DryLife", "B37/S23"),
        ("Gnarl", "B1/S1"),
        ("HighLife", "B36/S23"),
        ("Life without Death", "B3/S012345678"),
        ("Long Life", "B345/S5"),
        ("Maze", "B3/S12345"),
        ("Mazectric", "B3/S1234"),
        ("Morley", "B368/S245"),
        ("Move", "B368/S245"),
        ("Pedestrian Life", "B38/S23"),
        ("Replicator", "B1357/S1357"),
        ("Seeds", "B2/S"),
        ("Serviettes", "B234/S"),
        ("Stains", "B3678/S235678"),
        ("Walled Cities", "B45678/S2345"),
    ];

    /// The rule in which bit n of each mask stands for n neighbours. Bits past 8 are ignored.
    pub const fn from_masks(births: u16, survivals: u16) -> Self {
        Self { births: births & 0x1ff, survivals: survivals & 0x1ff }
    }

    /// Whether a cell is alive in the next generation.
    pub fn next(self, alive: bool, neighbours: u32) -> bool {
        let counts = if alive { self.survivals } else { self.births };
        neighbours <= 8 && counts >> neighbours & 1 == 1
    }

    /// The rule with the other outcome for a live or dead cell that has so many neighbours.
    #[must_use]
    pub fn toggled(self, alive: bool, neighbours: u32) -> Self {
        let bit = 1_u16.unbounded_shl(neighbours);
        let (births, survivals) = if alive { (0, bit) } else { (bit, 0) };
        Self::from_masks(self.births ^ births, self.survivals ^ survivals)
    }

    /// Every rule that has all the births and survivals of this one, and none that `most` lacks.
    /// There is none unless `most` has all of this one's.
    pub fn up_to(self, most: Self) -> impl Iterator<Item = Self> {
        let between = |least: u16, most: u16| (0..512).filter(move |mask| mask & least == least && mask & !most == 0);
        between(self.births, most.births).flat_map(move |births| {
            between(self.survivals, most.survivals).map(move |survivals| Self { births, survivals })
        })
    }

    /// Whether empty space comes to life: a B0 rule.
    pub fn fills_empty_space(self) -> bool {
        self.next(false, 0)
    }

    fn from_notation(text: &str) -> Option<Self> {
        let counts = |digits: &str| digits.chars().try_fold(0, |mask, digit| Some(mask | 1 << digit.to_digit(9)?));
        let (first, second) = match text.find(['/', '_']).filter(|_| text.contains(['/', 'b', 's'])) {
            Some(between) => (&text[..between], &text[between + 1..]),
            // A half with no counts may be left out, as in `B234`.
            None if text.starts_with(['b', 's']) && text.len() > 1 => {
                text.split_at(text[1..].find(['b', 's']).map_or(text.len(), |place| place + 1))
            }
            None => return None,
        };
        // One letter is enough, as in `B3/23`. With none, survivals come first.
        let (births, survivals) =
            if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
        let births = counts(births.strip_prefix('b').unwrap_or(births))?;
        let survivals = counts(survivals.strip_prefix('s').unwrap_or(survivals))?;
        Some(Self::from_masks(births, survivals))
    }

    fn from_name(text: &str) -> Option<Self> {
        let key = |name: &str| name.to_lowercase().replace('&', "and").replace([' ', '-', '_', '\''], "");
        let (_, notation) = Self::NAMED.iter().find(|(name, _)| key(name) == key(text))?;
        Self::from_notation(&notation.to_lowercase())
    }
}

/// Recognises the notations of rules that we do not run, so that a refusal can name them.
fn other_family(text: &str) -> Option<&'static str> {
    let is_notation = |text: &str| Rule::from_notation(text).is_some();
    if text.strip_suffix('h').is_some_and(is_notation) {
        Some("a rule on the hexagonal neighbourhood")
    } else if text.strip_suffix('v').is_some_and(is_notation) {
        Some("a rule on the von Neumann neighbourhood")
    } else if text.matches('/').count() == 2 {
        Some("a Generations rule")
    } else if text.starts_with('r') && text.contains(",c") {
        Some("a Larger than Life rule")
    } else if text.contains(|c: char| c.is_ascii_digit())
        && is_notation(&text.replace(|c| "-aceijknqrtwyz".contains(c), ""))
    {
        Some("a non-totalistic rule")
    } else {
        None
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    /// Reads `B3/S23`, `b3s23`, `S23/B3`, `23/3` or a name.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        let plain = text.to_lowercase().replace(char::is_whitespace, "");
        Self::from_notation(&plain).or_else(|| Self::from_name(&plain)).ok_or_else(|| match other_family(&plain) {
            Some(family) => RuleError::OtherFamily { text: text.into(), family },
            None if plain.contains(':') => RuleError::WithGrid(text.into()),
            None => RuleError::Unknown(text.into()),
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive| (0..=8).filter(|&n| self.next(alive, n)).map(|n| n.to_string()).collect::<String>();
        write!(f, "B{}/S{}", digits(false), digits(true))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str) -> String {
        text.parse::<Rule>().map_or_else(|error| error.to_string(), |rule| rule.to_string())
    }

    #[test]
    fn every_spelling_is_read() {
        for text in [
            "B3/S23",
            "b3s23",
            "S23/B3",
            "s32b3",
            "23/3",
            "Life",
            " B3 / S23 ",
            "B3_S23",
            "B3/23",
            "3/S23",
            "S23/3",
            "23/B3",
        ] {
            assert_eq!(text.parse(), Ok(Rule::LIFE), "{text}");
        }
        for text in ["B2/S", "B2", "/2", "seeds"] {
            assert_eq!(spelled(text), "B2/S");
        }
        assert_eq!(spelled("day-and-night"), "B3678/S34678");
        for (name, notation) in Rule::NAMED {
            assert_eq!(spelled(name), *notation);
        }
    }

    #[test]
    fn other_families_are_refused_by_name() {
        for (text, family) in [
            ("B2-a/S12", "non-totalistic"),
            ("345/2/4", "Generations"),
            ("B2/S34H", "hexagonal"),
            ("B13/S012V", "von Neumann"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("B3/S23:T20,20", "names a grid"),
            ("WireWorld", "unknown"),
            ("B9/S23", "unknown"),
            ("Banks-I", "unknown"),
            ("", "unknown"),
        ] {
            assert!(spelled(text).contains(family), "{text}: {}", spelled(text));
        }
    }
}
