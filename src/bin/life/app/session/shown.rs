//! The parts of the window that come and go.

/// A question that must be answered before anything else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Open,
    Save,
    SavePicture,
    Unsaved,
}

pub struct Shown {
    pub sidebar: bool,
    pub graph: bool,
    pub minimap: bool,
    pub help: bool,
    /// The card of first things to try, which stays until the user does something.
    pub welcome: bool,
    pub dialog: Option<Dialog>,
    /// Set until the field for the generation has taken the keyboard.
    pub asking_generation: bool,
}

impl Default for Shown {
    fn default() -> Self {
        Self {
            sidebar: true,
            graph: false,
            minimap: true,
            help: false,
            welcome: true,
            dialog: None,
            asking_generation: false,
        }
    }
}
