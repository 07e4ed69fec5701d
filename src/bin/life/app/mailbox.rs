//! Requests from other threads.

use std::sync::{Arc, mpsc};

use super::Request;
use crate::background;

/// Carries requests from other threads and from callbacks, and wakes the window for them.
#[derive(Clone)]
pub struct Mailbox {
    sender: mpsc::Sender<Request>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Mailbox {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> (Self, mpsc::Receiver<Request>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, wake: Arc::new(wake) }, receiver)
    }

    pub fn send(&self, request: Request) {
        // Nobody listens once the window has closed.
        let _ = self.sender.send(request);
        self.wake();
    }

    pub fn wake(&self) {
        (self.wake)();
    }

    /// Does a job in the background, and sends the request that it returns, or else its error as a message.
    pub fn work(&self, job: impl FnOnce() -> anyhow::Result<Request> + Send + 'static) {
        let mailbox = self.clone();
        background::start(move || {
            mailbox.send(job().unwrap_or_else(|error| Request::Tell(Err(format!("{error:#}")))));
        });
    }
}
