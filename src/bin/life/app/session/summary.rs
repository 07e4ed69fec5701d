//! The session in a line.

use super::Session;
use crate::app::{playback::Motion, status::Reading};

impl Session {
    /// What the user calls the start.
    pub fn name(&self) -> String {
        let beginning = self.history.present().beginning();
        crate::setup::title(&beginning.start, &beginning.name)
    }

    /// The latest count, if it is of this run.
    pub fn reading(&self) -> Option<&Reading> {
        self.status.latest().filter(|reading| reading.moment.leads_to(self.history.present()))
    }

    /// The window's title, unless that must wait: "paused" promises that the numbers are final.
    pub fn title(&self) -> Option<String> {
        let (present, speed) = (self.history.present(), self.playback.speed());
        let state = match (self.motion()?, self.status.rate()) {
            _ if !self.history.is_caught_up() => format!("running (to {})", present.generation()),
            _ if self.has_pending_work() => return None,
            (Motion::Paused, _) => format!("paused ({speed})"),
            (_, Some(rate)) if rate < 0.8 * speed.rate() => format!("running ({speed}, reaching {rate:.0} gen/s)"),
            _ => format!("running ({speed})"),
        };
        let reading = self.reading()?;
        let notice = self.feedback.notice.as_ref().map(|notice| format!(" | {}", notice.text)).unwrap_or_default();
        Some(format!(
            "life | generation {} | population {} | {state} | {} | {} {} {}{notice}",
            reading.moment.generation(),
            reading.measurement.population,
            self.name(),
            present.rule(),
            present.universe(),
            self.history.description().kind,
        ))
    }
}
