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
    /// Why this is not what was asked for.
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
        arriving: Rc::default(),
        waker: event_loop.create_proxy(),
        losses: (0, Instant::now()),
        failure: failure.clone(),
    };
    platform::run(event_loop, app)?;
    failure.take().map_or(Ok(()), Err)
}

/// The session outlives any one device.
struct App {
    open: Option<OpenWindow>,
    session: Option<Session>,
    window: Option<Arc<Window>>,
    opening: Option<Opening>,
    named_engine: Option<EngineKind>,
    /// A device that has been opened, which in a browser takes a while.
    arriving: Rc<Cell<Option<Result<Screen>>>>,
    waker: EventLoopProxy<()>,
    /// How many times the device has been lost lately, and the last.
    losses: (u32, Instant),
    failure: Rc<Cell<Option<anyhow::Error>>>,
}

impl App {
    fn send_for_screen(&self) {
        let Some(window) = self.window.clone() else { return };
        let (arriving, waker, named) = (self.arriving.clone(), self.waker.clone(), self.named_engine);
        platform::complete(async move {
            arriving.set(Some(Screen::open(window, named).await));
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
            fault.into_iter().for_each(|fault| session.ask(Request::Tell(Err(fault))));
            if platform::IS_DESKTOP {
                session.mailbox.work(move || Ok(Request::AddShelves(library::scan(&libraries))));
            }
            platform::connect(&screen.window, &session.mailbox);
        }
        self.open = self.session.as_mut().map(|session| OpenWindow::show(screen, session));
        Ok(())
    }

    /// Recovers from a failure of the device, and ends on any other failure.
    fn deal_with(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        let Err(error) = outcome else { return };
        self.open = None;
        self.losses = (if self.losses.1.elapsed() < SOON { self.losses.0 + 1 } else { 1 }, Instant::now());
        if let Some(failure) = engine_error(&error).filter(|failure| failure.is_gpu_failure())
            && let Some(session) = &mut self.session
            && self.losses.0 < MOST_LOSSES
        {
            log::warn!("{error}");
            // Direct3D will not open a device again while anything holds the lost one.
            session.release_gpu(failure, self.losses.0);
            return self.send_for_screen();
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
            self.deal_with(event_loop, outcome);
            self.send_for_screen();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some((open, session)) = self.open.as_mut().zip(self.session.as_mut()) {
            let outcome = open.handle(session, event);
            self.deal_with(event_loop, outcome);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(screen) = self.arriving.take() {
            let outcome = screen.and_then(|screen| self.take_screen(screen));
            self.deal_with(event_loop, outcome);
        }
        if let Some((open, session)) = self.open.as_mut().zip(self.session.as_mut()) {
            let outcome = open.idle(session, event_loop);
            self.deal_with(event_loop, outcome);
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
