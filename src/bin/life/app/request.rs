//! All that can be asked of a session. Keys, buttons, background jobs and tests use nothing else.

use std::path::PathBuf;

use toruslife::{
    format::Document,
    model::{Density, Point, Rect, Rule, Symmetry, Universe},
    render::{Camera, Palette, Picture, Pixel},
};

use super::{library::Category, speed::Speed};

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
    /// Takes the stroke back, because it was the first finger of a pinch.
    Abort,
}

/// A change to what the window shows. It touches no cell, so it takes effect at once, and leaves any message up.
#[derive(Clone, Copy)]
pub enum Adjustment {
    Resize(Picture),
    /// The pointer is over this pixel of the cells, or elsewhere.
    Point(Option<Pixel>),
    Pan(Pixel),
    /// Zooms smoothly about the pointer, by this factor.
    Zoom(f64),
    /// Zooms at once about a pixel, by this factor.
    Pinch(Pixel, f64),
    CentreOn(Point),
    /// The minimap's camera, while there is one.
    Overview(Option<Camera>),
    Palette(Palette),
    Sidebar(bool),
    Minimap(bool),
    /// The density of new soups and random fills.
    Density(Density),
    Dismiss(Overlay),
}

/// Something that is shown until it has been dealt with.
#[derive(Clone, Copy)]
pub enum Overlay {
    Welcome,
    Notice,
    Dialog,
    /// The request that the generation field take the keyboard focus.
    GenerationPrompt,
}

pub enum Request {
    Command(Command),
    Adjust(Adjustment),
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
    /// Picks up a pattern, to be put down with [`PutDown`](Self::PutDown).
    Hold(Document),
    PasteText(String),
    /// Puts down what is held, with its middle on this cell.
    PutDown(Point),

    Open(PathBuf),
    /// Saves a pattern, or a picture if the name ends in `.png`.
    Save(PathBuf),
    /// The save in progress has ended, with something to say of it.
    Saved(Result<String, String>),
    QuitWithoutSaving,
    /// Quits with no question, after putting any unsaved edits into a new file.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page gets no signals"))]
    Terminate,

    AddCategories(Vec<Category>),
    /// Shows a result or a fault.
    Tell(Result<String, String>),
}

impl From<Adjustment> for Request {
    fn from(adjustment: Adjustment) -> Self {
        Self::Adjust(adjustment)
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl Request {
    /// Whether the request waits in the queue behind earlier ones. Those that do not wait touch no cell.
    pub fn is_queued(&self) -> bool {
        use Command::{Cancel, Colours, FullScreen, Graph, GridLines, Help, Look, Sidebar, Use, ZoomIn, ZoomOut};
        !matches!(
            self,
            Self::Command(
                Cancel
                    | Colours
                    | FullScreen
                    | Graph
                    | GridLines
                    | Help
                    | Look(_)
                    | Sidebar
                    | Use(_)
                    | ZoomIn
                    | ZoomOut
            ) | Self::Adjust(_)
                | Self::Saved(_)
                | Self::AddCategories(_)
                | Self::Tell(_)
                | Self::Terminate
        )
    }

    /// Whether the request goes to another moment or quits, which makes a seek in progress pointless.
    pub fn leaves_the_present(&self) -> bool {
        use Command::{Load, New, NewSoup, Quit, Redo, Reset, Undo};
        matches!(
            self,
            Self::Command(Load(_) | New | NewSoup | Quit | Redo | Reset | Undo)
                | Self::JumpTo(_)
                | Self::Sow(_)
                | Self::Load(..)
                | Self::Open(_)
                | Self::QuitWithoutSaving
        )
    }

    pub fn waits_for_a_save(&self) -> bool {
        matches!(self, Self::Save(_) | Self::Open(_) | Self::QuitWithoutSaving | Self::Command(Command::Quit))
    }

    /// Whether the request shows that the user has gone on to something else, so that the last message can go.
    pub fn dismisses_notice(&self) -> bool {
        !matches!(
            self,
            Self::Stroke(Stroke::Line(..) | Stroke::End)
                | Self::AddCategories(_)
                | Self::Command(Command::Look(_) | Command::ZoomIn | Command::ZoomOut)
        )
    }
}
