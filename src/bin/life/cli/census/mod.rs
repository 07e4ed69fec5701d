//! `life census`

mod file;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, anyhow, ensure};
use toruslife::{
    analysis::{Census, CensusSettings},
    format::Output,
    model::{Density, Rule, Torus},
};

use self::file::{Place, Record};
use super::{
    batch::{self, BatchArgs},
    destination::cannot_write,
    interrupts,
    progress::Progress,
    rows::Style,
};
use crate::{count, picture_files::has_extension, text::grouped};

/// The table says where to find an object that is under this share, or was seen this few times.
const RARE_SHARE: f64 = 0.001;
const RARE_COUNT: u64 = 3;
const SEEDS_LISTED: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// The torus that each soup runs on, as N or WxH
    #[arg(long, value_name = "WxH", default_value = "256", allow_negative_numbers = true)]
    size: Torus,
    /// How many soups to run
    #[arg(long, value_name = "K", value_parser = count::parse_positive, default_value = "100", allow_negative_numbers = true)]
    soups: u128,
    /// The share of a soup's cells that are alive
    #[arg(long, visible_alias = "soup", default_value_t = Density::DEFAULT, allow_negative_numbers = true)]
    density: Density,
    /// A rule such as B36/S23 or HighLife
    #[arg(long, default_value_t = Rule::LIFE)]
    rule: Rule,
    /// A soup that is not ash after so many generations is counted as unsettled
    #[arg(long, value_name = "N", value_parser = count::parse, default_value = "1e5", allow_negative_numbers = true)]
    gens: u128,
    #[command(flatten)]
    batch: BatchArgs,
    /// Add up these result files instead of running soups; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["size", "soups", "density", "rule", "gens", "seed", "soup_size", "engine", "threads"])]
    merge: Vec<PathBuf>,
    /// Also save the results, as JSON that --merge reads
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

#[derive(serde::Serialize)]
struct Row<'a> {
    apgcode: &'a str,
    name: Option<&'a str>,
    count: u64,
    share: Option<f64>,
    seed: Option<u64>,
    generation: Option<u128>,
    x: Option<i64>,
    y: Option<i64>,
}

pub fn main(args: &Args) -> Result<ExitCode> {
    let check = |path: &Path| {
        ensure!(has_extension(path, "json"), "{}: end the name with .json", cannot_write(path));
        Output::check(path).with_context(|| cannot_write(path))
    };
    let output = args.output.as_deref().map(check).transpose()?;
    let (settings, census) = if args.merge.is_empty() { take(args)? } else { merge(&args.merge)? };
    let record = Record::of(settings, &census);

    let saved = output.zip(args.output.as_deref()).map(|(output, path)| {
        output
            .save(|out| anyhow::Ok(writeln!(out, "{}", serde_json::to_string(&record)?)?))
            .with_context(|| cannot_write(path))
    });
    let printed = if args.style.csv {
        args.style.print(rows(&record), Vec::new)
    } else {
        args.style.print([&record], || table(&record))
    };
    saved.transpose().and(printed)?;
    Ok(if args.merge.is_empty() { batch::exit_code(census.soups(), args.soups) } else { ExitCode::SUCCESS })
}

fn take(args: &Args) -> Result<(CensusSettings, Census)> {
    let Args { rule, size: torus, density, gens: generations, .. } = *args;
    let settings = CensusSettings { rule, torus, soup: args.batch.soup_on(torus)?, density, generations };
    let (seeds, progress) = (args.batch.seeds(args.soups)?, Progress::to(args.soups));
    interrupts::catch()?;
    let (census, _) = Census::take(settings, seeds, args.batch.soups(), |done| progress.reach(done as f64))?;
    Ok((settings, census))
}

fn merge(paths: &[PathBuf]) -> Result<(CensusSettings, Census)> {
    let (mut first, mut whole) = (None, Census::default());
    for path in paths {
        let add = |(settings, census): (CensusSettings, Census)| {
            let (known, known_from) = *first.get_or_insert((settings, path));
            ensure!(
                settings == known,
                "it has {}, and {} has {}",
                described(settings),
                known_from.display(),
                described(known)
            );
            whole.merge(census).map_err(|seed| anyhow!("seed {seed} has been counted already"))
        };
        file::read(path)
            .and_then(|censuses| censuses.into_iter().try_for_each(add))
            .with_context(|| format!("cannot merge {}", path.display()))?;
    }
    Ok((first.context("there is nothing to merge")?.0, whole))
}

fn described(CensusSettings { rule, torus, soup, density, generations }: CensusSettings) -> String {
    format!(
        "--rule {rule} --size {torus} --soup-size {}x{} --density {density} --gens {generations}",
        soup.width(),
        soup.height()
    )
}

/// An object to a row, and then the unsettled soups.
fn rows(record: &Record) -> impl Iterator<Item = Row<'_>> {
    let blank =
        Row { apgcode: "unsettled", name: None, count: 0, share: None, seed: None, generation: None, x: None, y: None };
    let unsettled = Row { count: record.unsettled as u64, seed: record.unsettled_seeds.first().copied(), ..blank };
    let objects = record.objects.iter().map(|object| {
        let place = object.sightings.first();
        Row {
            apgcode: &object.apgcode,
            name: object.name.as_deref(),
            count: object.count,
            share: Some(object.share),
            seed: place.map(|place| place.seed),
            generation: place.map(|place| place.generation),
            x: place.map(|place| place.x),
            y: place.map(|place| place.y),
        }
    });
    objects.chain([unsettled])
}

fn table(record: &Record) -> Vec<String> {
    let Record { rule, universe, soup_size, density, gens, unsettled, final_density, .. } = record;
    let listed = |items: Vec<String>| {
        let more = if items.is_empty() {
            "none"
        } else if items.len() > SEEDS_LISTED {
            " and more"
        } else {
            ""
        };
        format!("{}{more}", items[..items.len().min(SEEDS_LISTED)].join(", "))
    };
    let seeds = record
        .seeds
        .iter()
        .map(|[first, last]| if first == last { first.to_string() } else { format!("{first} to {last}") });
    let mut lines = vec![
        format!("{rule} on a {universe} torus, {soup_size} soups of density {density}"),
        format!("soups: {} (seeds {})", grouped(record.soups), listed(seeds.collect())),
        match unsettled {
            0 => "unsettled: 0".into(),
            _ => format!(
                "unsettled after {gens} generations: {unsettled} (seeds {})",
                listed(record.unsettled_seeds.iter().map(u64::to_string).collect())
            ),
        },
        format!(
            "objects: {}, of {} kinds, leaving {final_density:.4} of the cells alive",
            grouped(record.total),
            record.objects.len()
        ),
        String::new(),
    ];
    let width = grouped(record.total).len().max(5);
    lines.push(format!("{:>width$}\t    share\tname\tapgcode\tfirst seen", "count"));
    lines.extend(record.objects.iter().map(|object| {
        let is_rare = object.share < RARE_SHARE || object.count <= RARE_COUNT;
        let place =
            |Place { seed, generation, x, y }: &Place| format!("seed {seed}, generation {generation}, at ({x}, {y})");
        let place = object.sightings.first().filter(|_| is_rare).map(place).unwrap_or_default();
        let (count, name) = (grouped(object.count.into()), object.name.as_deref().unwrap_or_default());
        format!("{count:>width$}\t{:8.4}%\t{name}\t{}\t{place}", 100.0 * object.share, object.apgcode)
    }));
    lines
}
