//! What objects are called.

use super::orbit::Orbit;
use crate::{
    catalog::{self, Kind},
    engine::SmallStepper,
    format::apgcode,
    model::Rule,
};

/// Common still lifes of Life's ash that the catalogue leaves out, by the LifeWiki's names.
const ASH: [(&str, &str); 14] = [
    ("xs12_g8o653z11", "ship-tie"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs8_25ak8", "long barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs14_69bqic", "paperclip"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_35ac", "long ship"),
    ("xs9_31ego", "integral sign"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs14_g88b96z123", "big S"),
    ("xs16_g88m996z1221", "bipond"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs9_4aar", "hat"),
];

/// The name of the object with this apgcode under a rule, if it has one here.
pub fn name_of(code: &str, rule: Rule) -> Option<&'static str> {
    static BUILT_IN: std::sync::LazyLock<Vec<(String, Rule, &str)>> = std::sync::LazyLock::new(|| {
        let objects = catalog::ENTRIES
            .iter()
            .filter(|entry| matches!(entry.kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship));
        objects.filter_map(|entry| apgcode_and_rule(entry).map(|(code, rule)| (code, rule, entry.name))).collect()
    });
    // Life's objects keep their names under any rule in which they work.
    let built_in = BUILT_IN.iter().find(|(known, own_rule, _)| known == code && [rule, Rule::LIFE].contains(own_rule));
    built_in.map(|&(.., name)| name).or_else(|| ASH.iter().find(|(known, _)| *known == code).map(|&(_, name)| name))
}

fn apgcode_and_rule(entry: &catalog::Entry) -> Option<(String, Rule)> {
    let document = entry.document();
    let (rule, cells) = (document.header.rule, document.cells.to_tile(document.cells.measure().bounds?));
    let orbit = Orbit::of(&SmallStepper::new(rule), cells, 100)?;
    Some((apgcode::encode(&orbit.phases, orbit.moves()), rule))
}
