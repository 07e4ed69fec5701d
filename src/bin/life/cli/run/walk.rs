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
    plots::{Chart, Drawn, Trace},
    progress::Progress,
    report::Reporter,
    result_file::Stage,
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
        // The search has jumped about, so whatever looks at the way there must go over it again.
        if self.args.until_settled
            && (interval.is_some() || self.outputs.picture.as_ref().is_some_and(PictureOutput::shows_changes))
        {
            self.rewind()?;
        }
        let Some(interval) = interval else { return self.walk(u128::MAX, |_, _| Ok(())) };
        if is_filmed && self.begin_film(interval)? == Outcome::Interrupted {
            return Ok(Outcome::Interrupted);
        }
        self.walk(interval, Self::sample)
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

    /// Goes to the end, and stops to `look` at the start, every so many generations, and there.
    fn walk(&mut self, interval: u128, mut look: impl FnMut(&mut Self, &Progress) -> Result<()>) -> Result<Outcome> {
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
            for leg in [generations - last_alone, last_alone].into_iter().filter(|&leg| leg > 0) {
                let before = (self.simulation.generation() - start) as f64;
                self.timed(|simulation| simulation.run_while(leg, |done| progress.reach(before + done)))?;
            }
            if self.simulation.generation() < stop {
                return Ok(Outcome::Interrupted);
            }
        }
    }

    fn sample(&mut self, progress: &Progress) -> Result<()> {
        let (generation, measurement) = (self.simulation.generation(), self.simulation.measure()?);
        let age = generation - self.simulation.start().generation();
        self.trace.iter_mut().for_each(|trace| trace.add(age as f64, measurement.population as f64));
        if let Some((picture, film)) = self.outputs.picture.as_ref().zip(self.film.as_mut()) {
            picture.add_frame(film, &mut self.simulation)?;
        }
        if self.args.every.is_some() && generation < self.end {
            progress.aside(|| self.reporter.report(&self.simulation, measurement, self.stepping))?;
        }
        Ok(())
    }

    /// All frames show one region. If none is given, a rehearsal finds where the pattern goes.
    fn begin_film(&mut self, interval: u128) -> Result<Outcome> {
        let region = self.outputs.picture.as_ref().and_then(|picture| picture.fixed_region(self.named_torus));
        let mut bounds = None;
        if region.is_none() {
            let rehearsal = self.walk(interval, |run, _| {
                bounds = bounds.into_iter().chain(run.simulation.measure_foreground()?.bounds).reduce(Rect::union);
                Ok(())
            })?;
            if rehearsal == Outcome::Interrupted {
                return Ok(rehearsal);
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
    pub fn save(&mut self, stage: Stage) -> Result<Option<u128>> {
        let is_worth_saving = |run: &Self, generation| stage == Stage::Finished || run.has_moved(generation);
        let now = self.simulation.generation();
        if self.args.output.is_none() || self.outputs.is_piped && !is_worth_saving(self, now) {
            return Ok(None);
        }
        let kept = self.outputs.save_cells(&mut self.simulation, stage)?;
        if self.outputs.picture.is_some() && (!is_worth_saving(self, now) || !self.save_picture(stage)?) {
            return Ok(None);
        }
        if stage == Stage::Finished {
            self.outputs.remove_checkpoint();
        }
        let saved = if self.outputs.picture.is_some() { now } else { kept };
        Ok(is_worth_saving(self, saved).then_some(saved))
    }

    /// Says whether there was one to save. A film has no frames during its rehearsal.
    fn save_picture(&mut self, stage: Stage) -> Result<bool> {
        let Some(picture) = &mut self.outputs.picture else { return Ok(false) };
        if picture.is_animated() {
            return self.film.take().map_or(Ok(false), |film| picture.save_film(film, stage).map(|()| true));
        }
        let region = picture.fixed_region(self.named_torus);
        let bounds = if region.is_none() { self.simulation.measure_foreground()?.bounds } else { None };
        let framing = picture.framing(self.simulation.universe(), region, bounds)?;
        picture.save_still(framing, &mut self.simulation, stage).map(|()| true)
    }

    pub fn plot(&mut self, title: String, stage: Stage) -> Result<()> {
        let Some((plot, trace)) = self.outputs.plot.as_mut().zip(self.trace.take()) else { return Ok(()) };
        let (series, first) = (trace.into_series(), self.simulation.start().generation());
        if stage == Stage::Unfinished && series.marks.len() < 2 {
            return Ok(());
        }
        let x_label = if first == 0 { "generation".into() } else { format!("generations after {first}") };
        plot.save(&Chart { title, x_label, y_label: "population", drawn: Drawn::Line, series: vec![series] }, stage)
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
