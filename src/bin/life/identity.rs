//! What a pattern is, in words.

use toruslife::{
    analysis::{self, Identity, Periodic},
    model::Rule,
};

use crate::text::grouped;

/// How far to look for a repeat, unless the user says.
pub const GENERATIONS: u128 = 10_000;

/// Each fact that there is, with its label.
pub fn facts(identity: &Identity, rule: Rule, first: u128) -> Vec<(&'static str, String)> {
    let kind = ("kind", Some(identity.kind().into()));
    let facts = match identity {
        &Identity::Unknown(generations) => {
            vec![kind, ("no repeat in", Some(format!("{} generations", grouped(generations))))]
        }
        Identity::Dies(generation) => vec![kind, ("at generation", Some(generation.to_string()))],
        Identity::Periodic(periodic @ Periodic { from, period, displacement, population, apgcode }) => {
            let (least, most, speed) = (population.start(), population.end(), periodic.speed());
            vec![
                kind,
                ("name", apgcode.as_ref().and_then(|code| analysis::name_of(code, rule)).map(Into::into)),
                ("from generation", (*from > first).then(|| from.to_string())),
                ("period", Some(period.to_string())),
                ("displacement", speed.as_ref().map(|_| format!("({}, {})", displacement.x, displacement.y))),
                ("speed", speed),
                ("population", Some(if least == most { least.to_string() } else { format!("{least} to {most}") })),
                ("apgcode", apgcode.clone()),
            ]
        }
    };
    facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect()
}
