//! `life`: the window and the command line, two thin fronts over [`toruslife::simulation`].

mod app;
mod cli;

fn main() -> std::process::ExitCode {
    // wgpu logs errors for drivers that it merely tried, so nothing is logged unless asked for.
    env_logger::init_from_env(env_logger::Env::default().default_filter_or("off"));
    cli::main()
}
