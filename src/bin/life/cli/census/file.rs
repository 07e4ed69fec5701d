//! A census as JSON, which is what `--json` prints, `-o` saves and `--merge` reads.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    ops::RangeInclusive,
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use toruslife::{
    analysis::{self, Census, CensusSettings, Sighting, Tally},
    model::{Density, Torus},
};

use crate::cli::result_file::{ResultFile, Stage};

/// Changes with the fields, and with anything that would count a seed differently.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Record {
    census_format: u32,
    pub rule: String,
    pub universe: String,
    pub soup_size: String,
    pub density: f64,
    pub gens: u128,
    /// Each the first and the last of a range.
    pub seeds: Vec<[u64; 2]>,
    /// The first and the last that an unfinished census was to have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wanted_seeds: Option<[u64; 2]>,
    pub soups: u128,
    pub unsettled: u64,
    pub unsettled_seeds: Vec<u64>,
    pub population: u128,
    /// Of the soups that became ash.
    pub final_density: f64,
    pub total: u128,
    /// Commonest first.
    pub objects: Vec<Object>,
}

#[derive(Serialize, Deserialize)]
pub struct Object {
    pub apgcode: String,
    pub name: Option<String>,
    pub count: u64,
    pub share: f64,
    pub sightings: Vec<Place>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Place {
    pub seed: u64,
    pub generation: u128,
    pub x: i64,
    pub y: i64,
}

/// What a record holds.
pub struct Saved {
    pub settings: CensusSettings,
    pub census: Census,
    pub wanted_seeds: Option<RangeInclusive<u64>>,
}

impl Record {
    /// For a census that is to have these seeds in the end.
    pub fn unfinished(settings: CensusSettings, census: &Census, wanted: &RangeInclusive<u64>) -> Self {
        Self { wanted_seeds: Some([*wanted.start(), *wanted.end()]), ..Self::of(settings, census) }
    }

    pub fn save(&self, file: &mut ResultFile) -> Result<()> {
        let stage = if self.wanted_seeds.is_some() { Stage::Unfinished } else { Stage::Finished };
        file.save(stage, |out| Ok(writeln!(out, "{}", serde_json::to_string(self)?)?))
    }

    pub fn of(settings: CensusSettings, census: &Census) -> Self {
        let total: u128 = census.objects.values().map(|tally| u128::from(tally.count)).sum();
        let object = |(code, tally): (&String, &Tally)| Object {
            apgcode: code.clone(),
            name: analysis::name_of(code, settings.rule).map(Into::into),
            count: tally.count,
            share: tally.count as f64 / total as f64,
            sightings: tally
                .sightings
                .iter()
                .map(|&Sighting { seed, generation, x, y }| Place { seed, generation, x, y })
                .collect(),
        };
        let mut objects: Vec<_> = census.objects.iter().map(object).collect();
        objects.sort_by_key(|object| std::cmp::Reverse(object.count));
        let settled = census.soups().saturating_sub(census.unsettled_soups().into());
        Self {
            census_format: FORMAT,
            rule: settings.rule.to_string(),
            universe: settings.torus.to_string(),
            soup_size: format!("{}x{}", settings.soup.width(), settings.soup.height()),
            density: settings.density.share(),
            gens: settings.generations,
            seeds: census.seeds.iter().map(|seeds| [*seeds.start(), *seeds.end()]).collect(),
            wanted_seeds: None,
            soups: census.soups(),
            unsettled: census.unsettled_soups(),
            unsettled_seeds: census.unsettled.clone(),
            population: census.population,
            final_density: census.population as f64 / (settled.max(1) as f64 * settings.torus.area() as f64),
            total,
            objects,
        }
    }

    fn into_saved(self) -> Result<Saved> {
        let settings = CensusSettings {
            rule: self.rule.parse()?,
            torus: self.universe.parse()?,
            soup: self.soup_size.parse::<Torus>()?.rect(),
            density: Density::new(self.density)?,
            generations: self.gens,
        };
        ensure!(self.seeds.iter().all(|[first, last]| first <= last), "a range of its seeds runs backwards");
        let seeds = self.seeds.iter().map(|&[first, last]| first..=last).collect();
        let unlisted = self.unsettled.saturating_sub(self.unsettled_seeds.len() as u64);
        let mut census = Census {
            seeds,
            unsettled: self.unsettled_seeds,
            unlisted,
            population: self.population,
            ..Census::default()
        };
        for Object { apgcode, count, sightings, .. } in self.objects {
            let is_code =
                apgcode.starts_with('x') && apgcode.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            ensure!(is_code, "{apgcode:?} is no apgcode");
            let sightings =
                sightings.iter().map(|&Place { seed, generation, x, y }| Sighting { seed, generation, x, y }).collect();
            census.objects.insert(apgcode, Tally { count, sightings });
        }
        let total: u128 = census.objects.values().map(|tally| u128::from(tally.count)).sum();
        ensure!(
            (census.soups(), total) == (self.soups, self.total),
            "its totals are not those of its seeds and objects"
        );
        Ok(Saved { settings, census, wanted_seeds: self.wanted_seeds.map(|[first, last]| first..=last) })
    }
}

/// The censuses in a file, or in standard input. There may be several, one after another.
pub fn read(path: &Path) -> Result<Vec<Saved>> {
    #[derive(Deserialize)]
    struct Version {
        census_format: u32,
    }
    const ADVICE: &str = "this is no census as `life census --json` or -o writes it";
    let bytes: Box<dyn Read> = if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let text = io::read_to_string(BufReader::new(encoding_rs_io::DecodeReaderBytes::new(bytes))).context(ADVICE)?;
    let text = text.trim_start_matches('\u{feff}');
    for version in serde_json::Deserializer::from_str(text).into_iter() {
        let Version { census_format } = version.context(ADVICE)?;
        ensure!(
            census_format == FORMAT,
            "it is in census format {census_format}, and this release reads format {FORMAT}"
        );
    }
    let records = serde_json::Deserializer::from_str(text).into_iter::<Record>();
    match records.map(|record| record.context(ADVICE)?.into_saved()).collect::<Result<Vec<_>>>()? {
        none if none.is_empty() => bail!("it is empty; was its census cut off?"),
        censuses => Ok(censuses),
    }
}
