//! What the `#` and `!` lines of a pattern say.

use super::{
    About, Fault, Header, ReadError,
    about::{BANG_TAGS, HASH_TAGS},
    header::{States, fields, point},
};
use crate::model::{Point, Rule};

#[derive(Default)]
pub(super) struct Comments {
    pub about: About,
    pub corner: Option<Point>,
    /// Whether there is a `#CXRLE` line, which only a program writes.
    pub is_extended: bool,
    pub header: Header,
    states: States,
    /// The first rule that could not be read. It is no fault if a header line names another.
    bad_rule: Option<ReadError>,
}

impl Comments {
    /// Takes in a line that starts with `#` or `!`.
    pub fn read(&mut self, line: &str, number: u64) -> Result<(), ReadError> {
        let (tag, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if tag.eq_ignore_ascii_case("#CXRLE") {
            return self.read_extension(rest).map_err(|fault| fault.at(number));
        }
        if let Some(corner) = point(rest).filter(|_| ["#P", "#p", "#R", "#r"].contains(&tag)) {
            self.corner = Some(corner.map_err(|fault| fault.at(number))?);
        } else if let Some(rule) = rule_claimed_by(line) {
            match self.header.read_rule(without_annotation(rule)) {
                Ok(states) => self.states = states,
                Err(fault) => _ = self.bad_rule.get_or_insert(fault.at(number)),
            }
        } else {
            warn_of_a_remark_on_a_rule(line);
            self.about.read_line(line, if line.starts_with('!') { &BANG_TAGS } else { &HASH_TAGS });
        }
        Ok(())
    }

    /// Takes the rule of a header line, which outranks that of a comment.
    pub fn set_rule(&mut self, text: &str) -> Result<(), Fault> {
        (self.states, self.bad_rule) = (self.header.read_rule(text)?, None);
        Ok(())
    }

    /// How cells are to be taken, once all comments are in. It fails if the rule is not known.
    pub fn states(&mut self) -> Result<States, ReadError> {
        self.bad_rule.take().map_or(Ok(self.states), Err)
    }

    /// The header and the comments, for a format that has only two states.
    pub fn finish(mut self) -> Result<(Header, About), ReadError> {
        self.states()?;
        Ok((self.header, self.about))
    }

    fn read_extension(&mut self, text: &str) -> Result<(), Fault> {
        self.is_extended = true;
        for (key, value) in fields(text) {
            match key.as_str() {
                "pos" => self.corner = Some(point(&value).ok_or_else(|| Fault::Field(format!("{key}={value}")))??),
                "gen" => self.header.read_generation(&value)?,
                _ => {}
            }
        }
        Ok(())
    }
}

/// The rule that a comment gives as its pattern's. Prose may start with the same letters, as in
/// `!Rule of thumb` and `#R edrawn from memory`.
pub(super) fn rule_claimed_by(line: &str) -> Option<&str> {
    let labels: &[&str] =
        if line.starts_with('#') { &["rulestring", "rules", "rule", "r"] } else { &["rulestring", "rules", "rule"] };
    labels.iter().find_map(|label| {
        let (start, rest) = line[1..].split_at_checked(label.len())?;
        let text = rest.trim_start_matches([' ', '\t', ':', '=']);
        let words: Vec<_> = text.split_whitespace().take(3).collect();
        let first_word = words.first().filter(|_| start.eq_ignore_ascii_case(label))?;

        let is_notation = first_word.contains('/') && first_word.contains(|c: char| c.is_ascii_digit());
        let stands_apart = text.len() < rest.len();
        let has_a_colon = rest.trim_start().starts_with([':', '=']);
        let is_like_a_name = words.len() == 1 || words.len() == 2 && !text.starts_with(char::is_lowercase);
        let is_named = if *label == "rules" { text.parse::<Rule>().is_ok() } else { has_a_colon || is_like_a_name };
        (is_notation || stands_apart && (is_named || text.parse::<Rule>().is_ok())).then_some(text)
    })
}

/// The rule alone, out of `B36/S23 (HighLife)` or `HighLife - B36/S23`. An annotation that could change
/// its meaning stays, so that the rule is refused.
fn without_annotation(text: &str) -> &str {
    const OTHER_FAMILIES: [&str; 5] = ["hex", "neumann", "triang", "generations", "state"];
    let split = [" (", "(", " - ", ", ", "; "].into_iter().find_map(|between| text.split_once(between));
    let Some((first, second)) = split else { return text };
    let (first, second) = (first.trim(), second.trim_end_matches([')', '.']).trim());
    let is_harmless = |annotation: &str| {
        let annotation = annotation.to_lowercase();
        !annotation.contains(|c: char| c.is_ascii_digit())
            && !OTHER_FAMILIES.iter().any(|word| annotation.contains(word))
    };
    match (first.parse::<Rule>(), second.parse::<Rule>()) {
        (Ok(one), Ok(other)) if one == other => first,
        (Ok(_), Err(_)) if is_harmless(second) => first,
        (Err(_), Ok(_)) if is_harmless(first) && second.contains('/') => second,
        _ => text,
    }
}

/// `! Rule: …` is how plaintext is written with a comment that only mentions a rule.
fn warn_of_a_remark_on_a_rule(line: &str) {
    if let Some(remark) = line.strip_prefix("! ")
        && rule_claimed_by(&format!("!{remark}")).is_some_and(|rule| without_annotation(rule).parse() != Ok(Rule::LIFE))
    {
        log::warn!("{line:?} is only a comment; to make it the pattern's rule, take out the space after the !");
    }
}
