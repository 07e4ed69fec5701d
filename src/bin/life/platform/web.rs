//! A browser. `web/page.js` is the other half.

use std::{cell::Cell, io::Write, path::Path, process::ExitCode};

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use toruslife::{Document, Format, Start, Torus, catalog, engine::EngineError, model::Cells};
use wasm_bindgen::prelude::*;
use winit::{
    application::ApplicationHandler,
    error::EventLoopError,
    event_loop::EventLoop,
    platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys},
    window::{Window, WindowAttributes},
};

use crate::{
    app::{self, Mailbox, Opening, Request, Session},
    setup::{self, Front, SetupArgs},
};

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    fn canvas() -> JsValue;
    fn parameter(name: &str) -> Option<String>;
    #[wasm_bindgen(js_name = isEmbedded)]
    fn is_embedded() -> bool;
    #[wasm_bindgen(js_name = isApple)]
    pub fn is_apple() -> bool;
    fn listen(on_text: JsValue, on_file: JsValue);
    #[wasm_bindgen(js_name = showState)]
    fn show_state(title: &str, names_and_values: Vec<String>, has_unsaved_edits: bool);
    #[wasm_bindgen(js_name = showFailure)]
    fn show_failure(text: &str);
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

/// Small enough for a phone, and for a browser that has no hardware GPU.
pub fn default_torus() -> Torus {
    Torus::new(2048, 2048).unwrap_or(Torus::DEFAULT)
}

pub fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| show_failure(&panic.to_string())));
    let opening = opening(parameter).or_else(|fault| {
        let fault = Some(format!("the address cannot be followed: {fault:#}").replace("--", ""));
        opening(|_| None).map(|opening| Opening { fault, ..opening })
    });
    opening.and_then(app::run).inspect_err(report_failure).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// What an address asks for. Its parameters mean what the command line's options do.
fn opening(parameter: fn(&str) -> Option<String>) -> Result<Opening> {
    #[derive(Parser)]
    #[command(no_binary_name = true)]
    struct Address {
        #[command(flatten)]
        setup: SetupArgs,
    }
    let option = |name: &str| {
        parameter(name).map(|value| {
            if (name, &*value) == ("size", "plane") { "--plane".into() } else { format!("--{name}={value}") }
        })
    };
    let options = ["rule", "size", "soup", "seed", "soup-size", "engine"].into_iter().filter_map(option);
    let Address { setup } = Address::try_parse_from(options).map_err(|error| {
        anyhow!(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned())
    })?;

    let read = |text: String| match catalog::find(&text) {
        Some(entry) => Ok((entry.name.into(), entry.document())),
        None if text.trim_matches('!').is_empty() => Ok(("untitled".into(), Document::default())),
        None if text.contains(['!', '$']) => setup::read_named(Path::new("pattern"), text.as_bytes()),
        None => toruslife::load(&text).map(|document| (text, document)).map_err(Into::into),
    };
    let pattern = parameter("pattern").map(read).transpose()?;
    let running = parameter("run").is_some_and(|value| value != "0") || pattern.is_none() && !setup.has_start();
    Ok(Opening { setup: setup.resolve_around(pattern, Front::Window)?, running, libraries: Vec::new(), fault: None })
}

/// The parameters that open the present run again, from its start or its latest edit, if any can.
fn address(session: &Session) -> Vec<(&'static str, String)> {
    let present = session.history.present();
    let (beginning, universe) = (present.beginning(), present.universe());
    let start = match &beginning.start {
        _ if present.is_edited() => session.sketch().and_then(short_rle).map(|rle| vec![("pattern", rle)]),
        Start::Soup(soup) => {
            let size = (soup.rect != universe.rect())
                .then(|| ("soup-size", format!("{}x{}", soup.rect.width(), soup.rect.height())));
            Some(
                [("soup", soup.density.to_string()), ("seed", soup.seed.to_string())].into_iter().chain(size).collect(),
            )
        }
        Start::Document(Document { lists_dead_cells: true, .. }) => None,
        Start::Document(Document { cells, .. }) => {
            let built_in = catalog::find(&beginning.name).filter(|entry| entry.document().cells == *cells);
            built_in.map(|entry| entry.name.into()).or_else(|| short_rle(cells)).map(|text| vec![("pattern", text)])
        }
    };
    let others = [("rule", present.rule().to_string()), ("size", universe.to_string())];
    start.map_or(Vec::new(), |start| start.into_iter().chain(others).collect())
}

fn short_rle(cells: &Cells) -> Option<String> {
    (cells.measure().population < CELLS_IN_AN_ADDRESS).then_some(())?;
    let mut rle = Vec::new();
    Document::from(cells.clone()).write(&mut rle, Format::Rle).ok()?;
    Some(String::from_utf8(rle).ok()?.lines().filter(|line| !line.starts_with(['#', 'x'])).collect())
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

pub fn announce(title: &str, session: &Session) {
    let parameters = address(session).into_iter().flat_map(|(name, value)| [name.into(), value]);
    show_state(title, parameters.collect(), session.history.has_unsaved_edits());
}

pub fn report_failure(error: &anyhow::Error) {
    match error.downcast_ref() {
        Some(EngineError::NoAdapter) => show_no_web_gpu(),
        _ => show_failure(&format!("{error:#}")),
    }
}

pub fn complete(future: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(future);
}

/// Threads would need special headers from the server, so the page waits for the job.
pub fn in_background(job: impl FnOnce() + Send + 'static) {
    job();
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
