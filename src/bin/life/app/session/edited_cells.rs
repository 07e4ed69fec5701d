//! The cells soon after the latest edit, if they are few, for a browser's address.

use toruslife::model::Cells;

use crate::app::history::Moment;

pub struct EditedCells {
    pub moment: Moment,
    /// Absent if they would take too much memory.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a browser has an address"))]
    pub cells: Option<Cells>,
}

impl EditedCells {
    /// Whether nothing but generations lies between these cells and the present.
    pub fn are_current(&self, present: &Moment) -> bool {
        self.moment.changes() == present.changes() && self.moment.leads_to(present)
    }
}
