//! `life sweep`

mod ranges;

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use toruslife::{
    analysis::{self, SweepSummary, Verdict},
    model::{Density, Rule, Soup, Torus},
};

use self::ranges::ValueGroup;
use super::{
    batch::{self, BatchArgs},
    interrupts,
    plots::{Chart, ChartStyle, MOST_SERIES, Mark, PlotFile, Series},
    progress::Progress,
    result_file::Completion,
    rows::Style,
};
use crate::count;

const MOST_SOUPS: u128 = 10_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// Rules, with commas between; B3/S23..B38/S238 is every rule between those two
    #[arg(long, visible_alias = "rule", value_name = "LIST", value_delimiter = ',', value_parser = ranges::rules, default_value = "B3/S23")]
    rules: Vec<ValueGroup<Rule>>,
    /// Densities, with commas between; 0.1..0.9:0.05 is a range and its step
    #[arg(long, visible_alias = "density", alias = "soup", value_name = "LIST", value_delimiter = ',', value_parser = ranges::densities)]
    #[arg(default_value = "0.1..0.9", allow_negative_numbers = true)]
    densities: Vec<ValueGroup<Density>>,
    /// The torus that each soup runs on, as N or WxH
    #[arg(long, value_name = "WxH", default_value = "128", allow_negative_numbers = true)]
    size: Torus,
    /// How many soups to run for each rule and density
    #[arg(long, alias = "seeds", value_name = "K", value_parser = count::parse_positive, default_value = "10", allow_negative_numbers = true)]
    soups: u128,
    /// The most generations that a soup has to settle in
    #[arg(long, value_name = "N", value_parser = count::parse, default_value = "20000", allow_negative_numbers = true)]
    gens: u128,
    #[command(flatten)]
    batch: BatchArgs,
    /// Plot the results, to an .svg or a .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

pub fn main(args: &Args) -> Result<ExitCode> {
    let plot = args.plot.as_deref().map(PlotFile::check).transpose()?;
    let (rect, seeds) = (args.batch.soup_on(args.size)?, args.batch.seeds(args.soups)?);
    let (rules, densities) = (distinct(&args.rules, Rule::to_string), distinct(&args.densities, Density::to_string));
    let wanted = (rules.len() as u128 * densities.len() as u128).saturating_mul(args.soups);
    ensure!(
        wanted <= MOST_SOUPS,
        "that is {wanted} soups, and a sweep takes up to {MOST_SOUPS}; narrow it, or split it"
    );
    let settings = rules.iter().flat_map(|&rule| densities.iter().map(move |&density| (rule, density)));
    let runs: Vec<_> = settings
        .flat_map(|(rule, density)| seeds.clone().map(move |seed| (rule, Soup { density, seed, rect })))
        .collect();

    interrupts::catch()?;
    let progress = Progress::to(wanted);
    let endings = analysis::sweep(args.size, &runs, args.gens, args.batch.soups(), |done| progress.reach(done as f64))?;
    drop(progress);
    let rows = SweepSummary::of_all(args.size, &runs, &endings);

    let title = format!("{} soups each on a {} torus, from seed {}", args.soups, args.size, seeds.start());
    let done = endings.iter().flatten().count() as u128;
    let completion = if done == wanted { Completion::Finished } else { Completion::Unfinished };
    let by_rule = rules.len() <= MOST_SERIES && densities.len() > 1;
    let plotted =
        plot.filter(|_| done > 0).map(|mut plot| plot.save(&chart(&rows, title.clone(), by_rule), completion));
    let printed = args.style.print(&rows, || table(&rows, format!("{title}, for up to {} generations", args.gens)));
    plotted.transpose().and(printed)?;
    Ok(batch::exit_code(done, wanted))
}

/// The values of a list in order, without repeats.
fn distinct<T: Copy>(list: &[ValueGroup<T>], name: fn(&T) -> String) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    list.iter().flat_map(|group| &group.0).copied().filter(|value| seen.insert(name(value))).collect()
}

fn table(rows: &[SweepSummary], title: String) -> Vec<String> {
    let line = |row: &SweepSummary| {
        let SweepSummary {
            rule,
            density,
            verdict,
            final_density,
            final_density_sd,
            activity,
            activity_sd,
            soups,
            settled,
            ..
        } = row;
        let votes = [row.dies, row.fills, row.freezes, row.oscillates, row.chaotic].into_iter().max().unwrap_or(0);
        let time = row
            .settled_at
            .zip(row.settled_at_sd)
            .map_or("-".into(), |(mean, spread)| format!("{mean:.0} ± {spread:.0}"));
        format!(
            "{rule}\t{density}\t{verdict}\t{votes}/{soups}\t{final_density:.4} ± {final_density_sd:.4}\t{activity:.4} ± {activity_sd:.4}\t{settled}/{soups}\t{time}"
        )
    };
    let heading = "rule\tdensity\tverdict\tagree\tfinal density\tactivity\tsettled\tat".into();
    [title, String::new(), heading].into_iter().chain(rows.iter().map(line)).collect()
}

/// A line for each rule, or else a dot for each row in the colour of its verdict.
fn chart(rows: &[SweepSummary], title: String, by_rule: bool) -> Chart {
    let mark = |x, row: &SweepSummary| Mark { x, y: row.final_density, spread: row.final_density_sd };
    let of_rule = |rows: &[SweepSummary]| {
        let mut marks: Vec<_> = rows.iter().map(|row| mark(row.density, row)).collect();
        marks.sort_by(|a, b| a.x.total_cmp(&b.x));
        Series { name: rows[0].rule.clone(), marks }
    };
    let of_verdict = |verdict: Verdict| {
        let name = verdict.to_string();
        Series {
            marks: rows.iter().filter(|row| row.verdict == verdict).map(|row| mark(row.activity, row)).collect(),
            name,
        }
    };
    let (x_label, style, series) = if by_rule {
        ("density at the start", ChartStyle::LineAndDots, rows.chunk_by(|a, b| a.rule == b.rule).map(of_rule).collect())
    } else {
        ("activity", ChartStyle::Dots, Verdict::ALL.map(of_verdict).into())
    };
    Chart { title, x_label: x_label.into(), y_label: "final density", style, series }
}
