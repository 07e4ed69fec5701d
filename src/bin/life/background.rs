//! Work that should not hold up the window.

/// Does a job on a thread of its own. In a browser, threads would need special headers from the
/// server, so the page waits for the job.
pub fn start(job: impl FnOnce() + Send + 'static) {
    if cfg!(target_family = "wasm") {
        job();
    } else {
        std::thread::spawn(job);
    }
}
