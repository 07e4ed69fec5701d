//! The session in a line.

use toruslife::model::Cells;

use super::{Session, errands::Purpose};
use crate::app::{playback::Motion, status::Reading};
use crate::platform;

impl Session {
    /// What the user calls the start.
    pub fn name(&self) -> String {
        let beginning = self.history.present().beginning();
        crate::setup::title(&beginning.start, &beginning.name)
    }

    /// The latest count, if it is of this run.
    pub fn reading(&self) -> Option<&Reading> {
        self.status.latest().filter(|reading| reading.place.leads_to(self.history.present()))
    }

    /// The cells as they were last seen after the latest edit, if they were few.
    #[allow(dead_code, reason = "only a browser has an address")]
    pub fn sketch(&self) -> Option<&Cells> {
        self.sketch.as_ref().filter(|_| self.has_current_sketch())?.1.as_ref()
    }

    fn has_current_sketch(&self) -> bool {
        let present = self.history.present();
        self.sketch
            .as_ref()
            .is_some_and(|(moment, _)| moment.progress().1 == present.progress().1 && moment.leads_to(present))
    }

    pub(super) fn keep_sketch(&mut self) {
        let is_at_rest = self.motion() == Some(Motion::Paused) && self.ink.is_none() && !self.is_catching_up();
        let is_small = self
            .reading()
            .is_some_and(|reading| (0..platform::CELLS_IN_AN_ADDRESS).contains(&reading.measurement.population));
        if is_at_rest && is_small && !self.has_current_sketch() && self.history.present().is_edited() {
            self.send_for(self.history.present().universe().rect(), Purpose::Sketch);
        }
    }

    /// The window's title, unless that must wait: "paused" promises that the numbers are final.
    pub fn title(&self) -> Option<String> {
        let (present, speed) = (self.history.present(), self.playback.speed());
        let state = match (self.motion()?, self.status.rate()) {
            _ if !self.history.has_arrived() => format!("running (to {})", present.generation()),
            _ if self.is_catching_up() => return None,
            (Motion::Paused, _) => format!("paused ({speed})"),
            (_, Some(rate)) if rate < 0.8 * speed.rate() => format!("running ({speed}, reaching {rate:.0} gen/s)"),
            _ => format!("running ({speed})"),
        };
        let reading = self.reading()?;
        let notice = self.notice.as_ref().map(|notice| format!(" | {}", notice.text)).unwrap_or_default();
        Some(format!(
            "life | generation {} | population {} | {state} | {} | {} {} {}{notice}",
            reading.place.generation(),
            reading.measurement.population,
            self.name(),
            present.rule(),
            present.universe(),
            self.history.engine_kind(),
        ))
    }
}
