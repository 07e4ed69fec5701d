//! Taking a simulation to its end, and looking at it on the way.

use std::time::{Duration, Instant};

use anyhow::Result;
use toruslife::{
    Simulation, SimulationError, analysis,
    engine::Until,
    format::Draft,
    model::{Rect, Torus},
    render::Film,
};

use super::{
    Args,
    outputs::Outputs,
    sampling::{FRAMES, MARKS, interval_for},
};
use crate::cli::{
    pictures::PictureOutput,
    plots::{Chart, ChartStyle, Trace},
    progress::Progress,
    report::Reporter,
    result_file::Completion,
};

#[derive(PartialEq)]
pub enum Outcome {
    Finished,
    Interrupted,
}

pub struct Run<'a> {
    args: &'a Args,
    pub simulation: Simulation,
    /// The generation to reach.
    end: u128,
    named_torus: Option<Torus>,
    reporter: Reporter,
    outputs: Outputs<'a>,
    film: Option<Film<Draft>>,
    trace: Option<Trace>,
    stepping: Duration,
}

impl<'a> Run<'a> {
    /// Does what should fail, or should not be timed, before a long run.
    pub fn new(
        args: &'a Args,
        mut simulation: Simulation,
        generations: u128,
        default_torus: bool,
        reporter: Reporter,
        outputs: Outputs<'a>,
    ) -> Result<Self> {
        let (end, named_torus) =
            (simulation.generation_after(generations)?, simulation.universe().torus().filter(|_| !default_torus));
        if let Some(picture) = &outputs.picture {
            picture.framing(simulation.universe(), picture.fixed_region(named_torus), None)?;
        }
        simulation.wait(Until::Prepared(args.every.map_or(generations, |every| every.min(generations))))?;
        let trace = outputs.plot.is_some().then(Trace::default);
        Ok(Self { args, simulation, end, named_torus, reporter, outputs, film: None, trace, stepping: Duration::ZERO })
    }

    /// Steps until the end or a signal, and makes every report but the last.
    pub fn step(&mut self) -> Result<Outcome> {
        if self.args.until_settled && self.settle()? == Outcome::Interrupted {
            return Ok(Outcome::Interrupted);
        }
        let is_filmed = self.outputs.picture.as_ref().is_some_and(PictureOutput::is_animated);
        let samples = if is_filmed { Some(FRAMES) } else { self.trace.as_ref().map(|_| MARKS) };
        let generations = self.end - self.simulation.start().generation();
        let interval =
            self.args.every.or(samples.map(|samples| interval_for(generations, samples, self.simulation.universe())));
        // The search has jumped about, so samples, births and deaths need the run to be stepped again.
        let shows_changes = self.outputs.picture.as_ref().is_some_and(PictureOutput::shows_changes);
        if self.args.until_settled && (interval.is_some() || shows_changes) {
            self.rewind()?;
        }
        let Some(interval) = interval else { return self.step_to_end(u128::MAX, |_, _| Ok(())) };
        if is_filmed && self.begin_film(interval)? == Outcome::Interrupted {
            return Ok(Outcome::Interrupted);
        }
        self.step_to_end(interval, Self::sample)
    }

    fn settle(&mut self) -> Result<Outcome> {
        let most = self.end - self.simulation.generation();
        let progress = Progress::within(most);
        let settled =
            self.timed(|simulation| analysis::settle(simulation, most, |generations| progress.reach(generations)));
        self.end = self.simulation.generation();
        match settled {
            Err(SimulationError::Stopped) => return Ok(Outcome::Interrupted),
            settled => self.reporter.set_settled(settled?),
        }
        Ok(Outcome::Finished)
    }

    fn rewind(&mut self) -> Result<()> {
        self.stepping = Duration::ZERO;
        Ok(self.simulation.reset()?)
    }

    /// Steps to the last generation, and calls `look` at the start, every `interval` generations and at the end.
    fn step_to_end(
        &mut self,
        interval: u128,
        mut look: impl FnMut(&mut Self, &Progress) -> Result<()>,
    ) -> Result<Outcome> {
        let start = self.simulation.generation();
        let progress = Progress::to(self.end - start);
        // A picture can show births and deaths only if the last generation is stepped alone.
        let last_alone = u128::from(self.outputs.picture.as_ref().is_some_and(PictureOutput::shows_changes));
        loop {
            look(self, &progress)?;
            let generations = interval.min(self.end - self.simulation.generation());
            if generations == 0 {
                return Ok(Outcome::Finished);
            }
            let stop = self.simulation.generation() + generations;
            for length in [generations - last_alone, last_alone].into_iter().filter(|&length| length > 0) {
                let before = (self.simulation.generation() - start) as f64;
                self.timed(|simulation| simulation.run_while(length, |done| progress.reach(before + done)))?;
            }
            if self.simulation.generation() < stop {
                return Ok(Outcome::Interrupted);
            }
        }
    }

    fn sample(&mut self, progress: &Progress) -> Result<()> {
        let (generation, measurement) = (self.simulation.generation(), self.simulation.measure()?);
        let age = generation - self.simulation.start().generation();
        if let Some(trace) = &mut self.trace {
            trace.add(age as f64, measurement.population as f64);
        }
        if let Some((picture, film)) = self.outputs.picture.as_ref().zip(self.film.as_mut()) {
            picture.add_frame(film, &mut self.simulation)?;
        }
        if self.args.every.is_some() && generation < self.end {
            progress.suspend(|| self.reporter.report(&self.simulation, measurement, self.stepping))?;
        }
        Ok(())
    }

    /// All frames show one region. If none is given, a dry run finds where the pattern goes.
    fn begin_film(&mut self, interval: u128) -> Result<Outcome> {
        let region = self.outputs.picture.as_ref().and_then(|picture| picture.fixed_region(self.named_torus));
        let mut bounds = None;
        if region.is_none() {
            let dry_run = self.step_to_end(interval, |run, _| {
                bounds = bounds.into_iter().chain(run.simulation.measure_foreground()?.bounds).reduce(Rect::union);
                Ok(())
            })?;
            if dry_run == Outcome::Interrupted {
                return Ok(dry_run);
            }
            self.rewind()?;
        }
        if let Some(picture) = &self.outputs.picture {
            self.film = Some(picture.begin_film(picture.framing(self.simulation.universe(), region, bounds)?)?);
        }
        Ok(Outcome::Finished)
    }

    /// Does some stepping, and adds its time without that of any checkpoints.
    fn timed<T>(&mut self, step: impl FnOnce(&mut Simulation) -> T) -> T {
        let (began, in_checkpoints) = (Instant::now(), self.outputs.time_in_checkpoints());
        let outcome = step(&mut self.simulation);
        self.stepping += began.elapsed().saturating_sub(self.outputs.time_in_checkpoints() - in_checkpoints);
        outcome
    }

    fn has_moved(&self, generation: u128) -> bool {
        generation > self.simulation.start().generation()
    }

    /// Saves what `-o` asks for, and returns its generation. A run that got nowhere saves nothing.
    pub fn save(&mut self, completion: Completion) -> Result<Option<u128>> {
        let is_worth_saving = |run: &Self, generation| completion == Completion::Finished || run.has_moved(generation);
        let now = self.simulation.generation();
        let has_nothing_to_pipe = self.outputs.is_piped && !is_worth_saving(self, now);
        if self.args.output.is_none() || has_nothing_to_pipe {
            return Ok(None);
        }
        let kept = self.outputs.save_cells(&mut self.simulation, completion)?;
        if self.outputs.picture.is_some() && (!is_worth_saving(self, now) || !self.save_picture(completion)?) {
            return Ok(None);
        }
        if completion == Completion::Finished {
            self.outputs.remove_checkpoint();
        }
        let saved = if self.outputs.picture.is_some() { now } else { kept };
        Ok(is_worth_saving(self, saved).then_some(saved))
    }

    /// Returns whether there was a picture to save. A film has no frames during its dry run.
    fn save_picture(&mut self, completion: Completion) -> Result<bool> {
        let Some(picture) = &mut self.outputs.picture else { return Ok(false) };
        if picture.is_animated() {
            return self.film.take().map_or(Ok(false), |film| picture.save_film(film, completion).map(|()| true));
        }
        let region = picture.fixed_region(self.named_torus);
        let bounds = if region.is_none() { self.simulation.measure_foreground()?.bounds } else { None };
        let framing = picture.framing(self.simulation.universe(), region, bounds)?;
        picture.save_still(framing, &mut self.simulation, completion).map(|()| true)
    }

    pub fn plot(&mut self, title: String, completion: Completion) -> Result<()> {
        let Some((plot, trace)) = self.outputs.plot.as_mut().zip(self.trace.take()) else { return Ok(()) };
        let (series, first) = (trace.into_series(), self.simulation.start().generation());
        if completion == Completion::Unfinished && series.marks.len() < 2 {
            return Ok(());
        }
        let x_label = if first == 0 { "generation".into() } else { format!("generations after {first}") };
        plot.save(
            &Chart { title, x_label, y_label: "population", style: ChartStyle::Line, series: vec![series] },
            completion,
        )
    }

    pub fn report_last(&mut self) -> Result<()> {
        let (generation, measurement) = (self.simulation.generation(), self.simulation.measure()?);
        self.reporter.report(&self.simulation, measurement, self.stepping)?;
        if generation == self.end {
            self.reporter.conclude()?;
        }
        Ok(())
    }
}
