//! What each request comes to.

use std::rc::Rc;

use anyhow::{Result, ensure};
use toruslife::{
    catalog,
    format::Document,
    model::{Soup, Universe},
};

use super::{Dialog, Effect, NOT_SAVED, Session, errands::Purpose};
use crate::{
    app::{
        canvas::Fitting,
        history::History,
        playback::Motion,
        request::{Command, Request, Stroke},
    },
    platform,
};

impl Request {
    /// Whether it must come after all earlier requests that do. The others touch no cell.
    pub(super) fn keeps_its_turn(&self) -> bool {
        use Command::{Cancel, Colours, FullScreen, Graph, GridLines, Help, Look, Sidebar, Use, ZoomIn, ZoomOut};
        !matches!(
            self,
            Self::Command(
                Cancel
                    | Colours
                    | FullScreen
                    | Graph
                    | GridLines
                    | Help
                    | Look(_)
                    | Sidebar
                    | Use(_)
                    | ZoomIn
                    | ZoomOut
            ) | Self::Saved(_)
                | Self::AddShelves(_)
                | Self::Tell(_)
                | Self::Terminate
        )
    }

    /// Whether it leaves the present moment for another, or for good.
    pub(super) fn goes_elsewhere(&self) -> bool {
        use Command::{Load, New, NewSoup, Quit, Redo, Reset, Undo};
        matches!(
            self,
            Self::Command(Load(_) | New | NewSoup | Quit | Redo | Reset | Undo)
                | Self::JumpTo(_)
                | Self::Sow(_)
                | Self::Load(..)
                | Self::Open(_)
                | Self::QuitWithoutSaving
        )
    }

    pub(super) fn waits_for_a_save(&self) -> bool {
        matches!(self, Self::Save(_) | Self::Open(_) | Self::QuitWithoutSaving | Self::Command(Command::Quit))
    }

    /// Whether the user has gone on to something else by it, so that the last message can go.
    fn moves_on(&self) -> bool {
        !matches!(
            self,
            Self::Stroke(Stroke::Line(..) | Stroke::End)
                | Self::AddShelves(_)
                | Self::Command(Command::Look(_) | Command::ZoomIn | Command::ZoomOut)
        )
    }
}

impl Session {
    pub(super) fn obey(&mut self, request: Request) -> Result<()> {
        if request.moves_on() {
            (self.notice, self.shown.welcome) = (None, false);
        }
        match request {
            Request::Command(command) => self.obey_command(command)?,
            Request::SetSpeed(speed) => {
                self.playback.set_speed(speed, self.history.present().universe());
                self.status.restart_rate();
            }
            Request::JumpTo(generation) => self.jump_to(generation)?,
            Request::SetRule(rule) => self.set_rule(rule)?,
            Request::SetUniverse(universe) => self.set_universe(universe)?,
            Request::Sow(seed) => self.sow(seed)?,
            Request::Load(name, document, path) => {
                self.load_file(name, document)?;
                path.into_iter().for_each(|path| self.remember_file(path, false));
            }
            Request::Stroke(stroke) => self.draw(stroke)?,
            Request::Select(rect) => self.selection = rect,
            Request::Hold(document) => self.hold(document)?,
            Request::PasteText(text) => self.paste(&text)?,
            Request::Land(cell) => self.land(cell)?,
            Request::Open(path) => self.open(path),
            Request::Save(path) => self.save(path)?,
            Request::Saved(outcome) => self.finish_save(outcome),
            Request::QuitWithoutSaving => self.effects.push(Effect::Quit),
            Request::Terminate => self.terminate(),
            Request::AddShelves(shelves) => self.library.add(shelves),
            Request::Tell(message) => self.tell(message),
        }
        Ok(())
    }

    fn obey_command(&mut self, command: Command) -> Result<()> {
        log::debug!("{command:?}");
        let present = self.history.present().clone();
        let (universe, speed, fitting) = (present.universe(), self.playback.speed(), self.canvas.fitting);
        match command {
            Command::Load(name) => self.load_built_in(catalog::find(name).unwrap_or_else(|| catalog::nearest(name)))?,
            Command::NewSoup => self.sow(Soup::fresh_seed())?,
            Command::New => self.begin(Document::default().into(), "untitled".into(), present.rule(), universe)?,
            Command::SwitchUniverse if universe == Universe::Plane => self.set_universe(self.torus.into())?,
            Command::SwitchUniverse => self.set_universe(Universe::Plane)?,

            Command::StartOrPause => self.start_or_pause(),
            Command::Step => self.jump_to(present.generation().saturating_add(1))?,
            Command::StepBack => {
                self.pause();
                ensure!(present.generation() > present.first_generation(), "this is the start; undo goes further back");
                self.jump_to(present.generation() - 1)?;
            }
            Command::Reset => self.reset(),
            Command::AskGeneration => self.shown.asking_generation = true,
            Command::Faster => self.obey(Request::SetSpeed(speed.faster(universe)))?,
            Command::Slower => self.obey(Request::SetSpeed(speed.slower()))?,
            Command::Undo => self.retrace(History::undo),
            Command::Redo => self.retrace(History::redo),
            Command::Cancel => self.cancel(),

            Command::ZoomIn => self.canvas.zoom(2.0),
            Command::ZoomOut => self.canvas.zoom(0.5),
            Command::Look(direction) => self.canvas.pan(direction),
            Command::Fit if fitting == Fitting::Always => {}
            Command::Fit => self.canvas.fitting = Fitting::Once,
            Command::KeepFitting if fitting == Fitting::Always => self.canvas.fitting = Fitting::No,
            Command::KeepFitting => self.canvas.fitting = Fitting::Always,
            Command::GridLines => self.canvas.look.grid_lines ^= true,
            Command::Colours => self.canvas.look.changes ^= true,
            Command::Graph => self.shown.graph ^= true,
            Command::Sidebar => self.shown.sidebar ^= true,
            Command::Help => self.shown.help ^= true,
            Command::FullScreen => self.effects.push(Effect::FullScreen),

            Command::Use(tool) => (self.tool, self.held) = (tool, None),
            Command::SelectAll => self.send_for(universe.rect(), Purpose::Select),
            Command::Copy => self.send_for(self.selected()?, Purpose::Copy),
            Command::Cut => self.send_for(self.selected()?, Purpose::Cut),
            Command::Paste => self.effects.push(Effect::Paste),
            Command::Clear => self.clear(self.selected()?),
            Command::RandomFill => self.fill(self.selected()?)?,
            Command::Turn(symmetry) => self.turn(symmetry)?,
            Command::Identify => self.send_for(self.rect_to_identify(), Purpose::Identify),

            Command::Open if platform::IS_DESKTOP => self.shown.dialog = Some(Dialog::Open),
            Command::Open => platform::browse_to_open(&self.mailbox),
            Command::Save => self.shown.dialog = Some(Dialog::Save),
            Command::SavePicture => self.shown.dialog = Some(Dialog::SavePicture),
            Command::Quit if !platform::IS_DESKTOP => {}
            Command::Quit if self.history.has_unsaved_edits() => self.shown.dialog = Some(Dialog::Unsaved),
            Command::Quit => self.effects.push(Effect::Quit),
        }
        Ok(())
    }

    pub(super) fn pause(&mut self) {
        self.playback.pause();
        self.history.close();
        self.ink = None;
    }

    fn start_or_pause(&mut self) {
        let present = self.history.present();
        if self.playback.motion() == Motion::Paused {
            self.playback.start(present.universe());
            return self.status.restart_rate();
        }
        // On a torus one more generation is cheap, and lets the still picture show births and deaths.
        if self.playback.is_a_blur() && self.history.wants_previous && present.universe() != Universe::Plane {
            self.history.extend_run();
        }
        self.pause();
    }

    fn jump_to(&mut self, generation: u128) -> Result<()> {
        let first = self.history.present().first_generation();
        ensure!(generation >= first, "this run starts at generation {first}");
        self.pause();
        self.history.go_to(self.history.present().at(generation));
        Ok(())
    }

    fn retrace(&mut self, undo_or_redo: fn(&mut History)) {
        self.pause();
        undo_or_redo(&mut self.history);
        // Another run's cells may be far from where it started.
        if !Rc::ptr_eq(self.history.present().beginning(), &self.framed) && self.canvas.fitting == Fitting::No {
            self.canvas.fitting = Fitting::Once;
        }
    }

    fn reset(&mut self) {
        self.pause();
        let start = self.history.present().edited_start();
        let visible = self.canvas.camera().visible();
        let universe = start.universe();
        let is_in_view = |extent| super::editing::copies(universe, extent, visible).next().is_some();
        if let Some(extent) =
            start.beginning().start.extent().filter(|&extent| !start.is_edited() && !is_in_view(extent))
        {
            self.canvas.frame(universe, Some(extent));
        }
        self.history.go_to(start);
    }

    /// Gives up the latest thing that can be.
    fn cancel(&mut self) {
        if self.shown.help {
            self.shown.help = false;
        } else if self.history.is_on_a_long_journey() {
            if self.stop_waiting() {
                self.tell(Err(NOT_SAVED.into()));
            }
            self.pause();
            self.history.stop_short();
        } else if self.held.take().is_none() {
            self.selection = None;
        }
    }
}
