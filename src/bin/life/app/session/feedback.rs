//! What a session has to tell the window.

use toruslife::model::Cut;

use crate::text::printable;

/// What only the window can do.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Copy(String),
    Paste,
    FullScreen,
    Quit,
}

/// A message in the window.
pub struct Notice {
    pub text: String,
    pub is_fault: bool,
}

#[derive(Default)]
pub struct Feedback {
    pub notice: Option<Notice>,
    pub effects: Vec<Effect>,
    /// Set when the panel must be drawn again, whatever the cells do.
    pub changed: bool,
}

impl Feedback {
    /// Shows a result or a fault.
    pub fn tell(&mut self, message: Result<String, String>) {
        let is_fault = message.is_err();
        let (Ok(text) | Err(text)) = message;
        (self.notice, self.changed) = (Some(Notice { text: printable(&text), is_fault }), true);
    }

    pub fn tell_of_fault(&mut self, outcome: anyhow::Result<()>) {
        if let Err(fault) = outcome {
            self.tell(Err(format!("{fault:#}")));
        }
    }

    pub fn tell_of_cut(&mut self, cut: Cut) {
        if let Some(warning) = cut.warning() {
            self.tell(Ok(format!("Note that {warning}")));
        }
    }
}
