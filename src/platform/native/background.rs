//! A job on a thread of its own.

use std::thread::{self, JoinHandle};

/// A running job. Dropping it waits for the job, because a driver can crash if the process ends while it compiles.
pub(crate) struct Background<T>(Option<JoinHandle<T>>);

impl<T: Send + 'static> Background<T> {
    pub fn start(job: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(thread::spawn(job)))
    }

    pub fn is_finished(&self) -> bool {
        self.0.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn wait(mut self) -> T {
        let thread = self.0.take().expect("only this and `drop` take the thread");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        // Nobody wants the result, and a panic has been printed already.
        drop(self.0.take().map(JoinHandle::join));
    }
}
