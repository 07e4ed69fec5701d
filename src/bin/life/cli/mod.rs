//! The command line.

mod batch;
mod bench;
mod census;
mod check;
mod checkpoint_times;
mod examples;
mod identify;
pub mod interrupts;
mod messages;
mod patterns;
mod pictures;
mod plots;
mod progress;
mod report;
mod result_file;
mod rows;
mod run;
mod sweep;
mod window;

use std::{
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser};

use self::messages::print_message;
use crate::causes::explained;

/// Conway's Game of Life on very large tori and on the plane. With no command, opens the window.
#[derive(Parser)]
#[command(name = "life", version, args_conflicts_with_subcommands = true, after_help = window::help())]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Args,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Run without a window, and print the result
    #[command(after_help = examples::RUN)]
    Run(Box<run::Args>),
    /// Say whether a pattern is a still life, an oscillator or a spaceship
    #[command(after_help = examples::IDENTIFY)]
    Identify(identify::Args),
    /// Run many soups until they are ash, and count the objects that they leave
    #[command(after_help = examples::CENSUS)]
    Census(census::Args),
    /// Run soups over a range of rules and densities, and say how each ends
    #[command(after_help = examples::SWEEP)]
    Sweep(sweep::Args),
    /// List the built-in patterns
    Patterns,
    /// Test this machine's engines against the reference, and tune its GPU kernel
    #[command(after_help = examples::CHECK)]
    Check(check::Args),
    /// Time the engines on this machine
    #[command(after_help = examples::BENCH)]
    Bench(bench::Args),
    /// Print a script that completes this program's options in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            print_message(&misplaced_words().unwrap_or_else(|| usage_error(&error)));
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    let outcome = match cli.command {
        None => window::main(&cli.window),
        Some(Command::Run(args)) => run::main(&args),
        Some(Command::Identify(args)) => identify::main(&args),
        Some(Command::Census(args)) => census::main(&args),
        Some(Command::Sweep(args)) => sweep::main(&args),
        Some(Command::Check(args)) => check::main(&args),
        Some(Command::Completions { shell }) => completions(shell),
        Some(Command::Patterns) => patterns::main().map(|()| ExitCode::SUCCESS),
        Some(Command::Bench(args)) => bench::main(&args).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        let closed_pipe = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
        if error.chain().filter_map(|cause| cause.downcast_ref()).any(closed_pipe) {
            return ExitCode::SUCCESS;
        }
        print_message(&explained(&error));
        ExitCode::FAILURE
    })
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    // In memory first, because the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "life", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// Advice for a line that would do for `life run`. clap takes it for one that opens the window.
fn misplaced_words() -> Option<String> {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    if Cli::command().find_subcommand(words.first()?).is_some() {
        return None;
    }
    let is_run = |word: &&OsString| strsim::damerau_levenshtein(&word.to_string_lossy(), "run") <= 1;
    let others = words.iter().filter(|word| !is_run(word)).map(|word| word.to_string_lossy());
    let line: Vec<_> = ["life".into(), "run".into()].into_iter().chain(others).collect();
    Cli::try_parse_from(line.iter().map(|word| &**word)).ok()?;
    Some(format!("did you mean `{}`?", line.join(" ")))
}

/// clap's message and tips, on one line and without the usage.
fn usage_error(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let kept = paragraphs.filter(|paragraph| !paragraph.starts_with("Usage:") && !paragraph.starts_with("For more"));
    let parts: Vec<_> = kept.map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    format!("{} (see --help)", parts.join("; "))
}
