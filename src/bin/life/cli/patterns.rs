//! `life patterns`

use std::io::{self, Write};

use anyhow::Result;
use toruslife::catalog;

/// The key that loads a pattern in the window.
#[cfg(feature = "app")]
fn key_for(name: &'static str) -> String {
    crate::app::keys::key_for(crate::app::Command::Load(name)).unwrap_or_default()
}

#[cfg(not(feature = "app"))]
fn key_for(_: &str) -> String {
    String::new()
}

pub fn main() -> Result<()> {
    let mut out = io::stdout().lock();
    let mut row = |key: &str, name: &str, kind: &str, description: &str| {
        writeln!(out, "{key:<9}{name:<17}{kind:<13}{description}")
    };
    row("KEY", "NAME", "KIND", "DESCRIPTION")?;
    for entry in catalog::ENTRIES {
        row(&key_for(entry.name), entry.name, &entry.kind.to_string(), entry.description)?;
    }
    row("0", "--soup DENSITY", "soup", "Random cells all over the torus")?;
    Ok(())
}
