//! Handing each request, and the cells that it has waited for, to the parts that it concerns.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use toruslife::{
    analysis::Selection,
    catalog,
    engine::{Change, check_rule},
    model::{Cells, Rect, Rule, Soup, Universe},
};

use super::{
    Dialog, Effect, Session, beginnings, clipboard,
    edited_cells::EditedCells,
    editor::erasures,
    files, identifying,
    queue::{Answer, Purpose},
    state::NOT_SAVED,
    turn::Turn,
};
use crate::{
    app::{
        canvas::Fitting,
        history::{Beginning, History, Moment},
        playback::Motion,
        request::{Adjustment, Command, Overlay, Request},
        speed::Speed,
    },
    platform,
};

impl Session {
    pub(super) fn dispatch(&mut self, request: Request) -> Result<()> {
        if request.dismisses_notice() {
            (self.feedback.notice, self.shown.welcome) = (None, false);
        }
        match request {
            Request::Command(command) => self.command(command)?,
            Request::Adjust(adjustment) => self.adjust(adjustment),
            Request::SetSpeed(speed) => self.set_speed(speed),
            Request::JumpTo(generation) => self.jump_to(generation)?,
            Request::SetRule(rule) => self.set_rule(rule)?,
            Request::SetUniverse(universe) => self.set_universe(universe)?,
            Request::Sow(seed) => self.sow(seed)?,
            Request::Load(name, document, path) => {
                self.begin(beginnings::file(name, document, self.history.present(), self.torus)?);
                if let Some(path) = path {
                    self.files.note_opened(path, self.history.present());
                }
            }

            Request::Stroke(stroke) => self.editor.draw(stroke, &mut self.history, &mut self.queue)?,
            Request::Select(rect) => self.editor.selection = rect,
            Request::Hold(document) => self.editor.hold(document, &self.history, &mut self.feedback)?,
            Request::PasteText(text) => {
                self.editor.hold(clipboard::pattern_in(&text)?, &self.history, &mut self.feedback)?
            }
            Request::PutDown(cell) => self.editor.put_down(cell, &mut self.history)?,

            Request::Open(path) => {
                self.shown.dialog = None;
                self.files.open(path);
            }
            Request::Save(path) => {
                self.shown.dialog = None;
                files::begin_save(path, self.history.present().universe(), &mut self.queue)?;
            }
            Request::Saved(outcome) => {
                self.files.finish_save(outcome.is_ok());
                // Whoever meant to save and quit should see that the save failed.
                if outcome.is_err() {
                    self.queue.cancel_quitting();
                }
                self.feedback.tell(outcome);
            }
            Request::QuitWithoutSaving => self.feedback.effects.push(Effect::Quit),
            Request::Terminate => self.terminate(),
            Request::AddCategories(categories) => self.library.add(categories),
            Request::Tell(message) => self.feedback.tell(message),
        }
        Ok(())
    }

    pub(super) fn adjust(&mut self, adjustment: Adjustment) {
        match adjustment {
            Adjustment::Resize(picture) => self.canvas.resize(picture),
            Adjustment::Point(pixel) => self.canvas.pointer = pixel,
            Adjustment::Pan(by) => self.canvas.take_camera().pan(by),
            Adjustment::Zoom(factor) => self.canvas.zoom(factor),
            Adjustment::Pinch(anchor, factor) => self.canvas.take_camera().zoom_about(anchor, factor),
            Adjustment::CentreOn(cell) => self.canvas.take_camera().centre_on(cell.into()),
            Adjustment::Overview(camera) => self.canvas.overview = camera,
            Adjustment::Palette(palette) => self.canvas.look.palette = palette,
            Adjustment::Sidebar(is_shown) => self.shown.sidebar = is_shown,
            Adjustment::Minimap(is_shown) => self.shown.minimap = is_shown,
            Adjustment::Density(density) => self.editor.density = density,
            Adjustment::Dismiss(Overlay::Welcome) => self.shown.welcome = false,
            Adjustment::Dismiss(Overlay::Notice) => self.feedback.notice = None,
            Adjustment::Dismiss(Overlay::Dialog) => self.shown.dialog = None,
            Adjustment::Dismiss(Overlay::GenerationPrompt) => self.shown.asking_generation = false,
        }
    }

    pub(super) fn deliver(&mut self, answer: Answer) -> Result<()> {
        match answer {
            Answer::Cells(cells, rect, purpose) => self.deliver_cells(cells, rect, purpose)?,
            Answer::Picture(image, path) => self.files.write_picture(image, path, &mut self.feedback),
        }
        Ok(())
    }

    fn deliver_cells(&mut self, cells: Option<Cells>, rect: Rect, purpose: Purpose) -> Result<()> {
        let present = self.history.present().clone();
        let universe = present.universe();
        let made_whole = || cells.clone().map(|cells| universe.made_whole(cells));
        let bounds = || made_whole().map_or(Some(rect), |cells| cells.measure().bounds);
        let all =
            || cells.clone().context("that is too many cells for the window to copy; `life run` has no such limit");
        match purpose {
            Purpose::Fit => self.canvas.frame(universe, bounds()),
            Purpose::Select => self.editor.selection = Some(bounds().context("there are no live cells to select")?),
            Purpose::Address => self.edited = Some(EditedCells { moment: present, cells: made_whole() }),
            Purpose::Copy => clipboard::copy(all()?, present.rule(), &mut self.feedback)?,
            Purpose::Cut => {
                clipboard::copy(all()?, present.rule(), &mut self.feedback)?;
                self.history.change(erasures(rect, universe));
            }
            Purpose::Identify => {
                let setup = self.selection().setup(self.history.document_of(all()?)?)?;
                self.feedback.tell(Ok("Identifying…".into()));
                self.mailbox.work(move || Ok(Request::Tell(Ok(identifying::describe(setup)?))));
            }
            Purpose::Turn(symmetry) => {
                let turn = Turn::of(all()?, rect, symmetry)?;
                self.queue.read_cells(turn.to, Purpose::FinishTurn(Box::new(turn)));
            }
            Purpose::FinishTurn(turn) => {
                self.editor.finish_turn(*turn, all()?.measure().population, &mut self.history, &mut self.feedback);
            }
            Purpose::Stroke(cell) => {
                self.editor.begin_stroke(cell, all()?.measure().population > 0, &mut self.history)?
            }
            Purpose::MoveTo(universe) => self.move_to(universe, all()?)?,
            Purpose::Save(path) => {
                self.files.write_pattern(self.history.document_of(all()?)?, path, &present, &mut self.feedback)?;
            }
        }
        Ok(())
    }

    fn command(&mut self, command: Command) -> Result<()> {
        log::debug!("{command:?}");
        let present = self.history.present().clone();
        let (universe, speed, fitting) = (present.universe(), self.playback.speed(), self.canvas.fitting);
        match command {
            Command::Load(name) => {
                let entry = catalog::find(name).unwrap_or_else(|| catalog::nearest(name));
                self.begin(beginnings::built_in(entry, &present)?);
            }
            Command::NewSoup => self.sow(Soup::fresh_seed())?,
            Command::New => self.begin(beginnings::empty(&present)?),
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
            Command::Faster => self.set_speed(speed.faster(universe)),
            Command::Slower => self.set_speed(speed.slower()),
            Command::Undo => self.move_in_history(History::undo),
            Command::Redo => self.move_in_history(History::redo),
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
            Command::FullScreen => self.feedback.effects.push(Effect::FullScreen),

            Command::Use(tool) => (self.editor.tool, self.editor.held) = (tool, None),
            Command::SelectAll => self.queue.read_cells(universe.rect(), Purpose::Select),
            Command::Copy => self.queue.read_cells(self.editor.selected()?, Purpose::Copy),
            Command::Cut => self.queue.read_cells(self.editor.selected()?, Purpose::Cut),
            Command::Paste => self.feedback.effects.push(Effect::Paste),
            Command::Clear => self.history.change(erasures(self.editor.selected()?, universe)),
            Command::RandomFill => self.editor.fill(&mut self.history)?,
            Command::Turn(symmetry) => self.editor.turn(symmetry, &self.history, &mut self.queue)?,
            Command::Identify => self.queue.read_cells(self.selection().rect(), Purpose::Identify),

            Command::Open if platform::IS_DESKTOP => self.shown.dialog = Some(Dialog::Open),
            Command::Open => platform::browse_to_open(&self.mailbox),
            Command::Save => self.shown.dialog = Some(Dialog::Save),
            Command::SavePicture => self.shown.dialog = Some(Dialog::SavePicture),
            Command::Quit if !platform::IS_DESKTOP => {}
            Command::Quit if self.history.has_unsaved_edits() => self.shown.dialog = Some(Dialog::Unsaved),
            Command::Quit => self.feedback.effects.push(Effect::Quit),
        }
        Ok(())
    }

    fn start_or_pause(&mut self) {
        let present = self.history.present();
        if self.playback.motion() == Motion::Paused {
            self.playback.start(present.universe());
            return self.status.restart_rate();
        }
        // On a torus one more generation is cheap, and lets the still picture show births and deaths.
        if self.playback.is_too_fast_for_colour() && self.history.wants_previous && present.universe().is_bounded() {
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

    fn move_in_history(&mut self, undo_or_redo: fn(&mut History)) {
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
        let is_in_view = |extent| universe.copies(extent, visible).next().is_some();
        if let Some(extent) =
            start.beginning().start.extent().filter(|&extent| !start.is_edited() && !is_in_view(extent))
        {
            self.canvas.frame(universe, Some(extent));
        }
        self.history.go_to(start);
    }

    /// Cancels the first of these that there is: the help, a long seek, the held pattern, the selection.
    fn cancel(&mut self) {
        if self.shown.help {
            self.shown.help = false;
        } else if self.history.is_in_long_seek() {
            if self.queue.clear() {
                self.feedback.tell(Err(NOT_SAVED.into()));
            }
            self.pause();
            self.history.stop_seek();
        } else if self.editor.held.take().is_none() {
            self.editor.selection = None;
        }
    }

    fn selection(&self) -> Selection {
        let present = self.history.present();
        Selection { universe: present.universe(), rule: present.rule(), part: self.editor.selection }
    }

    fn set_speed(&mut self, speed: Speed) {
        self.playback.set_speed(speed, self.history.present().universe());
        self.status.restart_rate();
    }

    fn begin(&mut self, beginning: Beginning) {
        self.pause();
        self.history.go_to(Moment::first(beginning));
    }

    fn sow(&mut self, seed: u64) -> Result<()> {
        self.begin(beginnings::soup(self.editor.density, seed, self.history.present(), &self.canvas)?);
        Ok(())
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        check_rule(rule, self.history.present().universe())?;
        if rule != self.history.present().rule() {
            self.history.change([Change::Rule(rule)]);
        }
        Ok(())
    }

    /// Carries the cells over, or sows an untouched soup again.
    fn set_universe(&mut self, universe: Universe) -> Result<()> {
        let present = self.history.present();
        check_rule(present.rule(), universe)?;
        if universe == present.universe() {
            return Ok(());
        }
        match beginnings::soup_sown_again(present, universe) {
            Some(beginning) => self.begin(beginning?),
            None => self.queue.read_cells(present.universe().rect(), Purpose::MoveTo(universe)),
        }
        Ok(())
    }

    /// Makes the present cells the start of a run in another universe.
    fn move_to(&mut self, universe: Universe, cells: Cells) -> Result<()> {
        let mut document = self.history.document_of(cells)?;
        let cut = document.move_to(universe);
        // The new torus is the user's choice, and not a file's.
        document.header.torus = None;
        let present = self.history.present();
        let moved = present.carried_over(beginnings::of(document, self.name(), present.rule(), universe)?);
        self.pause();
        self.history.go_to(moved);
        self.feedback.tell_of_cut(cut);
        Ok(())
    }

    fn terminate(&mut self) {
        self.pause();
        if self.history.is_in_long_seek() {
            self.queue.clear();
            self.history.stop_seek();
        }
        if self.history.has_unsaved_edits() {
            let path = files::rescue_path(self.history.present().universe());
            log::warn!("stopped with unsaved edits, which go to {}", path.display());
            self.queue.push(Request::Save(path));
        }
        self.queue.push(Request::QuitWithoutSaving);
    }
}
