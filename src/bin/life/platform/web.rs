//! A browser. `web/page.js` is the other half.

use std::{cell::Cell, io::Write, path::Path};

use anyhow::{Context, Result};
use toruslife::engine::EngineError;
use wasm_bindgen::prelude::*;
use winit::{
    application::ApplicationHandler,
    error::EventLoopError,
    event_loop::EventLoop,
    platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys},
    window::{Window, WindowAttributes},
};

use crate::{
    app::{Mailbox, Request},
    causes::{engine_error, explained},
    setup,
};

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    fn canvas() -> JsValue;
    pub fn parameter(name: &str) -> Option<String>;
    #[wasm_bindgen(js_name = isEmbedded)]
    fn is_embedded() -> bool;
    #[wasm_bindgen(js_name = isApple)]
    pub fn is_apple() -> bool;
    fn listen(on_text: JsValue, on_file: JsValue);
    #[wasm_bindgen(js_name = showState)]
    pub fn show_state(title: &str, names_and_values: Vec<String>, has_unsaved_edits: bool);
    #[wasm_bindgen(js_name = showFailure)]
    pub fn show_failure(text: &str);
    #[wasm_bindgen(js_name = showNoWebGpu)]
    fn show_no_web_gpu();
    #[wasm_bindgen(js_name = writeClipboard)]
    fn write_clipboard(text: &str);
    #[wasm_bindgen(js_name = readClipboard)]
    fn read_clipboard();
    #[wasm_bindgen(js_name = chooseFile)]
    fn choose_file();
    fn download(name: &str, bytes: &[u8]);
}

pub const IS_DESKTOP: bool = false;

/// A pattern with this many cells is too long for an address.
pub const CELLS_IN_AN_ADDRESS: u128 = 2000;

thread_local! {
    static PASTED: Cell<Option<String>> = const { Cell::new(None) };
}

pub fn event_loop() -> Result<EventLoop<()>, EventLoopError> {
    EventLoop::new()
}

/// Starts the event loop, which goes on after this returns.
pub fn run(event_loop: EventLoop<()>, app: impl ApplicationHandler + 'static) -> Result<()> {
    event_loop.spawn_app(app);
    Ok(())
}

/// The page's canvas. Inside another page, it leaves the keyboard alone until it is clicked.
pub fn window_attributes() -> WindowAttributes {
    Window::default_attributes().with_canvas(canvas().dyn_into().ok()).with_active(!is_embedded())
}

/// Listens for pasted text, and for files that are chosen or dropped.
pub fn connect(_: &Window, mailbox: &Mailbox) {
    let (for_text, for_files) = (mailbox.clone(), mailbox.clone());
    let on_text = Closure::<dyn Fn(String)>::new(move |text| {
        PASTED.set(Some(text));
        for_text.wake();
    });
    let on_file = Closure::<dyn Fn(String, Vec<u8>)>::new(move |name: String, bytes: Vec<u8>| {
        for_files.work(move || {
            setup::read_named(Path::new(&name), &bytes[..]).map(|(name, document)| Request::Load(name, document, None))
        });
    });
    listen(on_text.into_js_value(), on_file.into_js_value());
}

pub fn report_failure(error: &anyhow::Error) {
    match engine_error(error) {
        Some(EngineError::NoAdapter) => show_no_web_gpu(),
        _ => show_failure(&explained(error)),
    }
}

pub fn complete(future: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(future);
}

pub fn copy(_: &mut egui_winit::State, text: String) {
    write_clipboard(&text);
}

pub fn paste(_: &mut egui_winit::State, _: &Mailbox) {
    read_clipboard();
}

pub fn take_pasted() -> Option<String> {
    PASTED.take()
}

pub fn browse_to_open(_: &Mailbox) {
    choose_file();
}

/// The browser decides where a download goes.
pub fn browse_to_save(suggestion: &Path, mailbox: &Mailbox) {
    mailbox.send(Request::Save(suggestion.into()));
}

pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    download(&path.file_name().context("it has no name")?.to_string_lossy(), &bytes);
    Ok(())
}
