//! What a path says, and what to say of one.

use std::path::Path;

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
