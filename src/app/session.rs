//! Everything that the window does, apart from being a window.

use std::time::Duration;

use anyhow::Result;
use toruslife::{
    catalog,
    engine::{EngineError, EngineKind, Gpu},
    model::{Density, Measurement, Rect, Soup, Universe},
    render::{Camera, Picture, Pixel, Renderer},
    simulation::{Simulation, SimulationError, Start},
};
use web_time::Instant;

use super::{
    DEVICE_POLL, Engines,
    frames::{Frames, GENERATIONS_A_LOOK, Motion},
    keys::{Command, Direction},
    speed::{Clock, Speed},
    status::{Reading, Status},
};

/// How often the title follows a running universe.
const TITLE_INTERVAL: Duration = Duration::from_millis(100);
/// The longest side of a soup that the 0 key makes on the plane.
const PLANE_SOUP_SIDE: u64 = 2048;

#[derive(Clone, Copy, PartialEq)]
enum Fitting {
    No,
    /// As soon as the cells have been counted.
    Once,
    Always,
}

pub struct Session {
    simulation: Simulation,
    engines: Engines,
    gpu: Gpu,
    /// What the user calls the start, unless it is a soup.
    name: String,
    /// Of the soups that the 0 key makes.
    density: Density,
    /// Why the last command did nothing.
    refusal: Option<String>,
    status: Status,

    speed: Speed,
    /// Present while running.
    clock: Option<Clock>,
    /// Single steps that have been asked for and not yet taken.
    steps: u128,
    next_step: Instant,

    camera: Camera,
    renderer: Renderer,
    fitting: Fitting,
    frames: Frames,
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
        let now = Instant::now();
        let mut session = Self {
            engines,
            gpu: gpu.clone(),
            name,
            density: if let Start::Soup(soup) = simulation.start() { soup.density } else { Density::DEFAULT },
            refusal: None,
            status: Status::new(&mut simulation)?,
            speed: Speed::DEFAULT,
            clock: None,
            steps: 0,
            next_step: now,
            camera: Camera::new(simulation.universe(), picture, 1.0),
            renderer: Renderer::new(gpu, format),
            fitting: Fitting::No,
            frames: Frames::new(),
            simulation,
        };
        session.frame_start();
        Ok(session)
    }

    /// Starts running, close enough to see single cells.
    pub fn run_close_up(&mut self) -> Result<()> {
        let close = Camera::new(self.simulation.universe(), self.camera.picture(), 4.0);
        if close.pixels_per_cell() > self.camera.pixels_per_cell() {
            self.camera = close;
        }
        self.obey(Command::StartOrPause, None)
    }

    pub fn set_frame_time(&mut self, frame_time: Duration) {
        self.frames.interval = frame_time;
    }

    pub fn resize(&mut self, picture: Picture) {
        self.camera.resize(picture);
        self.frames.invalidate();
    }

    /// The picture must be drawn again, though nothing in it has changed.
    pub fn forget_picture(&mut self) {
        self.frames.invalidate();
    }

    /// The camera, for the user to move. That ends any fitting.
    pub fn steer(&mut self) -> &mut Camera {
        self.fitting = Fitting::No;
        self.frames.invalidate();
        &mut self.camera
    }

    pub fn simulation(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// Carries out a command, unless it is one for the window itself.
    pub fn obey(&mut self, command: Command, pointer: Option<Pixel>) -> Result<()> {
        log::debug!("{command:?}");
        self.refusal = None;
        let middle = self.camera.middle();
        match command {
            Command::Load(name) => {
                let entry = catalog::find(name).unwrap_or_else(|| catalog::nearest(name));
                self.load(Start::Document(entry.document()), entry.name)?;
            }
            Command::NewSoup => {
                let rect = match self.simulation.universe() {
                    Universe::Torus(torus) => torus.rect(),
                    Universe::Plane => middle_of(self.camera.visible()),
                };
                self.load(Start::Soup(Soup { density: self.density, seed: Soup::fresh_seed(), rect }), "the soup")?;
            }
            Command::Reset => {
                self.simulation.reset()?;
                self.stand_at_start();
                if self
                    .simulation
                    .start()
                    .extent()
                    .is_some_and(|start| start.intersection(self.camera.visible()).is_none())
                {
                    self.frame_start();
                }
            }
            Command::SwitchUniverse => self.switch_universe(),
            Command::StartOrPause if self.clock.is_some() => self.clock = None,
            Command::StartOrPause => self.start_clock(),
            Command::Step => {
                self.clock = None;
                self.steps += 1;
            }
            Command::Faster => self.set_speed(self.speed.faster(self.simulation.universe())),
            Command::Slower => self.set_speed(self.speed.slower()),
            Command::ZoomIn => self.steer().zoom_about(pointer.unwrap_or(middle), 2.0),
            Command::ZoomOut => self.steer().zoom_about(pointer.unwrap_or(middle), 0.5),
            Command::Look(direction) => {
                let stride = (middle.x.min(middle.y) / 4.0).ceil();
                self.steer().pan(match direction {
                    Direction::Left => Pixel { x: stride, y: 0.0 },
                    Direction::Right => Pixel { x: -stride, y: 0.0 },
                    Direction::Up => Pixel { x: 0.0, y: stride },
                    Direction::Down => Pixel { x: 0.0, y: -stride },
                });
            }
            Command::Fit if self.fitting == Fitting::Always => {}
            Command::Fit => self.fitting = Fitting::Once,
            Command::KeepFitting => {
                self.fitting = if self.fitting == Fitting::Always { Fitting::No } else { Fitting::Always }
            }
            Command::GridLines => {
                self.renderer.grid_lines ^= true;
                self.frames.invalidate();
            }
            Command::FullScreen | Command::Quit => {}
        }
        Ok(())
    }

    fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        if self.clock.is_some() {
            self.start_clock();
        }
    }

    fn start_clock(&mut self) {
        self.next_step = Instant::now();
        self.clock = Some(Clock::started(self.speed, self.simulation.universe(), self.next_step));
        self.status.restart_rate(&self.simulation);
    }

    fn load(&mut self, start: Start, name: &str) -> Result<()> {
        match self.simulation.load(start) {
            Err(SimulationError::DoesNotFit { .. }) => {
                self.refusal = Some(format!("{name} does not fit on this torus"))
            }
            outcome => {
                outcome?;
                name.clone_into(&mut self.name);
                self.stand_at_start();
                self.frame_start();
            }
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
        let universe = self.simulation.universe();
        (self.name, self.speed) = (name, self.speed.within(universe));
        self.camera = Camera::new(universe, self.camera.picture(), 1.0);
        self.stand_at_start();
        self.frame_start();
    }

    fn stand_at_start(&mut self) {
        (self.clock, self.steps) = (None, 0);
        self.frames.invalidate();
        self.status.discard();
    }

    fn frame_start(&mut self) {
        self.frame(self.simulation.start().extent());
    }

    fn frame(&mut self, cells: Option<Rect>) {
        let all = self.simulation.universe().torus().map_or(Rect::centred(1, 1), |torus| torus.rect());
        self.camera.fit(cells.unwrap_or(all));
    }

    fn motion(&self) -> Motion {
        match (&self.clock, self.speed) {
            (None, _) => Motion::Paused,
            (Some(_), Speed::Full) => Motion::FullSpeed,
            (Some(_), _) => Motion::Paced,
        }
    }

    /// Does what is due, and says when something next will be.
    pub fn tick(&mut self) -> Result<Option<Instant>> {
        let stepping = self.step()?;
        let just_counted =
            |reading: Reading| self.simulation.generation() < reading.generation.saturating_add(GENERATIONS_A_LOOK);
        let interval = match (self.motion(), self.fitting) {
            (Motion::Paused, _) | (_, Fitting::Once) => Duration::ZERO,
            (Motion::FullSpeed, _) if self.status.reading().is_some_and(just_counted) => 10 * TITLE_INTERVAL,
            (_, Fitting::Always) => self.frames.interval,
            (_, Fitting::No) => TITLE_INTERVAL,
        };
        let counting = self.status.update(&mut self.simulation, interval)?;
        self.fit();
        Ok(stepping.into_iter().chain(counting).min())
    }

    fn step(&mut self) -> Result<Option<Instant>> {
        let now = Instant::now();
        let due = match &mut self.clock {
            _ if self.steps > 0 => self.steps,
            None => return Ok(None),
            Some(_) if now < self.next_step => return Ok(Some(self.next_step)),
            Some(clock) => clock.due(now),
        };
        // Two submissions may be ahead of a frame on the device.
        let done = match self.simulation.advance(due, self.frames.interval / 2) {
            Err(
                limit @ (SimulationError::EndOfTime
                | SimulationError::Engine(EngineError::OutOfReach | EngineError::MemoryCap(_))),
            ) => {
                (self.clock, self.steps, self.refusal) = (None, 0, Some(limit.to_string()));
                return Ok(None);
            }
            outcome => outcome?,
        };
        self.steps = self.steps.saturating_sub(done);
        let device_is_busy = done == 0 && self.simulation.engine().kind() == EngineKind::Gpu;
        self.next_step = if device_is_busy { now + DEVICE_POLL } else { now };
        if let Some(clock) = &mut self.clock {
            clock.pay(done);
            if done == due {
                self.next_step = clock.next().max(now + self.frames.interval);
            }
        }
        Ok(Some(self.next_step))
    }

    fn fit(&mut self) {
        let settled = self.clock.is_some() || self.status.is_current(&self.simulation);
        let Some(reading) = self.status.reading().filter(|_| settled && self.fitting != Fitting::No) else {
            return;
        };
        let before = self.camera;
        let (Measurement { population, bounds }, whole) = (reading.measurement, self.simulation.universe().rect());
        // The box of a small pattern that is crossing a seam spans the torus. Wait until it is over.
        let spans = |side: u64, whole: u64| side == whole && population < u128::from(whole / 8);
        if self.fitting == Fitting::Always
            && bounds.is_some_and(|rect| spans(rect.width(), whole.width()) || spans(rect.height(), whole.height()))
        {
            return;
        }
        self.frame(bounds);
        if self.fitting == Fitting::Once {
            self.fitting = Fitting::No;
        }
        if self.camera != before {
            self.frames.invalidate();
        }
    }

    /// When to draw next, if the picture is out of date.
    pub fn frame_due(&self) -> Option<Instant> {
        self.frames.due(self.simulation.generation(), self.motion())
    }

    /// Draws a frame, and has `present` show it.
    pub fn draw(&mut self, target: &wgpu::TextureView, present: impl FnOnce()) -> Result<()> {
        let start = Instant::now();
        self.renderer.draw(self.simulation.engine(), &self.camera, target)?;
        let drawing = start.elapsed();
        present();
        // Software does its work while presenting. Hardware only waits for the display.
        self.frames.record(
            self.simulation.generation(),
            start,
            if self.gpu.is_software() { start.elapsed() } else { drawing },
        );
        Ok(())
    }

    fn label(&self) -> String {
        match self.simulation.start() {
            Start::Soup(soup) => format!("soup {} seed {}", soup.density, soup.seed),
            Start::Document(_) => self.name.clone(),
        }
    }

    /// The window's title, unless that must wait for a count.
    pub fn title(&mut self) -> Option<String> {
        let reading = self.status.reading()?;
        let state = match (&self.clock, self.status.rate()) {
            // "Paused" promises that the numbers beside it are final.
            (None, _) if self.steps > 0 || !self.status.is_current(&self.simulation) => {
                return None;
            }
            (None, _) => format!("paused ({})", self.speed),
            (Some(_), Some(rate)) if rate < 0.8 * self.speed.rate() => {
                format!("running ({}, reaching {rate:.0} gen/s)", self.speed)
            }
            (Some(_), _) => format!("running ({})", self.speed),
        };
        let name = self.label();
        Some(format!(
            "life | generation {} | population {} | {state} | {} | {} {} {}",
            reading.generation,
            reading.measurement.population,
            self.refusal.as_ref().unwrap_or(&name),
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
