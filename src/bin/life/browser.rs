//! Opening the window in a page, as its address asks.

use std::{path::Path, process::ExitCode};

use anyhow::{Result, anyhow};
use clap::Parser;
use toruslife::{Document, catalog};

use crate::{
    app::{self, Opening},
    causes::explained,
    platform::{parameter, report_failure, show_failure},
    setup::{self, FrontEnd, SetupArgs},
};

pub fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| show_failure(&panic.to_string())));
    let opening = opening(parameter).or_else(|fault| {
        let fault = Some(format!("the address cannot be followed: {}", explained(&fault)).replace("--", ""));
        opening(|_| None).map(|opening| Opening { fault, ..opening })
    });
    opening.and_then(app::run).inspect_err(report_failure).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// What an address asks for. Its parameters mean what the command line's options do.
fn opening(parameter: fn(&str) -> Option<String>) -> Result<Opening> {
    #[derive(Parser)]
    #[command(no_binary_name = true)]
    struct Address {
        #[command(flatten)]
        setup: SetupArgs,
    }
    let option = |name: &str| {
        parameter(name).map(|value| {
            if (name, &*value) == ("size", "plane") { "--plane".into() } else { format!("--{name}={value}") }
        })
    };
    let options = ["rule", "size", "soup", "seed", "soup-size", "engine"].into_iter().filter_map(option);
    let Address { setup } = Address::try_parse_from(options).map_err(|error| {
        anyhow!(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned())
    })?;

    let read = |text: String| match catalog::find(&text) {
        Some(entry) => Ok((entry.name.into(), entry.document())),
        None if text.trim_matches('!').is_empty() => Ok(("untitled".into(), Document::default())),
        None if text.contains(['!', '$']) => setup::read_named(Path::new("pattern"), text.as_bytes()),
        None => toruslife::load(&text).map(|document| (text, document)).map_err(Into::into),
    };
    let pattern = parameter("pattern").map(read).transpose()?;
    let running = parameter("run").is_some_and(|value| value != "0") || pattern.is_none() && !setup.has_start();
    Ok(Opening { setup: setup.resolve_around(pattern, FrontEnd::Window)?, running, libraries: Vec::new(), fault: None })
}
