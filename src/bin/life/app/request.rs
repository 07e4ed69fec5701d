//! All that can be asked of a session. Keys, buttons, background jobs and tests use nothing else.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
};

use toruslife::{
    format::Document,
    model::{Point, Rect, Rule, Symmetry, Universe},
};

use super::{library::Shelf, speed::Speed};

/// What a key can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Loads the built-in pattern of this name.
    Load(&'static str),
    NewSoup,
    New,
    SwitchUniverse,

    StartOrPause,
    Step,
    StepBack,
    Reset,
    AskGeneration,
    Faster,
    Slower,
    Undo,
    Redo,
    Cancel,

    ZoomIn,
    ZoomOut,
    Look(Direction),
    Fit,
    KeepFitting,
    GridLines,
    Colours,
    Graph,
    Sidebar,
    Help,
    FullScreen,

    Use(Tool),
    SelectAll,
    Copy,
    Cut,
    Paste,
    Clear,
    RandomFill,
    Turn(Symmetry),
    Identify,

    Open,
    Save,
    SavePicture,
    Quit,
}

impl Command {
    /// Whether holding its key down repeats it.
    pub fn repeats(self) -> bool {
        use Command::{Faster, Look, Redo, Slower, Step, StepBack, Undo, ZoomIn, ZoomOut};
        matches!(self, Step | StepBack | Undo | Redo | Faster | Slower | ZoomIn | ZoomOut | Look(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

/// What a drag with the left button does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Draw,
    Select,
    Move,
}

/// Drawing by hand. On a torus, its cells may lie past the edges.
#[derive(Clone, Copy, Debug)]
pub enum Stroke {
    Begin(Point),
    Line(Point, Point),
    End,
    /// It was no stroke after all, but the first finger of two.
    Abort,
}

pub enum Request {
    Command(Command),
    SetSpeed(Speed),
    JumpTo(u128),
    SetRule(Rule),
    SetUniverse(Universe),
    /// Starts from the soup of this seed.
    Sow(u64),
    /// Starts from a file's pattern, which has this name, and this path if the user gave one.
    Load(String, Document, Option<PathBuf>),

    Stroke(Stroke),
    Select(Option<Rect>),
    /// Picks up a pattern, to be put down with [`Land`](Self::Land).
    Hold(Document),
    PasteText(String),
    /// Puts down what is held, with its middle on this cell.
    Land(Point),

    Open(PathBuf),
    /// Saves a pattern, or a picture if the name ends in `.png`.
    Save(PathBuf),
    /// The save in progress has ended, with something to say of it.
    Saved(Result<String, String>),
    QuitWithoutSaving,
    /// Quits with no question, after putting any unsaved edits into a new file.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page gets no signals"))]
    Terminate,

    AddShelves(Vec<Shelf>),
    /// Shows a result or a fault.
    Tell(Result<String, String>),
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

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

    /// Does a job in the background, and sends the request that it ends in, or else its fault.
    pub fn work(&self, job: impl FnOnce() -> anyhow::Result<Request> + Send + 'static) {
        let mailbox = self.clone();
        crate::platform::in_background(move || {
            mailbox.send(job().unwrap_or_else(|error| Request::Tell(Err(format!("{error:#}")))));
        });
    }
}
