//! What goes to standard error, apart from our own messages.

use std::io::Write;

use crate::text::printable;

/// Sets up logging. This must be the first thing that `main` does.
pub fn start() {
    quieten_mesa();
    start_log();
}

/// Unless a log is asked for, only our own warnings show, and they look like any message.
/// wgpu logs errors for drivers that it merely tried.
fn start_log() {
    if std::env::var_os(env_logger::DEFAULT_FILTER_ENV).is_some() {
        return env_logger::init();
    }
    env_logger::Builder::new()
        .filter_module("toruslife", log::LevelFilter::Warn)
        .filter_module("life", log::LevelFilter::Warn)
        .format(|out, record| writeln!(out, "life: {}", printable(&record.args().to_string())))
        .init();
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
