//! A census as a table, and as rows of CSV.

use toruslife::analysis::{CensusRecord, Sighting};

use crate::text::grouped;

/// The table says where to find an object that is under this share, or was seen this few times.
const RARE_SHARE: f64 = 0.001;
const RARE_COUNT: u64 = 3;
const SEEDS_LISTED: usize = 8;

#[derive(serde::Serialize)]
pub struct Row<'a> {
    apgcode: &'a str,
    name: Option<&'a str>,
    count: u64,
    share: Option<f64>,
    seed: Option<u64>,
    generation: Option<u128>,
    x: Option<i64>,
    y: Option<i64>,
}

/// An object to a row, and then the unsettled soups.
pub fn rows(record: &CensusRecord) -> impl Iterator<Item = Row<'_>> {
    let blank =
        Row { apgcode: "unsettled", name: None, count: 0, share: None, seed: None, generation: None, x: None, y: None };
    let unsettled = Row { count: record.unsettled, seed: record.unsettled_seeds.first().copied(), ..blank };
    let objects = record.objects.iter().map(|object| {
        let sighting = object.sightings.first();
        Row {
            apgcode: &object.apgcode,
            name: object.name.as_deref(),
            count: object.count,
            share: Some(object.share),
            seed: sighting.map(|sighting| sighting.seed),
            generation: sighting.map(|sighting| sighting.generation),
            x: sighting.map(|sighting| sighting.x),
            y: sighting.map(|sighting| sighting.y),
        }
    });
    objects.chain([unsettled])
}

pub fn table(record: &CensusRecord) -> Vec<String> {
    let CensusRecord { rule, universe, soup_size, density, gens, unsettled, final_density, .. } = record;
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
        let sighting = |Sighting { seed, generation, x, y }: &Sighting| {
            format!("seed {seed}, generation {generation}, at ({x}, {y})")
        };
        let sighting = object.sightings.first().filter(|_| is_rare).map(sighting).unwrap_or_default();
        let (count, name) = (grouped(object.count.into()), object.name.as_deref().unwrap_or_default());
        format!("{count:>width$}\t{:8.4}%\t{name}\t{}\t{sighting}", 100.0 * object.share, object.apgcode)
    }));
    lines
}
