//! `life patterns`

use std::io::{self, Write};

use anyhow::Result;
use toruslife::catalog;

use crate::app::{Command, keys};

pub fn main() -> Result<()> {
    let mut out = io::stdout().lock();
    let mut row = |key: &str, name: &str, kind: &str, description: &str| {
        writeln!(out, "{key:<9}{name:<17}{kind:<13}{description}")
    };
    row("KEY", "NAME", "KIND", "DESCRIPTION")?;
    for entry in catalog::ENTRIES {
        row(
            &keys::key_for(Command::Load(entry.name)).unwrap_or_default(),
            entry.name,
            &entry.kind.to_string(),
            entry.description,
        )?;
    }
    row("0", "--soup DENSITY", "soup", "Random cells all over the torus")?;
    Ok(())
}
