//! A session's parts, and the order in which its work is done.

use std::{rc::Rc, sync::mpsc::Receiver, time::Duration};

use toruslife::{
    Setup, SimulationError, Start,
    engine::{EngineError, Gpu},
    memory,
    model::{Density, Torus},
};
use web_time::Instant;

use super::{
    Editor, Feedback, Files, Shown,
    edited_cells::EditedCells,
    queue::{Purpose, Queue},
};
use crate::{
    app::{
        Command, Mailbox, Request,
        canvas::{Canvas, Fitting},
        frames::GENERATIONS_BETWEEN_READS,
        history::{Beginning, History, Moment, Result},
        library::Library,
        playback::{Motion, Playback},
        slices::{DEVICE_POLL, SliceOutcome},
        status::Status,
    },
    causes::explained,
    platform,
    setup::NamedSetup,
};

/// How often the numbers follow a running universe.
const COUNT_INTERVAL: Duration = Duration::from_millis(100);
/// Snapshots may take this share of the machine's memory, within these bounds.
const SNAPSHOT_SHARE: u64 = 8;
const SNAPSHOT_BYTES: [u64; 2] = [128 << 20, 4 << 30];

pub(super) const NOT_SAVED: &str = "nothing was saved, because that generation was not reached";

pub struct Session {
    pub history: History,
    pub playback: Playback,
    pub status: Status,
    pub canvas: Canvas,
    pub editor: Editor,
    pub files: Files,
    pub library: Library,
    pub shown: Shown,
    pub feedback: Feedback,
    pub mailbox: Mailbox,
    /// The torus to go to from the plane.
    pub torus: Torus,
    /// The display's time for a frame.
    pub frame_time: Duration,

    pub(super) queue: Queue,
    pub(super) edited: Option<EditedCells>,
    /// The beginning that the camera was last set for.
    pub(super) framed: Rc<Beginning>,
    mail: Receiver<Request>,
}

impl Session {
    /// A paused session that frames its start. `wake` is called when it has mail for [`tick`](Self::tick).
    pub fn new(setup: NamedSetup, gpu: Option<Gpu>, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let NamedSetup { setup: Setup { start, rule, universe, engine, .. }, name, torus } = setup;
        let density = if let Start::Soup(soup) = &start { soup.density } else { Density::DEFAULT };
        let mut canvas = Canvas::new(universe);
        canvas.frame(universe, start.extent());
        let snapshot_bytes = (memory::total() / SNAPSHOT_SHARE).clamp(SNAPSHOT_BYTES[0], SNAPSHOT_BYTES[1]);
        let history = History::new(Beginning { start, name, rule, universe }, engine, gpu, snapshot_bytes)?;
        let (mailbox, mail) = Mailbox::new(wake);
        Ok(Self {
            framed: history.present().beginning().clone(),
            queue: Queue::new(history.largest_copy()),
            history,
            playback: Playback::paused(),
            status: Status::default(),
            canvas,
            editor: Editor::new(density),
            files: Files::new(mailbox.clone()),
            library: Library::built_in(),
            shown: Shown::default(),
            feedback: Feedback { changed: true, ..Feedback::default() },
            mailbox,
            torus,
            frame_time: Duration::from_secs(1) / 60,
            edited: None,
            mail,
        })
    }

    /// Carries out a request, now or as soon as those before it have been.
    pub fn ask(&mut self, request: impl Into<Request>) {
        let request = request.into();
        if let Request::Adjust(adjustment) = request {
            return self.adjust(adjustment);
        }
        // What waits for the end of a long jump must not hold up what would call the jump off.
        let waits_to_quit = matches!(request, Request::Command(Command::Quit)) && self.queue.holds_a_save();
        let overtakes = request.leaves_the_present() && self.history.is_in_long_seek() && !waits_to_quit;
        let loses_a_save = overtakes && self.queue.clear();
        if request.is_queued() {
            self.queue.push(request);
        } else {
            self.carry_out(request);
        }
        self.work_through_queue();
        if loses_a_save {
            self.feedback.tell(Err(NOT_SAVED.into()));
        }
    }

    /// Does what is due, and says when something next will be. It fails only with the device.
    pub fn tick(&mut self) -> Result<Option<Instant>> {
        while let Ok(request) = self.mail.try_recv() {
            self.ask(request);
        }
        let working = match self.work() {
            Err(error) if !error.is_gpu_failure() => {
                self.stop_for(error);
                Some(Instant::now())
            }
            outcome => outcome?,
        };
        self.follow_beginning();
        let counting = self.count()?;
        self.read_edited_cells();
        let reading = self.queue.is_reading().then(|| Instant::now() + DEVICE_POLL);
        Ok([working, counting, reading].into_iter().flatten().min())
    }

    /// Lets go of all that holds a device, which has now failed so many times in quick succession.
    /// Nothing may be ticked or drawn until another is [attached](Self::attach_gpu).
    pub fn release_gpu(&mut self, failure: &EngineError, times: u32) {
        self.queue.restart_reading();
        self.status.abandon();
        let has_lost_the_cells = self.history.release_gpu();
        // A device can be lost by chance, as when a laptop sleeps. A wrong answer means that it is faulty.
        let is_unreliable = times > 1 || !matches!(failure, EngineError::Device(_));
        let generation = self.history.present().generation();
        let replay = format!("The run is replayed to generation {generation}, with every edit.");
        self.feedback.tell(if !has_lost_the_cells {
            Ok("The GPU was lost, and has been opened again.".into())
        } else if is_unreliable && self.history.keep_to_the_cpu() {
            Err(format!("{failure}. The CPU takes over. {replay}"))
        } else {
            Ok(format!("The GPU was lost. {replay}"))
        });
    }

    pub fn attach_gpu(&mut self, gpu: Gpu) {
        self.history.attach_gpu(gpu);
    }

    /// Blocks until the file that is being written, if any, is whole.
    pub fn wait_for_save(&mut self) {
        while self.files.is_saving()
            && let Ok(request) = self.mail.recv()
        {
            if matches!(request, Request::Saved(_)) {
                self.carry_out(request);
            }
        }
    }

    /// The cells as they were last seen after the latest edit, if they were few.
    #[cfg(target_family = "wasm")]
    pub fn edited_cells(&self) -> Option<&toruslife::model::Cells> {
        self.edited.as_ref().filter(|edited| edited.are_current(self.history.present()))?.cells.as_ref()
    }

    /// How the cells on screen are moving, or `None` while they are not worth following.
    pub fn motion(&self) -> Option<Motion> {
        if self.history.is_caught_up() {
            Some(self.playback.motion())
        } else {
            (!self.history.has_nothing_to_show()).then_some(Motion::FullSpeed)
        }
    }

    /// Whether something that was asked for is yet to be done, or to be counted.
    pub fn has_pending_work(&self) -> bool {
        let uncounted = self.playback.motion() == Motion::Paused && !self.status.is_of(self.history.present());
        !self.history.is_caught_up() || !self.queue.is_idle() || uncounted
    }

    pub(super) fn pause(&mut self) {
        self.playback.pause();
        self.history.close_undo_group();
        self.editor.end_stroke();
    }

    /// Gives up what was under way, and says why.
    fn stop_for(&mut self, error: SimulationError) {
        let is_running = self.playback.motion() != Motion::Paused;
        let was_too_fast = is_running && matches!(error, SimulationError::Engine(EngineError::OutOfReach));
        let advice = if self.queue.clear() { Some(NOT_SAVED) } else { was_too_fast.then_some("try a lower speed") };
        self.pause();
        let fault = explained(&error.into());
        self.feedback.tell(Err(advice.map(|advice| format!("{fault}; {advice}")).unwrap_or(fault)));
    }

    fn work_through_queue(&mut self) {
        while let Some(request) = self.queue.next(self.files.is_saving()) {
            self.carry_out(request);
        }
    }

    fn carry_out(&mut self, request: Request) {
        self.feedback.changed = true;
        let outcome = self.dispatch(request);
        self.feedback.tell_of_fault(outcome);
    }

    /// Brings the engine to the present, then reads the cells that are wanted, and only then runs on.
    fn work(&mut self) -> Result<Option<Instant>> {
        let (now, budget) = (Instant::now(), self.frame_time / 2);
        self.history.wants_previous = self.canvas.look.changes && self.canvas.camera().viewport().scale == 0;
        loop {
            if !self.history.is_caught_up() {
                if let SliceOutcome::Yielded(reason) = self.history.catch_up(budget)? {
                    return Ok(Some(reason.resume_at(now)));
                }
                self.feedback.changed = true;
            }
            match self.queue.poll(self.history.cells()?, &self.canvas, now + budget)? {
                SliceOutcome::Yielded(reason) => return Ok(Some(reason.resume_at(now))),
                SliceOutcome::Done(None) => {}
                SliceOutcome::Done(Some(answer)) => {
                    self.feedback.changed = true;
                    let outcome = self.deliver(answer);
                    self.feedback.tell_of_fault(outcome);
                }
            }
            self.work_through_queue();
            if self.history.is_caught_up() && !self.queue.is_reading() {
                break;
            }
        }
        if self.history.present().generation() == u128::MAX {
            self.playback.pause();
        }
        let next = self.playback.advance(&mut self.history, self.frame_time)?;
        Ok(if self.history.is_caught_up() { next } else { Some(now) })
    }

    fn read_edited_cells(&mut self) {
        let present = self.history.present();
        let is_at_rest = self.motion() == Some(Motion::Paused) && !self.editor.is_drawing() && !self.has_pending_work();
        let are_few = self
            .reading()
            .is_some_and(|reading| (0..platform::CELLS_IN_AN_ADDRESS).contains(&reading.measurement.population));
        let are_known = self.edited.as_ref().is_some_and(|edited| edited.are_current(present));
        if is_at_rest && are_few && !are_known && present.is_edited() {
            self.queue.read_cells(present.universe().rect(), Purpose::Address);
        }
    }

    /// Sets the camera for cells that have come from another beginning.
    fn follow_beginning(&mut self) {
        let Some(moment) = self.history.engine_moment().filter(|moment| !Rc::ptr_eq(moment.beginning(), &self.framed))
        else {
            return;
        };
        self.framed = moment.beginning().clone();
        let universe = self.framed.universe;
        self.canvas.frame(universe, self.framed.start.extent());
        self.editor.selection = None;
        self.torus = universe.torus().unwrap_or(self.torus);
        self.playback.set_speed(self.playback.speed(), universe);
    }

    fn count(&mut self) -> Result<Option<Instant>> {
        let generation = |moment: &Moment| moment.generation();
        let counted = self.status.latest().map(|reading| generation(&reading.moment));
        let since = self.history.engine_moment().map_or(0, generation).abs_diff(counted.unwrap_or(0));
        let interval = match (self.motion(), self.canvas.fitting) {
            (Some(Motion::Paused), _) | (Some(Motion::Paced), Fitting::Once) => Duration::ZERO,
            (Some(Motion::FullSpeed), _) if since < GENERATIONS_BETWEEN_READS => 10 * COUNT_INTERVAL,
            (_, fitting) if fitting == Fitting::Always || self.shown.graph => self.frame_time,
            _ => COUNT_INTERVAL,
        };
        let was_behind = self.has_pending_work();
        let next = self.status.update(&mut self.history, interval)?;
        self.feedback.changed |= was_behind && !self.has_pending_work();
        if let Some(measurement) =
            self.reading().filter(|_| !self.has_pending_work()).map(|reading| reading.measurement)
            && self.canvas.follow(measurement)
        {
            self.queue.read_cells(self.history.present().universe().rect(), Purpose::Fit);
        }
        Ok(next)
    }
}
