//! Finding a built-in pattern by its name.

use super::{ENTRIES, Entry};

fn keys(entry: &Entry) -> [String; 2] {
    [key(entry.name), key(entry.title)]
}

fn key(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_', '\''], "")
}

/// The pattern of this name. Letter case, spaces and hyphens do not matter.
pub fn find(name: &str) -> Option<&'static Entry> {
    let wanted = key(name);
    ENTRIES.iter().find(|entry| keys(entry).contains(&wanted))
}

/// The pattern whose name is most like this one.
pub fn nearest(name: &str) -> &'static Entry {
    let wanted = key(name);
    let likeness = |entry: &Entry| {
        let [name, title] =
            keys(entry).map(|key| strsim::jaro_winkler(&key, &wanted) + if key.contains(&wanted) { 1.0 } else { 0.0 });
        name.max(title)
    };
    ENTRIES.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(&ENTRIES[0])
}
