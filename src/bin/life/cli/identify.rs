//! `life identify`

use std::process::ExitCode;

use anyhow::{Result, ensure};
use toruslife::analysis::{self, Identity};

use super::{progress::Progress, rows::Style};
use crate::{
    count, identity,
    setup::{FrontEnd, SetupArgs},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// How many generations to look for a repeat in
    #[arg(long, value_name = "N", value_parser = count::parse, default_value_t = identity::GENERATIONS, allow_negative_numbers = true)]
    gens: u128,
    #[command(flatten)]
    style: Style,
}

#[derive(Default, serde::Serialize)]
struct Row<'a> {
    kind: &'static str,
    period: Option<u128>,
    dx: Option<i64>,
    dy: Option<i64>,
    speed: Option<String>,
    min_population: Option<u128>,
    max_population: Option<u128>,
    apgcode: Option<&'a str>,
    name: Option<&'static str>,
    settled_at: Option<u128>,
    rule: String,
    universe: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
}

pub fn main(args: &Args) -> Result<ExitCode> {
    ensure!(args.setup.has_start(), "nothing to identify; name a pattern or a file");
    let mut simulation = args.setup.resolve(FrontEnd::Headless)?.setup.simulation(Some(args.gens))?;
    let (rule, first, seed) = (simulation.rule(), simulation.generation(), simulation.start().seed());
    let progress = Progress::within(args.gens);
    let identity = analysis::identify(&mut simulation, args.gens, |generations| progress.reach(generations))?;
    drop(progress);

    let row = Row {
        kind: identity.kind(),
        rule: rule.to_string(),
        universe: simulation.universe().to_string(),
        seed,
        ..Row::default()
    };
    let row = match &identity {
        Identity::Unknown(_) => row,
        &Identity::Dies(generation) => Row { settled_at: Some(generation), ..row },
        Identity::Periodic(periodic) => Row {
            period: Some(periodic.period),
            dx: Some(periodic.displacement.x),
            dy: Some(periodic.displacement.y),
            speed: periodic.speed(),
            min_population: Some(*periodic.population.start()),
            max_population: Some(*periodic.population.end()),
            apgcode: periodic.apgcode.as_deref(),
            name: periodic.apgcode.as_ref().and_then(|code| analysis::name_of(code, rule)),
            settled_at: Some(periodic.from),
            ..row
        },
    };
    let context = [("rule", rule.to_string()), ("universe", row.universe.clone())]
        .into_iter()
        .chain(seed.map(|seed| ("seed", seed.to_string())));
    let facts = identity::facts(&identity, rule, first).into_iter().chain(context);
    args.style.print([row], || facts.map(|(label, fact)| format!("{label}\t{fact}")).collect())?;
    Ok(ExitCode::SUCCESS)
}
