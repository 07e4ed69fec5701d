//! Passing the system's events to a session, and its frames and title back.

use std::time::Duration;

use anyhow::Result;
use toruslife::render::{Picture, Pixel};
use web_time::Instant;
use winit::{
    event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow},
    keyboard::{ModifiersState, NamedKey},
    window::Fullscreen,
};

use super::{
    Command, Session,
    keys::{self, Press},
    screen::Screen,
};

/// How long to leave a surface that had no frame to give.
const RETRY: Duration = Duration::from_millis(30);
/// Logical pixels of touchpad scrolling that double the zoom, as a notch of the wheel does.
const SCROLL_PER_DOUBLING: f64 = 100.0;

pub struct OpenWindow {
    session: Session,
    screen: Screen,
    picture: Picture,
    title: String,
    retry_at: Instant,
    pointer: Option<Pixel>,
    dragging: bool,
    modifiers: ModifiersState,
    alt_graph: bool,
}

impl OpenWindow {
    pub fn show(screen: Screen, session: Session) -> Self {
        let mut open = Self {
            picture: screen.picture(),
            session,
            screen,
            title: String::new(),
            retry_at: Instant::now(),
            pointer: None,
            dragging: false,
            modifiers: ModifiersState::empty(),
            alt_graph: false,
        };
        open.follow_display();
        open.update_title();
        open.screen.window.set_visible(true);
        open
    }

    pub fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => self.draw()?,
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => self.follow_display(),
            WindowEvent::Occluded(occluded) => self.screen.occluded = occluded,
            WindowEvent::Focused(false) => (self.alt_graph, self.dragging) = (false, false),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // Keys that were already down when the window got the focus were meant for another.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(event_loop, &event)?,
            WindowEvent::MouseInput { state, button: MouseButton::Right | MouseButton::Middle, .. } => {
                self.dragging = state.is_pressed()
            }
            WindowEvent::CursorLeft { .. } if !self.dragging => self.pointer = None,
            WindowEvent::CursorMoved { position, .. } => {
                let now = Pixel { x: position.x, y: position.y };
                if let Some(before) = self.pointer.replace(now).filter(|_| self.dragging) {
                    self.session.canvas.steer().pan(Pixel { x: now.x - before.x, y: now.y - before.y });
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.zoom(match delta {
                MouseScrollDelta::LineDelta(_, notches) => f64::from(notches).exp2(),
                MouseScrollDelta::PixelDelta(moved) => {
                    (moved.y / self.picture.display_scale / SCROLL_PER_DOUBLING).exp2()
                }
            }),
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => self.zoom(delta.exp()),
            _ => {}
        }
        Ok(())
    }

    /// Does the work that is due, and sleeps until there is more.
    pub fn idle(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let work = self.session.tick()?;
        self.update_title();
        let mut frame = self.session.frame_due().filter(|_| self.can_draw()).map(|due| due.max(self.retry_at));
        if frame.take_if(|due| *due <= Instant::now()).is_some() {
            self.screen.window.request_redraw();
        }
        event_loop
            .set_control_flow(work.into_iter().chain(frame).min().map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        Ok(())
    }

    fn key(&mut self, event_loop: &ActiveEventLoop, event: &KeyEvent) -> Result<()> {
        if event.logical_key == NamedKey::AltGraph {
            self.alt_graph = event.state.is_pressed();
        }
        let press = Press {
            position: event.physical_key,
            meaning: &event.logical_key,
            modifiers: self.modifiers,
            alt_graph: self.alt_graph,
        };
        match keys::command(press).filter(|command| event.state.is_pressed() && (!event.repeat || command.repeats())) {
            Some(Command::Quit) => event_loop.exit(),
            Some(Command::FullScreen) => {
                let window = &self.screen.window;
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
            }
            Some(command) => self.session.obey(command, self.pointer)?,
            None => {}
        }
        Ok(())
    }

    fn zoom(&mut self, factor: f64) {
        self.session.canvas.zoom(self.pointer, factor);
    }

    fn follow_display(&mut self) {
        self.picture = self.screen.picture();
        // Windows gives a minimised window no size, and the camera should come back as it was.
        if self.picture.width > 0 && self.picture.height > 0 {
            self.session.canvas.resize(self.picture);
        }
        if let Some(frame_time) = self.screen.frame_time() {
            self.session.canvas.frames.interval = frame_time;
        }
    }

    fn can_draw(&self) -> bool {
        !self.screen.occluded && self.picture.width > 0 && self.picture.height > 0
    }

    fn draw(&mut self) -> Result<()> {
        // The size may have changed since the last event about it.
        if self.screen.picture() != self.picture {
            self.follow_display();
        }
        let frame = if self.can_draw() { self.screen.next_frame(self.picture)? } else { None };
        let Some(frame) = frame else {
            self.session.canvas.frames.invalidate();
            self.retry_at = Instant::now() + RETRY;
            return Ok(());
        };
        self.session.draw(&frame.texture.create_view(&Default::default()), || {
            self.screen.window.pre_present_notify();
            self.screen.gpu.queue().present(frame);
        })
    }

    fn update_title(&mut self) {
        if let Some(title) = self.session.title().filter(|title| *title != self.title) {
            self.screen.window.set_title(&title);
            self.title = title;
        }
    }
}
