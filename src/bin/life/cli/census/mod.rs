//! `life census`

mod report;

use std::{
    fs::File,
    io,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Instant,
};

use anyhow::{Context, Result, anyhow, ensure};
use toruslife::{
    analysis::{Census, CensusRecord, CensusSettings, SavedCensus},
    model::{Density, Rule, Torus},
};

use super::{
    batch::{self, BatchArgs},
    checkpoint_times::{CheckpointArgs, CheckpointTimes},
    interrupts,
    messages::print_message,
    progress::Progress,
    result_file::{Completion, ResultFile},
    rows::Style,
};
use crate::{
    count,
    paths::{cannot_write, has_extension},
};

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
    /// Also save the results, as JSON that --merge reads; soups that the file has already are skipped
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    checkpoints: CheckpointArgs,
    #[command(flatten)]
    style: Style,
}

pub fn main(args: &Args) -> Result<ExitCode> {
    let check = |path: &Path| {
        ensure!(has_extension(path, "json"), "{}: end the name with .json", cannot_write(path));
        ResultFile::check(path)
    };
    let output = args.output.as_deref().map(check).transpose()?;
    if args.merge.is_empty() {
        return take(args, output);
    }
    let (settings, census) = merge(&args.merge)?;
    interrupts::catch()?;
    save_and_print(&CensusRecord::of(settings, &census), output, args.style).map(|()| ExitCode::SUCCESS)
}

fn read(path: &Path) -> Result<Vec<SavedCensus>> {
    Ok(if path == Path::new("-") {
        SavedCensus::read_all(io::stdin())?
    } else {
        SavedCensus::read_all(File::open(path)?)?
    })
}

fn save(record: &CensusRecord, file: &mut ResultFile) -> Result<()> {
    let completion = if record.wanted_seeds.is_some() { Completion::Unfinished } else { Completion::Finished };
    file.save(completion, |out| Ok(record.write(out)?))
}

fn save_and_print(record: &CensusRecord, output: Option<ResultFile>, style: Style) -> Result<()> {
    let saved = output.map_or(Ok(()), |mut output| save(record, &mut output));
    let printed = if style.csv {
        style.print(report::rows(record), Vec::new)
    } else {
        style.print([record], || report::table(record))
    };
    saved.and(printed)
}

fn take(args: &Args, mut output: Option<ResultFile>) -> Result<ExitCode> {
    let Args { rule, size: torus, density, gens: generations, soups: wanted, .. } = *args;
    let settings = CensusSettings { rule, torus, soup: args.batch.soup_on(torus)?, density, generations };
    let (mut census, mut seeds) = (Census::default(), args.batch.seeds(wanted)?);
    if let Some(output) = &mut output
        && let Some(earlier) = earlier_part(args, output.path(), settings, &seeds)
    {
        (census, seeds) = earlier;
        let path = output.path().to_owned();
        print_message(&format!(
            "carrying on from {}, which has {} of the {wanted} soups",
            path.display(),
            census.soups()
        ));
        output.note_start(&path);
    }

    interrupts::catch()?;
    let (done_before, mut times) = (census.soups(), CheckpointTimes::start(&args.checkpoints));
    let progress = Progress::to(wanted - done_before);
    let taken = census.extend(settings, seeds.clone(), args.batch.soups(), |census| {
        if let Some(output) = output.as_mut().filter(|_| times.is_due() && census.soups() > done_before) {
            let began = Instant::now();
            progress.suspend(|| times.record(began, save(&CensusRecord::unfinished(settings, census, &seeds), output)));
        }
        progress.reach((census.soups() - done_before) as f64)
    });
    drop(progress);

    let done = census.soups();
    let record = if done == wanted {
        CensusRecord::of(settings, &census)
    } else {
        CensusRecord::unfinished(settings, &census, &seeds)
    };
    let output = output.filter(|_| done > done_before || done == wanted);
    if let Err(error) = taken {
        output.map_or(Ok(()), |mut output| save(&record, &mut output))?;
        return Err(error.into());
    }
    save_and_print(&record, output, args.style)?;
    Ok(batch::exit_code(done, wanted))
}

/// What a file holds of this very census, and the seeds to go on with. Where the user has named
/// none, those are the ones that the file was to have.
fn earlier_part(
    args: &Args,
    path: &Path,
    settings: CensusSettings,
    seeds: &RangeInclusive<u64>,
) -> Option<(Census, RangeInclusive<u64>)> {
    let [SavedCensus { settings: its_settings, census, wanted_seeds }] = read(path).ok()?.try_into().ok()?;
    let is_as_long =
        |wanted: &RangeInclusive<u64>| wanted.end().checked_sub(*wanted.start()) == Some(seeds.end() - seeds.start());
    let seeds = if args.batch.names_a_seed() { seeds.clone() } else { wanted_seeds.filter(is_as_long)? };
    let is_part = census.seeds.iter().all(|done| seeds.contains(done.start()) && seeds.contains(done.end()));
    if its_settings != settings || !is_part {
        return None;
    }
    let mut checked = Census::default();
    checked.merge(census).ok()?;
    Some((checked, seeds))
}

fn merge(paths: &[PathBuf]) -> Result<(CensusSettings, Census)> {
    let (mut first, mut whole) = (None, Census::default());
    for path in paths {
        let add = |SavedCensus { settings, census, .. }| {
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
        read(path)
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
