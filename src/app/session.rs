//! Everything that the window does, apart from being a window.

use std::time::Duration;

use anyhow::Result;
use toruslife::{
    catalog,
    engine::{EngineError, Gpu},
    model::{Density, Rect, Soup, Universe},
    render::{Picture, Pixel},
    simulation::{Simulation, SimulationError, Start},
};
use web_time::Instant;

use super::{
    Engines,
    canvas::{Canvas, Fitting},
    frames::GENERATIONS_A_LOOK,
    keys::Command,
    playback::{Motion, Playback},
    status::Status,
};

/// How often the title follows a running universe.
const TITLE_INTERVAL: Duration = Duration::from_millis(100);
/// The longest side of a soup that the 0 key makes on the plane.
const PLANE_SOUP_SIDE: u64 = 2048;

pub struct Session {
    pub canvas: Canvas,
    simulation: Simulation,
    playback: Playback,
    status: Status,
    engines: Engines,
    gpu: Gpu,
    /// What the user calls the start, unless it is a soup.
    name: String,
    /// Of the soups that the 0 key makes.
    density: Density,
    /// Why the last command did nothing, or the run stopped.
    refusal: Option<String>,
}

impl Session {
    /// A paused session that frames its start.
    pub fn new(
        mut simulation: Simulation,
        name: String,
        engines: Engines,
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        picture: Picture,
    ) -> Result<Self> {
        let mut session = Self {
            canvas: Canvas::new(gpu, format, simulation.universe(), picture),
            playback: Playback::paused(),
            status: Status::new(&mut simulation)?,
            engines,
            gpu: gpu.clone(),
            name,
            density: if let Start::Soup(soup) = simulation.start() { soup.density } else { Density::DEFAULT },
            refusal: None,
            simulation,
        };
        session.frame_start();
        Ok(session)
    }

    pub fn generation(&self) -> u128 {
        self.simulation.generation()
    }

    /// Carries out a command, unless it is one for the window itself.
    pub fn obey(&mut self, command: Command, pointer: Option<Pixel>) -> Result<()> {
        log::debug!("{command:?}");
        self.refusal = None;
        let (universe, speed, fitting) = (self.simulation.universe(), self.playback.speed(), self.canvas.fitting);
        match command {
            Command::Load(name) => {
                let entry = catalog::find(name).unwrap_or_else(|| catalog::nearest(name));
                self.load(Start::Document(entry.document()), entry.name)?;
            }
            Command::NewSoup => {
                let rect = match universe {
                    Universe::Torus(torus) => torus.rect(),
                    Universe::Plane => middle_of(self.canvas.camera().visible()),
                };
                self.load(Start::Soup(Soup { density: self.density, seed: Soup::fresh_seed(), rect }), "soup")?;
            }
            Command::Reset => self.reset()?,
            Command::SwitchUniverse => self.switch_universe(),
            Command::StartOrPause if self.playback.motion() == Motion::Paused => self.playback.start(universe),
            Command::StartOrPause => self.playback.pause(),
            Command::Step => self.playback.step_once(),
            Command::Faster => self.playback.set_speed(speed.faster(universe), universe),
            Command::Slower => self.playback.set_speed(speed.slower(), universe),
            Command::ZoomIn => self.canvas.zoom(pointer, 2.0),
            Command::ZoomOut => self.canvas.zoom(pointer, 0.5),
            Command::Look(direction) => self.canvas.look(direction),
            Command::Fit if fitting == Fitting::Always => {}
            Command::Fit => self.canvas.fitting = Fitting::Once,
            Command::KeepFitting if fitting == Fitting::Always => self.canvas.fitting = Fitting::No,
            Command::KeepFitting => self.canvas.fitting = Fitting::Always,
            Command::GridLines => self.canvas.toggle_grid_lines(),
            Command::FullScreen | Command::Quit => {}
        }
        if matches!(command, Command::StartOrPause | Command::Faster | Command::Slower) {
            self.status.restart_rate(&self.simulation);
        }
        Ok(())
    }

    fn load(&mut self, start: Start, name: &str) -> Result<()> {
        match self.simulation.load(start) {
            Err(SimulationError::DoesNotFit { .. }) => {
                self.refusal = Some(format!("{name} does not fit on this torus"))
            }
            Err(error @ SimulationError::Engine(EngineError::MemoryCap(_))) => self.refusal = Some(error.to_string()),
            outcome => {
                outcome?;
                name.clone_into(&mut self.name);
                self.stand_at_start();
                self.frame_start();
            }
        }
        Ok(())
    }

    fn reset(&mut self) -> Result<()> {
        self.simulation.reset()?;
        self.stand_at_start();
        let visible = self.canvas.camera().visible();
        if self.simulation.start().extent().is_some_and(|start| start.intersection(visible).is_none()) {
            self.frame_start();
        }
        Ok(())
    }

    fn switch_universe(&mut self) {
        let name = self.label();
        let engine = self.engines.other_than(self.simulation.universe(), self.simulation.rule(), &self.gpu);
        if let Err(error) = engine.map_err(SimulationError::from).and_then(|engine| self.simulation.move_to(engine)) {
            self.refusal = Some(error.to_string());
            return;
        }
        self.name = name;
        self.stand_at_start();
        self.playback.set_speed(self.playback.speed(), self.simulation.universe());
        self.frame_start();
    }

    fn stand_at_start(&mut self) {
        self.playback.pause();
        self.status.discard();
        self.canvas.frames.invalidate();
    }

    fn frame_start(&mut self) {
        self.canvas.frame(self.simulation.universe(), self.simulation.start().extent());
    }

    /// Does what is due, and says when something next will be.
    pub fn tick(&mut self) -> Result<Option<Instant>> {
        let frame_time = self.canvas.frames.interval;
        let stepping = match self.playback.advance(&mut self.simulation, frame_time) {
            Err(
                limit @ (SimulationError::EndOfTime
                | SimulationError::Engine(EngineError::OutOfReach | EngineError::MemoryCap(_))),
            ) => {
                self.playback.pause();
                self.refusal = Some(limit.to_string());
                None
            }
            outcome => outcome?,
        };

        let counted = self.status.reading().map_or(0, |reading| reading.generation);
        let interval = match (self.playback.motion(), self.canvas.fitting) {
            (Motion::Paused, _) | (_, Fitting::Once) => Duration::ZERO,
            (Motion::FullSpeed, _) if self.generation().abs_diff(counted) < GENERATIONS_A_LOOK => 10 * TITLE_INTERVAL,
            (_, Fitting::Always) => frame_time,
            (_, Fitting::No) => TITLE_INTERVAL,
        };
        let counting = self.status.update(&mut self.simulation, interval)?;
        if let Some(reading) = self.status.reading().filter(|_| !self.is_catching_up()) {
            self.canvas.follow(reading.measurement);
        }
        Ok(stepping.into_iter().chain(counting).min())
    }

    /// Whether it is paused, but has yet to take a step or to count the result.
    fn is_catching_up(&self) -> bool {
        self.playback.motion() == Motion::Paused
            && (self.playback.owes_steps() || !self.status.is_current(&self.simulation))
    }

    /// When to draw next, if the picture is out of date.
    pub fn frame_due(&self) -> Option<Instant> {
        self.canvas.frames.due(self.generation(), self.playback.motion())
    }

    /// Draws a frame, and has `present` show it.
    pub fn draw(&mut self, target: &wgpu::TextureView, present: impl FnOnce()) -> Result<()> {
        self.canvas.draw(&mut self.simulation, target, present)
    }

    fn label(&self) -> String {
        match self.simulation.start() {
            Start::Soup(soup) => format!("soup {} seed {}", soup.density, soup.seed),
            Start::Document(_) => self.name.clone(),
        }
    }

    /// The window's title, unless that must wait: "paused" promises that the numbers are final.
    pub fn title(&mut self) -> Option<String> {
        let reading = self.status.reading().filter(|_| !self.is_catching_up())?;
        let speed = self.playback.speed();
        let state = match (self.playback.motion(), self.status.rate()) {
            (Motion::Paused, _) => format!("paused ({speed})"),
            (_, Some(rate)) if rate < 0.8 * speed.rate() => format!("running ({speed}, reaching {rate:.0} gen/s)"),
            _ => format!("running ({speed})"),
        };
        Some(format!(
            "life | generation {} | population {} | {state} | {} | {} {} {}",
            reading.generation,
            reading.measurement.population,
            self.refusal.clone().unwrap_or_else(|| self.label()),
            self.simulation.rule(),
            self.simulation.universe(),
            self.simulation.engine().kind(),
        ))
    }
}

/// As much of the middle of a rectangle as a soup on the plane may cover.
fn middle_of(rect: Rect) -> Rect {
    let excess = |side: u64| (side.saturating_sub(PLANE_SOUP_SIDE) / 2) as i64;
    let (x, y) = (excess(rect.width()), excess(rect.height()));
    Rect { left: rect.left + x, top: rect.top + y, right: rect.right - x, bottom: rect.bottom - y }
}
