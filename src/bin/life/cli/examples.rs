//! The examples at the end of `--help`.

#[cfg(any(feature = "app", test))]
pub const WINDOW: &str = "Examples:
  life                                  # a running soup
  life gosper-gun --size 200x120        # a built-in pattern on a small torus
  life big.mc --library ~/patterns      # a file, with a folder of them on the menu
  life run acorn --until-settled        # no window; each command has its own --help";

pub const RUN: &str = "Examples:
  life run acorn --gens 5206
  life run gosper-gun --gens 2^60 -o gun.mc
  life run --soup 0.375 --seed 1 --size 4096 --gens 1e3 --every 100 --csv
  life run big.pbm --until 1e9 -o big.pbm --checkpoint 1h
  life run r-pentomino --until-settled --plot population.svg
  life run pulsar --gens 2 --every 1 --fps 3 -o pulsar.gif";

pub const IDENTIFY: &str = "Examples:
  life identify weekender
  life identify xp2_7e --json
  life identify found.rle --gens 1e5";

pub const CENSUS: &str = "Examples:
  life census --size 256 --soups 1000 --seed 0 -o first.json
  life census --size 256 --soups 1000 --seed 1000 -o second.json
  life census --merge first.json second.json";

pub const SWEEP: &str = "Examples:
  life sweep --densities 0.05..0.95:0.05 --plot life.svg
  life sweep --rules Life,HighLife,Seeds --densities 0.2,0.5 --soups 20
  life sweep --rules B3/S23..B3678/S2378 --densities 0.4 --csv";

pub const CHECK: &str = "Examples:
  life check
  life check --size 65536 --json > report.json";

pub const BENCH: &str = "Examples:
  life bench --engine gpu --only dense --size 65536
  life bench --only tasks,window --json";

pub const COMPLETIONS: &str = "Examples:
  life completions bash > ~/.local/share/bash-completion/completions/life
  life completions fish > ~/.config/fish/completions/life.fish";

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn every_example_is_understood() {
        for line in [WINDOW, RUN, IDENTIFY, CENSUS, SWEEP, CHECK, BENCH, COMPLETIONS]
            .into_iter()
            .flat_map(|text| text.lines().skip(1))
        {
            let words = line.split_whitespace().take_while(|word| !["#", ">"].contains(word));
            assert!(crate::cli::Cli::try_parse_from(words).is_ok(), "{line}");
        }
    }
}
