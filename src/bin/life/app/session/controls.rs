//! The panel's access to a session.

use std::ops::Deref;

use super::Session;
use crate::app::Request;

/// A session that can be read freely, but changed only by requests.
pub struct Controls<'a>(&'a mut Session);

impl<'a> Controls<'a> {
    pub fn of(session: &'a mut Session) -> Self {
        Self(session)
    }

    pub fn ask(&mut self, request: impl Into<Request>) {
        self.0.ask(request);
    }
}

impl Deref for Controls<'_> {
    type Target = Session;

    fn deref(&self) -> &Session {
        self.0
    }
}
