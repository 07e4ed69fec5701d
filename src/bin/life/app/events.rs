//! Passing the system's events to a session and its panel, and their frames and title back.

use std::time::Duration;

use anyhow::Result;
use web_time::Instant;
use winit::{
    event::{DeviceId, KeyEvent, Touch, TouchPhase, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow},
    keyboard::{Key, ModifiersState, NamedKey},
    window::Fullscreen,
};

use super::{
    Command, Request, Session,
    compositor::Compositor,
    keys::{self, Press},
    screen::Screen,
    session::Effect,
};
use crate::platform;

/// How long to wait before asking again, when the surface had no frame to give.
const RETRY: Duration = Duration::from_millis(30);

/// A window with a device to draw on it.
pub struct OpenWindow {
    // The clipboard must be let go of before the window.
    input: egui_winit::State,
    compositor: Compositor,
    screen: Screen,
    title: String,
    retry_at: Instant,
    modifiers: ModifiersState,
    alt_graph: bool,
}

impl OpenWindow {
    pub fn show(screen: Screen, session: &mut Session) -> Self {
        let (compositor, window) = (Compositor::new(&screen.gpu, screen.format()), &screen.window);
        let mailbox = session.mailbox.clone();
        compositor.context.set_request_repaint_callback(move |_| mailbox.wake());
        let mut input = egui_winit::State::new(
            compositor.context.clone(),
            egui::ViewportId::ROOT,
            window,
            None,
            window.theme(),
            None,
        );
        // The window may have got the keyboard while the device was being opened.
        input.egui_input_mut().focused = window.has_focus();
        let mut open = Self {
            input,
            compositor,
            screen,
            title: String::new(),
            retry_at: Instant::now(),
            modifiers: ModifiersState::empty(),
            alt_graph: false,
        };
        open.follow_display(session);
        open.take_input(session);
        open
    }

    pub fn handle(&mut self, session: &mut Session, mut event: WindowEvent) -> Result<()> {
        // A browser makes each finger a device of its own, and egui would see no pinch in that.
        if let WindowEvent::Touch(touch) = &mut event {
            touch.device_id = DeviceId::dummy();
        }
        match &event {
            WindowEvent::RedrawRequested => return self.draw(session),
            WindowEvent::CloseRequested => session.ask(Command::Quit),
            WindowEvent::Destroyed => session.ask(Request::QuitWithoutSaving),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => self.follow_display(session),
            WindowEvent::Occluded(occluded) => self.screen.occluded = *occluded,
            WindowEvent::Focused(false) => self.alt_graph = false,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::DroppedFile(path) => session.ask(Request::Open(path.clone())),
            // Keys that were already down when the window got the focus were meant for another.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if self.handle_hotkey(session, event) => {
                return Ok(());
            }
            _ => {}
        }
        if self.input.on_window_event(&self.screen.window, &event).repaint {
            self.compositor.repaint_by(Instant::now());
        }
        // So that clicks and keys take effect in order, however many come between two frames.
        if matches!(
            event,
            WindowEvent::MouseInput { .. }
                | WindowEvent::KeyboardInput { .. }
                | WindowEvent::Touch(Touch { phase: TouchPhase::Started | TouchPhase::Ended, .. })
        ) {
            self.take_input(session);
        }
        Ok(())
    }

    /// Does the work that is due, and sleeps until there is more.
    pub fn idle(&mut self, session: &mut Session, event_loop: &ActiveEventLoop) -> Result<()> {
        match platform::take_pasted() {
            Some(text) if self.compositor.context.egui_wants_keyboard_input() => {
                self.input.egui_input_mut().events.push(egui::Event::Paste(text));
                self.take_input(session);
            }
            Some(text) => session.ask(Request::PasteText(text)),
            None => {}
        }
        self.carry_out_effects(session, event_loop);
        let work = session.tick()?;
        self.carry_out_effects(session, event_loop);
        if let Some(title) = session.title().filter(|title| *title != self.title || session.feedback.changed) {
            #[cfg(target_family = "wasm")]
            super::address::announce(&title, session);
            self.show_title(title);
        }
        if self.compositor.context.has_requested_repaint() {
            self.compositor.repaint_by(Instant::now() + session.frame_time);
        }
        let mut frame =
            self.compositor.frame_due(session).filter(|_| self.screen.is_visible()).map(|due| due.max(self.retry_at));
        if frame.take_if(|due| *due <= Instant::now()).is_some() {
            // Wayland withholds frames from a hidden window, and asking again at once would spin.
            self.retry_at = Instant::now() + RETRY;
            self.screen.window.request_redraw();
        }
        event_loop
            .set_control_flow(work.into_iter().chain(frame).min().map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        Ok(())
    }

    fn show_title(&mut self, title: String) {
        if title == self.title {
            return;
        }
        self.screen.window.set_title(&title);
        if std::mem::replace(&mut self.title, title).is_empty() {
            self.screen.window.set_visible(true);
        }
    }

    /// Carries out a key's command, unless the key is for the panel. Returns whether the key was used up.
    fn handle_hotkey(&mut self, session: &mut Session, event: &KeyEvent) -> bool {
        if event.logical_key == NamedKey::AltGraph {
            self.alt_graph = event.state.is_pressed();
        }
        if !event.state.is_pressed() {
            return false;
        }
        self.take_input(session);
        let press = Press {
            position: event.physical_key,
            meaning: &event.logical_key,
            modifiers: self.modifiers,
            alt_graph: self.alt_graph,
            backspace_deletes: platform::is_apple() && session.editor.selection.is_some(),
        };
        let context = &self.compositor.context;
        // A button that has been tabbed to takes only the keys that work it or leave it.
        let works_a_control = context.egui_wants_keyboard_input() && matches!(event.logical_key, Key::Named(_));
        let is_for_panel = context.text_edit_focused()
            || works_a_control
            || egui::Popup::is_any_open(context)
            || session.shown.dialog.is_some();
        let Some(command) = keys::command(press).filter(|_| !is_for_panel) else { return false };
        if !event.repeat || command.repeats() {
            session.ask(command);
        }
        true
    }

    fn carry_out_effects(&mut self, session: &mut Session, event_loop: &ActiveEventLoop) {
        let window = &self.screen.window;
        for effect in session.feedback.effects.drain(..) {
            match effect {
                Effect::Copy(text) => platform::copy(&mut self.input, text),
                Effect::Paste => platform::paste(&mut self.input, &session.mailbox),
                Effect::FullScreen => {
                    window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)))
                }
                Effect::Quit => event_loop.exit(),
            }
        }
    }

    fn follow_display(&mut self, session: &mut Session) {
        session.frame_time = self.screen.frame_time().unwrap_or(session.frame_time);
    }

    /// Lays the panel out between frames.
    fn take_input(&mut self, session: &mut Session) {
        self.lay_out(session);
        self.compositor.repaint_by(Instant::now());
    }

    fn lay_out(&mut self, session: &mut Session) {
        let mut output = self.compositor.lay_out(session, self.input.take_egui_input(&self.screen.window));
        for command in output.commands.drain(..) {
            if let egui::OutputCommand::CopyText(text) = command {
                platform::copy(&mut self.input, text);
            }
        }
        self.input.handle_platform_output(&self.screen.window, output);
    }

    fn draw(&mut self, session: &mut Session) -> Result<()> {
        let Some(frame) = self.screen.next_frame()? else {
            self.retry_at = Instant::now() + RETRY;
            self.compositor.repaint_by(self.retry_at);
            return Ok(());
        };
        self.retry_at = Instant::now();
        self.lay_out(session);
        let target = frame.texture.clone();
        Ok(self.compositor.draw(session, &target, || {
            self.screen.window.pre_present_notify();
            self.screen.gpu.queue().present(frame);
        })?)
    }
}
