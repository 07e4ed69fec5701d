//! Finding pattern files, without reading them.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use toruslife::format::FileKind;
use walkdir::WalkDir;

use super::{Category, Item, Source, lexicon};
use crate::text::printable;

const LEXICON: &str = "Life Lexicon";
/// The parts of Golly's collection that are for two-state rules like Life.
const GOLLYS_FOLDERS: [&str; 4] = ["Patterns/Life", "Patterns/HashLife", "Patterns/Life-Like", "Help/Lexicon"];

/// The categories in these folders or files, and then those of an installed Golly.
pub fn scan(libraries: &[PathBuf]) -> Vec<Category> {
    let mut categories: Vec<_> = libraries.iter().flat_map(|root| categories_in(root, "")).collect();
    let named: Vec<_> = libraries.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let gollys = golly().into_iter().flat_map(|home| GOLLYS_FOLDERS.map(|folder| home.join(folder)));
    for folder in gollys.filter(|folder| !named.iter().any(|named| folder.starts_with(named))) {
        categories.extend(categories_in(&folder, "Golly: "));
    }
    categories
}

/// Where a package has put Golly, or where its download is usually unpacked.
fn golly() -> Option<PathBuf> {
    let shared = env::var_os("XDG_DATA_DIRS").unwrap_or_else(|| "/usr/local/share:/usr/share".into());
    let parents = env::split_paths(&shared)
        .chain(["/Applications", "/opt"].map(PathBuf::from))
        .chain(env::var_os("ProgramFiles").map(PathBuf::from))
        .chain(env::home_dir());
    let is_golly = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().to_lowercase().starts_with("golly");
    let folders = parents.flat_map(fs::read_dir).flatten().flatten().filter(is_golly);
    folders.map(|entry| entry.path()).find(|home| home.join("Patterns").is_dir())
}

/// A category for each folder, and one for the Lexicon.
fn categories_in(root: &Path, prefix: &str) -> Vec<Category> {
    let root = &root.canonicalize().unwrap_or_else(|_| root.into());
    let mut categories = BTreeMap::<String, Vec<Arc<Item>>>::new();
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let (path, name) = (entry.path(), printable(&entry.file_name().to_string_lossy()));
        if FileKind::is_readable(path) {
            let folder = path.parent().and_then(|folder| folder.strip_prefix(root.parent()?).ok());
            let title = format!("{prefix}{}", printable(&folder.unwrap_or(root).to_string_lossy()));
            let item = Item::new(&title, name, String::new(), Source::File(path.into()));
            categories.entry(title).or_default().push(item);
        } else if name.to_lowercase().starts_with("lex") || entry.depth() == 0 {
            let text = fs::read(path).unwrap_or_default();
            for lexicon::Entry { name, text, diagram } in lexicon::entries(&String::from_utf8_lossy(&text)) {
                categories.entry(LEXICON.into()).or_default().push(Item::new(
                    LEXICON,
                    name,
                    text,
                    Source::Diagram(diagram),
                ));
            }
        }
    }
    categories.into_iter().map(|(title, items)| Category { title, items }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_folder_is_a_category_of_its_pattern_files() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("mine");
        fs::create_dir_all(root.join("guns")).unwrap();
        for name in ["b.RLE", "a.cells", "notes.txt", "guns/p30.mc.gz"] {
            fs::write(root.join(name), "").unwrap();
        }
        fs::write(root.join("lexicon.txt"), ":block: A square.\n\t**\n\t**\n").unwrap();
        let listed = |category: &Category| {
            format!(
                "{}: {}",
                category.title,
                category.items.iter().map(|item| &*item.title).collect::<Vec<_>>().join(" ")
            )
        };
        let found: Vec<_> = categories_in(&root, "").iter().map(listed).collect();
        assert_eq!(
            found,
            [
                "Life Lexicon: block",
                "mine: a.cells b.RLE",
                &format!("{}: p30.mc.gz", Path::new("mine").join("guns").display())
            ]
        );
    }
}
