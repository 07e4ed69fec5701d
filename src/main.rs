//! `life`: the window and the command line, two thin fronts over [`toruslife::simulation`].

mod app;
mod cli;

fn main() -> std::process::ExitCode {
    quieten_mesa();
    // wgpu logs errors for drivers that it merely tried, so nothing is logged unless asked for.
    env_logger::init_from_env(env_logger::Env::default().default_filter_or("off"));
    cli::main()
}

/// Mesa looks for a Wayland display as Vulkan starts, and on a machine where nobody is logged in
/// prints two lines of "error" about this variable. A folder that cannot exist keeps it quiet.
#[expect(unsafe_code, reason = "there is no safe way to set a variable that a C library reads")]
fn quieten_mesa() {
    const VARIABLE: &str = "XDG_RUNTIME_DIR";
    if cfg!(target_os = "linux") && std::env::var_os(VARIABLE).is_none() {
        // SAFETY: this is the first thing that `main` does, so there is no other thread to read it.
        unsafe { std::env::set_var(VARIABLE, "/dev/null") };
    }
}
