//! Everything that the window does, apart from being a window.

mod editing;
mod errands;
mod files;
mod held;
mod identifying;
mod loading;
mod obeying;
mod summary;
#[cfg(test)]
pub mod tests;

use std::{collections::VecDeque, rc::Rc, sync::mpsc::Receiver, time::Duration};

use anyhow::Result;
pub use editing::copies;
pub use files::File;
pub use held::Held;
use toruslife::{
    Start,
    engine::{EngineError, EngineKind, Gpu, Ink},
    memory,
    model::{Cells, Density, Rect, Torus},
};
use web_time::Instant;

use self::errands::{Errand, Purpose};
use super::{
    DEVICE_POLL,
    canvas::{Canvas, Fitting},
    frames::GENERATIONS_A_LOOK,
    history::{Beginning, History, Moment},
    library::Library,
    playback::{Motion, Playback},
    request::{Command, Mailbox, Request, Tool},
    status::Status,
};
use crate::{setup::Setup, text::printable};

/// How often the numbers follow a running universe.
const COUNT_INTERVAL: Duration = Duration::from_millis(100);
/// Snapshots may take this share of the machine's memory, within these bounds.
const SNAPSHOT_SHARE: u64 = 8;
const SNAPSHOT_BYTES: [u64; 2] = [128 << 20, 4 << 30];

const NOT_SAVED: &str = "nothing was saved, because that generation was not reached";

/// What only the window can do.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Copy(String),
    Paste,
    FullScreen,
    Quit,
}

/// A question that must be answered before anything else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Open,
    Save,
    SavePicture,
    Unsaved,
}

/// A message in the window.
pub struct Notice {
    pub text: String,
    pub is_fault: bool,
}

/// The parts of the window that come and go.
pub struct Shown {
    pub sidebar: bool,
    pub graph: bool,
    pub minimap: bool,
    pub help: bool,
    /// The first things to try, until one has been.
    pub welcome: bool,
    pub dialog: Option<Dialog>,
    /// Set until the field for the generation has taken the keyboard.
    pub asking_generation: bool,
}

pub struct Session {
    pub history: History,
    pub playback: Playback,
    pub status: Status,
    pub canvas: Canvas,
    pub library: Library,
    pub mailbox: Mailbox,
    pub shown: Shown,
    pub tool: Tool,
    /// On a torus, it may lie over the seam.
    pub selection: Option<Rect>,
    /// What a click will put down, about the origin.
    pub held: Option<Rc<Held>>,
    /// Of new soups and random fills.
    pub density: Density,
    /// The torus to go to from the plane.
    pub torus: Torus,
    pub notice: Option<Notice>,
    /// The file that was last opened or saved.
    pub file: Option<File>,
    /// The display's time for a frame.
    pub frame_time: Duration,
    pub effects: Vec<Effect>,
    /// Set when the panel must be drawn again, whatever the cells do.
    pub changed: bool,

    mail: Receiver<Request>,
    /// Requests that wait for an earlier one, or for the engine.
    queue: VecDeque<Request>,
    errand: Option<Errand>,
    /// What is being written to a file, unless that is only a picture.
    saving: Option<Option<Moment>>,
    /// That of the stroke in progress.
    ink: Option<Ink>,
    /// The cells soon after an edit, if they are few, for the browser's address.
    sketch: Option<(Moment, Option<Cells>)>,
    /// The beginning that the camera was last set for.
    framed: Rc<Beginning>,
}

impl Session {
    /// A paused session that frames its start. `wake` is called when it has mail for [`tick`](Self::tick).
    pub fn new(setup: Setup, gpu: Option<Gpu>, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let Setup { start, name, rule, universe, engines, .. } = setup;
        let density = if let Start::Soup(soup) = &start { soup.density } else { Density::DEFAULT };
        let mut canvas = Canvas::new(universe);
        canvas.frame(universe, start.extent());
        let snapshot_bytes = (memory::total() / SNAPSHOT_SHARE).clamp(SNAPSHOT_BYTES[0], SNAPSHOT_BYTES[1]);
        let history = History::new(Beginning { start, name, rule, universe }, engines, gpu, snapshot_bytes)?;
        let (mailbox, mail) = Mailbox::new(wake);
        Ok(Self {
            framed: history.present().beginning().clone(),
            history,
            playback: Playback::paused(),
            status: Status::default(),
            canvas,
            library: Library::built_in(),
            mailbox,
            shown: Shown {
                sidebar: true,
                graph: false,
                minimap: true,
                help: false,
                welcome: true,
                dialog: None,
                asking_generation: false,
            },
            tool: Tool::Draw,
            selection: None,
            held: None,
            density,
            torus: engines.torus,
            notice: None,
            file: None,
            frame_time: Duration::from_secs(1) / 60,
            effects: Vec::new(),
            changed: true,
            mail,
            queue: VecDeque::new(),
            errand: None,
            saving: None,
            ink: None,
            sketch: None,
        })
    }

    /// Carries out a request, now or as soon as those before it have been.
    pub fn ask(&mut self, request: impl Into<Request>) {
        let request = request.into();
        // What waits for the end of a long jump must not hold up what would call the jump off.
        let waits_to_quit = matches!(request, Request::Command(Command::Quit)) && self.is_waiting_to_save();
        let overtakes = request.goes_elsewhere() && self.history.is_on_a_long_journey() && !waits_to_quit;
        let loses_a_save = overtakes && self.stop_waiting();
        if request.keeps_its_turn() {
            self.queue.push_back(request);
        } else {
            self.carry_out(request);
        }
        self.work_through_queue();
        if loses_a_save {
            self.tell(Err(NOT_SAVED.into()));
        }
    }

    /// Does what is due, and says when something next will be. It fails only with the device.
    pub fn tick(&mut self) -> Result<Option<Instant>, EngineError> {
        while let Ok(request) = self.mail.try_recv() {
            self.ask(request);
        }
        let working = self.work().or_else(|error| {
            if error.is_gpu_failure() {
                return Err(error);
            }
            let was_too_fast = matches!(error, EngineError::OutOfReach) && self.playback.motion() != Motion::Paused;
            let advice =
                if self.stop_waiting() { Some(NOT_SAVED) } else { was_too_fast.then_some("try a lower speed") };
            self.pause();
            self.tell(Err(advice.map_or_else(|| error.to_string(), |advice| format!("{error}; {advice}"))));
            Ok(Some(Instant::now()))
        })?;
        self.follow_beginning();
        let counting = self.count()?;
        self.keep_sketch();
        Ok(working.into_iter().chain(counting).chain(self.errand.as_ref().map(|_| Instant::now() + DEVICE_POLL)).min())
    }

    /// Lets go of all that holds a device, which has now failed so many times in quick succession.
    /// Nothing may be ticked or drawn until another is [attached](Self::attach_gpu).
    pub fn release_gpu(&mut self, failure: &EngineError, times: u32) {
        let was_stepping = self.history.engine_kind() == EngineKind::Gpu;
        self.restart_errand();
        self.status.abandon();
        self.history.release_gpu();
        // A device can be lost by chance, as when a laptop sleeps. A wrong answer is no chance.
        let is_unreliable = times > 1 || !matches!(failure, EngineError::Device(_));
        let generation = self.history.present().generation();
        let replay = format!("The run is replayed to generation {generation}, with every edit.");
        if !was_stepping {
            self.tell(Ok("The GPU was lost, and has been opened again.".into()));
        } else if is_unreliable && self.history.keep_to_the_cpu() {
            self.tell(Err(format!("{failure}. The CPU takes over. {replay}")));
        } else {
            self.tell(Ok(format!("The GPU was lost. {replay}")));
        }
    }

    pub fn attach_gpu(&mut self, gpu: Gpu) {
        self.history.attach_gpu(gpu);
    }

    /// How the cells on screen are moving, or `None` while they are not worth following.
    pub fn motion(&self) -> Option<Motion> {
        match self.history.has_arrived() {
            true => Some(self.playback.motion()),
            false => (!self.history.is_passing()).then_some(Motion::FullSpeed),
        }
    }

    /// Whether something that was asked for is yet to be done, or to be counted.
    pub fn is_catching_up(&self) -> bool {
        let uncounted = self.playback.motion() == Motion::Paused && !self.status.is_of(self.history.present());
        !self.history.has_arrived() || self.errand.is_some() || !self.queue.is_empty() || uncounted
    }

    fn tell(&mut self, message: Result<String, String>) {
        let is_fault = message.is_err();
        let (Ok(text) | Err(text)) = message;
        (self.notice, self.changed) = (Some(Notice { text: printable(&text), is_fault }), true);
    }

    fn is_waiting_to_save(&self) -> bool {
        matches!(self.errand, Some(Errand::Picture(..) | Errand::Cells(_, _, Purpose::Save(_))))
            || self.queue.iter().any(|request| matches!(request, Request::Save(_)))
    }

    /// Drops the requests that are waiting, and says whether a save was among them.
    fn stop_waiting(&mut self) -> bool {
        let loses_a_save = self.is_waiting_to_save();
        self.errand = None;
        self.queue.clear();
        loses_a_save
    }

    fn work_through_queue(&mut self) {
        while self.errand.is_none()
            && let Some(request) =
                self.queue.pop_front_if(|request| self.saving.is_none() || !request.waits_for_a_save())
        {
            self.carry_out(request);
        }
    }

    fn carry_out(&mut self, request: Request) {
        self.changed = true;
        if let Err(fault) = self.obey(request) {
            self.tell(Err(format!("{fault:#}")));
        }
    }

    /// Brings the engine to the present, then runs errands, and only then runs on.
    fn work(&mut self) -> Result<Option<Instant>, EngineError> {
        let (now, budget) = (Instant::now(), self.frame_time / 2);
        self.history.wants_previous = self.canvas.look.changes && self.canvas.camera().viewport().scale == 0;
        loop {
            if !self.history.has_arrived() {
                self.history.catch_up(budget)?;
                self.changed |= self.history.has_arrived();
            }
            if !self.history.has_arrived() || !self.run_errand(now + budget)? {
                let waits_for_device = self.history.engine_kind() == EngineKind::Gpu;
                return Ok(Some(if waits_for_device { now + DEVICE_POLL } else { now }));
            }
            self.work_through_queue();
            if self.history.has_arrived() && self.errand.is_none() {
                break;
            }
        }
        if self.history.present().generation() == u128::MAX {
            self.playback.pause();
        }
        let next = self.playback.advance(&mut self.history, self.frame_time)?;
        Ok(if self.history.has_arrived() { next } else { Some(now) })
    }

    /// Sets the camera for cells that have come from another beginning.
    fn follow_beginning(&mut self) {
        let Some(place) = self.history.place().filter(|place| !Rc::ptr_eq(place.beginning(), &self.framed)) else {
            return;
        };
        self.framed = place.beginning().clone();
        let universe = self.framed.universe;
        self.canvas.frame(universe, self.framed.start.extent());
        self.selection = None;
        self.torus = universe.torus().unwrap_or(self.torus);
        self.playback.set_speed(self.playback.speed(), universe);
    }

    fn count(&mut self) -> Result<Option<Instant>, EngineError> {
        let generation = |place: &Moment| place.generation();
        let counted = self.status.latest().map(|reading| generation(&reading.place));
        let since = self.history.place().map_or(0, generation).abs_diff(counted.unwrap_or(0));
        let interval = match (self.motion(), self.canvas.fitting) {
            (Some(Motion::Paused), _) | (Some(Motion::Paced), Fitting::Once) => Duration::ZERO,
            (Some(Motion::FullSpeed), _) if since < GENERATIONS_A_LOOK => 10 * COUNT_INTERVAL,
            (_, fitting) if fitting == Fitting::Always || self.shown.graph => self.frame_time,
            _ => COUNT_INTERVAL,
        };
        let was_behind = self.is_catching_up();
        let next = self.status.update(&mut self.history, interval)?;
        self.changed |= was_behind && !self.is_catching_up();
        if let Some(measurement) = self.reading().filter(|_| !self.is_catching_up()).map(|reading| reading.measurement)
            && self.canvas.follow(measurement)
        {
            self.send_for(self.history.present().universe().rect(), Purpose::Fit);
        }
        Ok(next)
    }
}
