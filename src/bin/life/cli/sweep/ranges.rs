//! Ranges of rules and of densities, as people write them.

use toruslife::model::{Density, Rule};

/// One item of a list, which may stand for many values.
#[derive(Clone)]
pub struct ValueGroup<T>(pub Vec<T>);

/// Reads a rule, or `LEAST..MOST` for all that lie between two.
pub fn rules(text: &str) -> Result<ValueGroup<Rule>, String> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let [least, most] = [least, most].map(|rule| rule.parse::<Rule>().map_err(|error| error.to_string()));
    let (least, most) = (least?, most?);
    let rules: Vec<_> = least.up_to(most).collect();
    if rules.is_empty() {
        Err(format!("{most} must have all the births and survivals of {least}"))
    } else {
        Ok(ValueGroup(rules))
    }
}

/// Reads a density, or `FIRST..LAST:STEP`, where the step is 0.1 unless it is given.
pub fn densities(text: &str) -> Result<ValueGroup<Density>, &'static str> {
    const SYNTAX: &str = "write densities from 0 to 1, as in 0.375, or 0.1..0.9:0.05 for steps of 0.05";
    const MOST: f64 = 1e5;
    let numbers = text
        .replace("..", ":")
        .split(':')
        .map(|number| number.trim().parse::<Density>().map_err(|_| SYNTAX))
        .collect::<Result<Vec<_>, _>>()?;
    let (first, last, step) = match numbers[..] {
        [only] => return Ok(ValueGroup(vec![only])),
        [first, last] => (first.share(), last.share(), 0.1),
        [first, last, step] => (first.share(), last.share(), step.share()),
        _ => return Err(SYNTAX),
    };
    let steps = Some((last - first) / step + 1e-9).filter(|steps| (0.0..MOST).contains(steps)).ok_or(SYNTAX)?;
    // Rounded, so that each is the number that someone would type for it.
    let nth = |index: u32| Density::new(((first + f64::from(index) * step) * 1e12).round() / 1e12).map_err(|_| SYNTAX);
    (0..=steps as u32).map(nth).collect::<Result<_, _>>().map(ValueGroup)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled<T: ToString, E>(values: Result<ValueGroup<T>, E>) -> Option<String> {
        Some(values.ok()?.0.iter().map(T::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn ranges_take_in_both_ends() {
        assert_eq!(spelled(densities("0.1..0.4")).unwrap(), "0.1 0.2 0.3 0.4");
        assert_eq!(spelled(densities("0:1:0.35")).unwrap(), "0 0.35 0.7");
        assert_eq!(spelled(rules("Life..B36/S238")).unwrap(), "B3/S23 B3/S238 B36/S23 B36/S238");
        for text in ["0.5..0.1", "0..1:0", "0..2", "1:1:1:1", ""] {
            assert_eq!(spelled(densities(text)), None, "{text}");
        }
        assert_eq!(spelled(rules("B36/S23..B3/S23")), None);
    }
}
