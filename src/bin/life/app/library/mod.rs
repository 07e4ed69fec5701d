//! The patterns on the menu: the built-in ones, and those that the user has.

mod folders;
mod lexicon;

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
pub use folders::scan;
use toruslife::{
    catalog::{self, Kind},
    format::{self, Document},
};

use crate::setup;

#[derive(Debug, PartialEq)]
pub enum Source {
    BuiltIn(&'static catalog::Entry),
    /// Read only when it is wanted.
    File(PathBuf),
    /// The cells, in the Plaintext format.
    Diagram(String),
}

pub struct Item {
    pub title: String,
    /// Empty for a file, whose description is read with its preview.
    pub description: String,
    pub source: Source,
    /// All that a search looks in, in lower case.
    words: String,
}

impl Item {
    fn new(category: &str, title: String, description: String, source: Source) -> Arc<Self> {
        let name = if let Source::BuiltIn(entry) = source { entry.name } else { "" };
        let words = format!("{title} {name} {category} {description}").to_lowercase();
        Arc::new(Self { title, description, source, words })
    }

    pub fn document(&self) -> Result<Document> {
        Ok(match &self.source {
            Source::BuiltIn(entry) => entry.document(),
            Source::File(path) => setup::read_file(path)?.1,
            Source::Diagram(text) => format::read(text.as_bytes())?,
        })
    }

    /// Ranks the item for a search in lower case: 0 is its exact title, more is worse, and `None` is no match.
    pub fn distance_from(&self, search: &str) -> Option<u8> {
        search.split_whitespace().all(|word| self.words.contains(word)).then(|| {
            let title = &self.words[..self.title.to_lowercase().len()];
            u8::from(title != search) + u8::from(!title.contains(search))
        })
    }
}

pub struct Category {
    pub title: String,
    pub items: Vec<Arc<Item>>,
}

pub struct Library {
    pub categories: Vec<Category>,
    /// How many of the categories, from the first, are built in.
    pub built_in: usize,
}

impl Library {
    pub fn built_in() -> Self {
        use Kind::{Gun, Methuselah, Oscillator, Puffer, Replicator, Spacefiller, Spaceship, StillLife};
        let category = |kind: Kind| {
            let title = format!("{kind}s");
            let item = |entry: &'static catalog::Entry| {
                Item::new(&title, entry.title.into(), entry.description.into(), Source::BuiltIn(entry))
            };
            Category { items: catalog::ENTRIES.iter().filter(|entry| entry.kind == kind).map(item).collect(), title }
        };
        let categories =
            [Spaceship, Oscillator, Gun, Methuselah, Puffer, StillLife, Spacefiller, Replicator].map(category);
        Self { built_in: categories.len(), categories: categories.into() }
    }

    pub fn add(&mut self, categories: Vec<Category>) {
        self.categories.extend(categories);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_pattern_is_in_a_category() {
        assert_eq!(
            Library::built_in().categories.iter().map(|category| category.items.len()).sum::<usize>(),
            catalog::ENTRIES.len()
        );
    }
}
