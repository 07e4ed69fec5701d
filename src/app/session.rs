//! Everything that the window does, apart from being a window.

use std::time::Duration;

use anyhow::Result;
use toruslife::{
    catalog,
    engine::Gpu,
    model::{Density, Soup},
    render::{Camera, Picture, Pixel, Renderer},
    simulation::{Simulation, SimulationError, Start},
};
use web_time::Instant;

use super::{
    DEVICE_POLL,
    keys::{Command, Direction},
    speed::{Clock, Speed},
    status::Status,
};

/// How often the title follows a running universe.
const TITLE_INTERVAL: Duration = Duration::from_millis(100);
/// At full speed, stepping gets this many times as long as drawing took, up to a limit.
const STEPPING_SHARE: u32 = 9;
const LONGEST_BETWEEN_FRAMES: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
enum Fitting {
    No,
    /// As soon as the cells have been counted.
    Once,
    Always,
}

pub struct Session {
    simulation: Simulation,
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
    /// The display's time for a frame.
    frame_time: Duration,
    /// What the picture shows, unless that must be drawn again at once.
    drawn_generation: Option<u128>,
    next_frame: Instant,
}

impl Session {
    /// A paused session that frames its start.
    pub fn new(
        mut simulation: Simulation,
        name: String,
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        picture: Picture,
    ) -> Result<Self> {
        let now = Instant::now();
        let mut session = Self {
            name,
            density: if let Start::Soup(soup) = simulation.start() { soup.density } else { Density::DEFAULT },
            refusal: None,
            status: Status::new(&mut simulation)?,
            speed: Speed::DEFAULT,
            clock: None,
            steps: 0,
            next_step: now,
            camera: Camera::new(simulation.torus(), picture, 1.0),
            renderer: Renderer::new(gpu, format),
            fitting: Fitting::No,
            frame_time: Duration::from_secs(1) / 60,
            drawn_generation: None,
            next_frame: now,
            simulation,
        };
        session.frame_start();
        Ok(session)
    }

    /// Starts running, close enough to see single cells.
    pub fn run_close_up(&mut self) -> Result<()> {
        let close = Camera::new(self.simulation.torus(), self.camera.picture(), 4.0);
        if close.pixels_per_cell() > self.camera.pixels_per_cell() {
            self.camera = close;
        }
        self.obey(Command::StartOrPause, None)
    }

    pub fn set_frame_time(&mut self, frame_time: Duration) {
        self.frame_time = frame_time;
    }

    pub fn resize(&mut self, picture: Picture) {
        self.camera.resize(picture);
        self.drawn_generation = None;
    }

    /// The picture must be drawn again, though nothing in it has changed.
    pub fn forget_picture(&mut self) {
        self.drawn_generation = None;
    }

    /// The camera, for the user to move. That ends any fitting.
    pub fn steer(&mut self) -> &mut Camera {
        self.fitting = Fitting::No;
        self.drawn_generation = None;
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
                let soup =
                    Soup { density: self.density, seed: Soup::fresh_seed(), rect: self.simulation.torus().rect() };
                self.load(Start::Soup(soup), "")?;
            }
            Command::Reset => {
                self.simulation.reset()?;
                self.stand_at_start();
            }
            Command::StartOrPause => {
                self.clock = self.clock.is_none().then(|| Clock::started(Instant::now()));
                self.set_speed(self.speed);
            }
            Command::Step => {
                self.clock = None;
                self.steps += 1;
            }
            Command::Faster => self.set_speed(self.speed.faster()),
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
                self.drawn_generation = None;
            }
            Command::FullScreen | Command::Quit => {}
        }
        Ok(())
    }

    fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.next_step = Instant::now();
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

    fn stand_at_start(&mut self) {
        (self.clock, self.steps, self.drawn_generation) = (None, 0, None);
        self.status.discard();
    }

    fn frame_start(&mut self) {
        self.camera.fit(self.simulation.start().extent().unwrap_or(self.simulation.torus().rect()));
    }

    /// Does what is due, and says when something next will be.
    pub fn tick(&mut self) -> Result<Option<Instant>> {
        let stepping = self.step()?;
        let interval = match (&self.clock, self.fitting) {
            (None, _) | (_, Fitting::Once) => Duration::ZERO,
            (Some(_), Fitting::Always) => self.frame_time,
            (Some(_), Fitting::No) => TITLE_INTERVAL,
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
            Some(clock) => clock.due(self.speed, now),
        };
        // Two submissions may be ahead of a frame on the device.
        let done = self.simulation.advance(due, self.frame_time / 2)?;
        self.steps = self.steps.saturating_sub(done);
        self.next_step = if done == 0 && due > 0 { now + DEVICE_POLL } else { now };
        if let Some(clock) = &mut self.clock {
            clock.pay(done);
            if done == due {
                self.next_step = clock.next(self.speed).max(now + self.frame_time);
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
        self.camera.fit(reading.measurement.bounds.unwrap_or(self.simulation.torus().rect()));
        if self.fitting == Fitting::Once {
            self.fitting = Fitting::No;
        }
        if self.camera != before {
            self.drawn_generation = None;
        }
    }

    /// When to draw next, if the picture is out of date.
    pub fn frame_due(&self) -> Option<Instant> {
        match self.drawn_generation {
            Some(generation) if generation == self.simulation.generation() => None,
            Some(_) if self.clock.is_some() => Some(self.next_frame),
            _ => Some(Instant::now()),
        }
    }

    /// Draws a frame. `present` shows it, and counts towards what a frame costs.
    pub fn draw(&mut self, target: &wgpu::TextureView, present: impl FnOnce()) -> Result<()> {
        let start = Instant::now();
        self.renderer.draw(self.simulation.engine(), &self.camera, target)?;
        present();
        self.drawn_generation = Some(self.simulation.generation());
        self.next_frame = start + self.frame_time;
        if self.speed == Speed::Full {
            let stepping = (STEPPING_SHARE * start.elapsed()).min(LONGEST_BETWEEN_FRAMES);
            self.next_frame = self.next_frame.max(Instant::now() + stepping);
        }
        Ok(())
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
            (Some(_), Some(rate)) if !matches!(self.speed, Speed::PerSecond(wanted) if rate > 0.8 * f64::from(wanted)) =>
            {
                format!("running ({}, reaching {rate:.0} gen/s)", self.speed)
            }
            (Some(_), _) => format!("running ({})", self.speed),
        };
        let name = match self.simulation.start() {
            Start::Soup(soup) => format!("soup {} seed {}", soup.density, soup.seed),
            Start::Document(_) => self.name.clone(),
        };
        Some(format!(
            "life | generation {} | population {} | {state} | {} | {} {} {}",
            reading.generation,
            reading.measurement.population,
            self.refusal.as_ref().unwrap_or(&name),
            self.simulation.rule(),
            self.simulation.torus(),
            self.simulation.engine().kind(),
        ))
    }
}
