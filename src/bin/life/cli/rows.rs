//! Printing results as JSON, as CSV or for people.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

#[derive(clap::Args, Clone, Copy)]
#[group(multiple = false)]
pub struct Style {
    /// Print JSON, an object to a line
    #[arg(long)]
    pub json: bool,
    /// Print CSV, with a heading
    #[arg(long)]
    pub csv: bool,
}

impl Style {
    /// Rows as JSON or CSV, or `None` if neither was asked for. The text is put together in
    /// memory, so that printing it is one write and a failure is an I/O error.
    pub fn text<T: Serialize>(self, rows: impl IntoIterator<Item = T>, with_heading: bool) -> Result<Option<Vec<u8>>> {
        let mut text = Vec::new();
        if self.json {
            for row in rows {
                serde_json::to_writer(&mut text, &row)?;
                text.push(b'\n');
            }
        } else if self.csv {
            let mut writer = csv::WriterBuilder::new().has_headers(with_heading).from_writer(&mut text);
            rows.into_iter().try_for_each(|row| writer.serialize(row))?;
            writer.flush()?;
        }
        Ok((self.json || self.csv).then_some(text))
    }

    /// Prints rows, or else the lines of a table whose columns are separated by tabs.
    pub fn print<T: Serialize>(
        self,
        rows: impl IntoIterator<Item = T>,
        table: impl FnOnce() -> Vec<String>,
    ) -> Result<()> {
        if let Some(text) = self.text(rows, true)? {
            return Ok(io::stdout().write_all(&text)?);
        }
        let mut aligned = tabwriter::TabWriter::new(Vec::new());
        table().into_iter().try_for_each(|line| writeln!(aligned, "{line}"))?;
        let text = String::from_utf8(aligned.into_inner()?)?;
        Ok(io::stdout()
            .write_all(text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>().as_bytes())?)
    }
}
