//! A desktop.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Result;
use toruslife::format::Output;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    error::EventLoopError,
    event_loop::EventLoop,
    window::{Window, WindowAttributes},
};

use crate::{
    app::{Mailbox, Request},
    background,
};

/// Whether files are named by paths, and the program can be quit.
pub const IS_DESKTOP: bool = true;

/// A desktop has no URL to keep a pattern in.
pub const CELLS_IN_AN_ADDRESS: u128 = 0;

/// Whether the keyboard is Apple's.
pub fn is_apple() -> bool {
    cfg!(target_vendor = "apple")
}

pub fn event_loop() -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    // That menu would take Cmd+Q, and quit without our question about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

/// Runs the event loop, and returns when it ends.
pub fn run(event_loop: EventLoop<()>, mut app: impl ApplicationHandler + 'static) -> Result<()> {
    Ok(event_loop.run_app(&mut app)?)
}

/// A window that stays hidden until there is something to show.
pub fn window_attributes() -> WindowAttributes {
    Window::default_attributes()
        .with_title("life")
        .with_inner_size(LogicalSize::new(1200, 760))
        .with_min_inner_size(LogicalSize::new(380, 320))
        .with_visible(false)
}

/// Listens for what winit does not report, which here is signals.
pub fn connect(_: &Window, mailbox: &Mailbox) {
    let mailbox = mailbox.clone();
    if let Err(error) = crate::cli::interrupts::catch_and(move || mailbox.send(Request::Terminate)) {
        log::warn!("a signal would end the window without saving: {error}");
    }
}

/// Shows why the window cannot go on. Here `main` prints it.
pub fn report_failure(_: &anyhow::Error) {}

/// Runs a future to its end, which on a desktop blocks.
pub fn complete(future: impl Future<Output = ()> + 'static) {
    pollster::block_on(future);
}

pub fn copy(input: &mut egui_winit::State, text: String) {
    input.set_clipboard_text(text);
}

pub fn paste(input: &mut egui_winit::State, mailbox: &Mailbox) {
    mailbox.send(Request::PasteText(input.clipboard_text().unwrap_or_default()));
}

/// Text that the system has pasted of its own accord, which here it never does.
pub fn take_pasted() -> Option<String> {
    None
}

/// Lets the user choose a file to open, in the system's own dialog.
pub fn browse_to_open(mailbox: &Mailbox) {
    answer(rfd::AsyncFileDialog::new().pick_file(), mailbox, Request::Open);
}

/// Lets the user choose where to save, in the system's own dialog.
pub fn browse_to_save(suggestion: &Path, mailbox: &Mailbox) {
    let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
    let dialog =
        rfd::AsyncFileDialog::new().set_directory(suggestion.parent().unwrap_or(suggestion)).set_file_name(name);
    answer(dialog.save_file(), mailbox, Request::Save);
}

fn answer(
    choice: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    mailbox: &Mailbox,
    request: fn(PathBuf) -> Request,
) {
    let mailbox = mailbox.clone();
    background::start(move || {
        if let Some(file) = pollster::block_on(choice) {
            mailbox.send(request(file.path().into()));
        }
    });
}

/// Replaces a file with what `write` writes, if all of that succeeds.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    Output::check(path)?.save(write)
}
