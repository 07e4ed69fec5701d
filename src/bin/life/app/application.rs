//! The event loop, and the device that a window is drawn on.

use std::{cell::Cell, path::PathBuf, rc::Rc, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow};
use toruslife::engine::EngineKind;
use web_time::Instant;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoopProxy},
    window::{Window, WindowId},
};

use super::{Request, Session, events::OpenWindow, library, screen::Screen};
use crate::{causes::engine_error, platform, setup::NamedSetup};

/// A device that is lost this many times, each soon after the last, is given up on.
const MOST_LOSSES: u32 = 4;
const SOON: Duration = Duration::from_secs(20);

/// How the window first shows its universe.
pub struct Opening {
    pub setup: NamedSetup,
    /// Running and close up, or else paused and framed.
    pub running: bool,
    /// Folders and files for the pattern menu.
    pub libraries: Vec<PathBuf>,
    /// An error to show at once, if this setup is a fallback for one that failed.
    pub fault: Option<String>,
}

/// Opens the window. On a desktop, it returns when that closes.
pub fn run(opening: Opening) -> Result<()> {
    let event_loop = platform::event_loop().map_err(|error| {
        log::info!("{error}");
        anyhow!("there is no display to open a window on; `life run` works without one")
    })?;
    let failure = Rc::new(Cell::new(None));
    let app = App {
        open: None,
        session: None,
        window: None,
        named_engine: opening.setup.setup.engine.kind,
        opening: Some(opening),
        opened_screen: Rc::default(),
        waker: event_loop.create_proxy(),
        losses: Losses { count: 0, latest: Instant::now() },
        failure: failure.clone(),
    };
    platform::run(event_loop, app)?;
    failure.take().map_or(Ok(()), Err)
}

/// The GPU failures that have come in quick succession.
struct Losses {
    count: u32,
    latest: Instant,
}

/// The event loop's state. The session is kept apart from the window, because it outlives a lost device.
struct App {
    open: Option<OpenWindow>,
    session: Option<Session>,
    window: Option<Arc<Window>>,
    opening: Option<Opening>,
    named_engine: Option<EngineKind>,
    /// Where `request_screen` leaves its result, since a browser opens a device asynchronously.
    opened_screen: Rc<Cell<Option<Result<Screen>>>>,
    waker: EventLoopProxy<()>,
    losses: Losses,
    failure: Rc<Cell<Option<anyhow::Error>>>,
}

impl App {
    fn request_screen(&self) {
        let Some(window) = self.window.clone() else { return };
        let (opened_screen, waker, named) = (self.opened_screen.clone(), self.waker.clone(), self.named_engine);
        platform::complete(async move {
            opened_screen.set(Some(Screen::open(window, named).await));
            // The loop may have ended meanwhile.
            let _ = waker.send_event(());
        });
    }

    fn take_screen(&mut self, screen: Screen) -> Result<()> {
        if let Some(session) = &mut self.session {
            session.attach_gpu(screen.gpu.clone());
        }
        if let Some(Opening { setup, running, libraries, fault }) = self.opening.take() {
            let waker = self.waker.clone();
            let session =
                self.session.insert(Session::new(setup, Some(screen.gpu.clone()), move || _ = waker.send_event(()))?);
            if running {
                session.canvas.close_up();
                session.playback.start(session.history.present().universe());
            }
            if let Some(fault) = fault {
                session.ask(Request::Tell(Err(fault)));
            }
            if platform::IS_DESKTOP {
                session.mailbox.work(move || Ok(Request::AddCategories(library::scan(&libraries))));
            }
            platform::connect(&screen.window, &session.mailbox);
        }
        self.open = self.session.as_mut().map(|session| OpenWindow::show(screen, session));
        Ok(())
    }

    /// Recovers from a failure of the device, and ends on any other failure.
    fn handle_failure(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        let Err(error) = outcome else { return };
        self.open = None;
        let count = if self.losses.latest.elapsed() < SOON { self.losses.count + 1 } else { 1 };
        self.losses = Losses { count, latest: Instant::now() };
        if let Some(failure) = engine_error(&error).filter(|failure| failure.is_gpu_failure())
            && let Some(session) = &mut self.session
            && self.losses.count < MOST_LOSSES
        {
            log::warn!("{error}");
            // Direct3D will not open a device again while anything holds the lost one.
            session.release_gpu(failure, self.losses.count);
            return self.request_screen();
        }
        platform::report_failure(&error);
        self.failure.set(Some(error));
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let window = event_loop.create_window(platform::window_attributes()).context("cannot open a window");
            let outcome = window.map(|window| self.window = Some(Arc::new(window)));
            self.handle_failure(event_loop, outcome);
            self.request_screen();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some((open, session)) = self.open.as_mut().zip(self.session.as_mut()) {
            let outcome = open.handle(session, event);
            self.handle_failure(event_loop, outcome);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(screen) = self.opened_screen.take() {
            let outcome = screen.and_then(|screen| self.take_screen(screen));
            self.handle_failure(event_loop, outcome);
        }
        if let Some((open, session)) = self.open.as_mut().zip(self.session.as_mut()) {
            let outcome = open.idle(session, event_loop);
            self.handle_failure(event_loop, outcome);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.open = None;
        // The system may end us unasked, as the Dock's Quit does on macOS.
        if let Some(session) = &mut self.session {
            session.wait_for_save();
        }
    }
}
