//! The window.

mod canvas;
mod engines;
mod events;
mod frames;
pub mod keys;
mod playback;
mod screen;
mod session;
mod speed;
mod status;

use std::time::Duration;

use anyhow::{Result, anyhow};
pub use engines::Engines;
pub use keys::Command;
pub use session::Session;
use toruslife::{engine::Gpu, simulation::Simulation};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::WindowId,
};

use self::{events::OpenWindow, screen::Screen};

/// How often to look whether the device has finished something.
const DEVICE_POLL: Duration = Duration::from_millis(1);

/// How the window first shows its universe.
pub enum Opening {
    /// Paused, with the start of this name framed.
    Paused(String),
    /// Running, and close up.
    Running,
}

/// Opens the window, and returns when it closes. The simulation is made once the device that will
/// draw it is known.
pub fn run(opening: Opening, engines: Engines, simulation: impl FnOnce(&Gpu) -> Result<Simulation>) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|error| {
        log::info!("{error}");
        anyhow!("there is no display to open a window on; `life run` works without one")
    })?;
    let open = |event_loop: &ActiveEventLoop| {
        let screen = Screen::open(event_loop)?;
        let name = if let Opening::Paused(name) = &opening { name.clone() } else { String::new() };
        let mut session =
            Session::new(simulation(&screen.gpu)?, name, engines, &screen.gpu, screen.format(), screen.picture())?;
        if let Opening::Running = opening {
            session.canvas.close_up();
            session.obey(Command::StartOrPause, None)?;
        }
        Ok(OpenWindow::show(screen, session))
    };
    let mut app = App { open: Some(open), window: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

struct App<F> {
    open: Option<F>,
    window: Option<OpenWindow>,
    outcome: Result<()>,
}

impl<F> App<F> {
    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Option<Result<()>>) {
        if let Some(Err(error)) = outcome {
            (self.window, self.outcome) = (None, Err(error));
            event_loop.exit();
        }
    }
}

impl<F: FnOnce(&ActiveEventLoop) -> Result<OpenWindow>> ApplicationHandler for App<F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let outcome = self.open.take().map(|open| open(event_loop).map(|window| self.window = Some(window)));
        self.exit_on_error(event_loop, outcome);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.window.as_mut().map(|window| window.handle(event_loop, event));
        self.exit_on_error(event_loop, outcome);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let outcome = self.window.as_mut().map(|window| window.idle(event_loop));
        self.exit_on_error(event_loop, outcome);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.window = None;
    }
}
