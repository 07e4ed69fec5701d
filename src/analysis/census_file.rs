//! A census as JSON.

use std::{
    cmp::Reverse,
    error::Error,
    io::{self, BufReader, Read, Write},
    ops::RangeInclusive,
};

use serde::{Deserialize, Serialize};

use super::{Census, CensusSettings, Sighting, Tally, name_of};
use crate::model::{Density, Torus};

/// The version of the format. Raise it when the fields change, or anything that would count a seed differently.
const FORMAT: u32 = 1;

/// Why a census could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CensusFileError {
    /// It is not text, or not JSON with a census's fields.
    #[error("this is no census in JSON")]
    Syntax(#[source] io::Error),
    /// It is from a later release.
    #[error("it is in census format {0}, and this release reads format {FORMAT}")]
    Format(u32),
    /// There is nothing in it.
    #[error("it is empty; was its census cut off?")]
    Empty,
    /// Its rule, a size or its density is invalid.
    #[error("{0}")]
    Setting(Box<dyn Error + Send + Sync>),
    /// An object's apgcode is invalid.
    #[error("{0:?} is no apgcode")]
    Apgcode(String),
    /// Its figures contradict each other.
    #[error("{0}")]
    Inconsistent(&'static str),
}

/// The fields of a census file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CensusRecord {
    census_format: u32,
    /// In B/S notation.
    pub rule: String,
    /// The size of the torus.
    pub universe: String,
    /// The size of each soup.
    pub soup_size: String,
    /// The share of a soup's cells that are alive.
    pub density: f64,
    /// A soup that is not ash after so many generations is unsettled.
    pub gens: u128,
    /// The seeds that were run, as the first and the last of each range.
    pub seeds: Vec<[u64; 2]>,
    /// The first and the last seed that an unfinished census was to have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wanted_seeds: Option<[u64; 2]>,
    /// How many soups were run.
    pub soups: u128,
    /// How many of them did not become ash.
    pub unsettled: u64,
    /// The seeds of the first unsettled soups.
    pub unsettled_seeds: Vec<u64>,
    /// The live cells of the soups that became ash.
    pub population: u128,
    /// `population`, as a share of all the cells of those soups' tori.
    pub final_density: f64,
    /// How many objects they left.
    pub total: u128,
    /// The kinds of object, commonest first.
    pub objects: Vec<ObjectRecord>,
}

/// One kind of object in a census file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ObjectRecord {
    /// Its canonical code.
    pub apgcode: String,
    /// Its common name, if it has one.
    pub name: Option<String>,
    /// How many there were.
    pub count: u64,
    /// `count`, as a share of all objects.
    pub share: f64,
    /// The first few sightings.
    pub sightings: Vec<Sighting>,
}

/// A census that has been read from a file.
#[derive(Clone, Debug)]
pub struct SavedCensus {
    /// How it was taken.
    pub settings: CensusSettings,
    /// What it counted.
    pub census: Census,
    /// The seeds that it was to have, if it is unfinished.
    pub wanted_seeds: Option<RangeInclusive<u64>>,
}

fn total_of(census: &Census) -> u128 {
    census.objects.values().map(|tally| u128::from(tally.count)).sum()
}

impl CensusRecord {
    /// The record of a finished census.
    pub fn of(settings: CensusSettings, census: &Census) -> Self {
        let total = total_of(census);
        let object = |(code, tally): (&String, &Tally)| ObjectRecord {
            apgcode: code.clone(),
            name: name_of(code, settings.rule).map(Into::into),
            count: tally.count,
            share: tally.count as f64 / total as f64,
            sightings: tally.sightings.clone(),
        };
        let mut objects: Vec<_> = census.objects.iter().map(object).collect();
        objects.sort_by_key(|object| Reverse(object.count));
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

    /// The record of a census that is to have the `wanted` seeds in the end.
    pub fn unfinished(settings: CensusSettings, census: &Census, wanted: &RangeInclusive<u64>) -> Self {
        Self { wanted_seeds: Some([*wanted.start(), *wanted.end()]), ..Self::of(settings, census) }
    }

    /// Writes it as one line.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string(self)?)
    }

    fn settings(&self) -> Result<CensusSettings, Box<dyn Error + Send + Sync>> {
        Ok(CensusSettings {
            rule: self.rule.parse()?,
            torus: self.universe.parse()?,
            soup: self.soup_size.parse::<Torus>()?.rect(),
            density: Density::new(self.density)?,
            generations: self.gens,
        })
    }

    fn into_saved(self) -> Result<SavedCensus, CensusFileError> {
        let settings = self.settings().map_err(CensusFileError::Setting)?;
        if self.seeds.iter().any(|[first, last]| first > last) {
            return Err(CensusFileError::Inconsistent("a range of its seeds runs backwards"));
        }
        let mut census = Census {
            seeds: self.seeds.iter().map(|&[first, last]| first..=last).collect(),
            unlisted: self.unsettled.saturating_sub(self.unsettled_seeds.len() as u64),
            unsettled: self.unsettled_seeds,
            population: self.population,
            ..Census::default()
        };
        for ObjectRecord { apgcode, count, sightings, .. } in self.objects {
            if !apgcode.starts_with('x') || !apgcode.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
                return Err(CensusFileError::Apgcode(apgcode));
            }
            census.objects.insert(apgcode, Tally { count, sightings });
        }
        if (census.soups(), total_of(&census)) != (self.soups, self.total) {
            return Err(CensusFileError::Inconsistent("its totals are not those of its seeds and objects"));
        }
        Ok(SavedCensus { settings, census, wanted_seeds: self.wanted_seeds.map(|[first, last]| first..=last) })
    }
}

impl SavedCensus {
    /// Reads a file, in which there may be several, one after another.
    pub fn read_all(input: impl Read) -> Result<Vec<Self>, CensusFileError> {
        #[derive(Deserialize)]
        struct Version {
            census_format: u32,
        }
        let not_json = |error: serde_json::Error| CensusFileError::Syntax(error.into());
        let decoded = BufReader::new(encoding_rs_io::DecodeReaderBytes::new(input));
        let text = io::read_to_string(decoded).map_err(CensusFileError::Syntax)?;
        let text = text.trim_start_matches('\u{feff}');
        // A later format's other fields may not parse at all.
        for version in serde_json::Deserializer::from_str(text).into_iter() {
            let Version { census_format } = version.map_err(not_json)?;
            if census_format != FORMAT {
                return Err(CensusFileError::Format(census_format));
            }
        }
        let records = serde_json::Deserializer::from_str(text).into_iter::<CensusRecord>();
        let censuses = records.map(|record| record.map_err(not_json)?.into_saved()).collect::<Result<Vec<_>, _>>()?;
        if censuses.is_empty() { Err(CensusFileError::Empty) } else { Ok(censuses) }
    }
}
