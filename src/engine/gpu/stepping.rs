//! Turning generations into submissions, and processing their reports.

use std::{ops::Range, sync::Arc, time::Duration};

use super::{
    device::Gpu,
    kernels::Kernels,
    options::Options,
    pacing::{Allowance, Completion, IN_FLIGHT_WITH_ROOM, LONGEST_SUBMISSION, Pacing},
    schedule::{Pass, PassStats, Schedule},
    shaders::PARTS,
    slabs::{self, Stepper},
    steppers::Request,
    stopwatch::{Stopwatch, Ticks},
    torus::DeviceTorus,
    tuner::TRIAL,
};
use crate::{engine::Result, model::Rule};

/// A pass costs at least this many generations, for the memory that it moves. So does a count.
const CHEAPEST_PASS: u32 = 6;
/// A tracked pass over every tile costs about this many dense ones.
const TRACKING_COST: f64 = 2.0;

/// A pass that has been decided on.
#[derive(Clone)]
struct PlannedPass {
    pass: Pass,
    stepper: Arc<Stepper>,
    /// How long the pass could take if no tile slept.
    worst_seconds: f64,
    /// Whether it is timed for the tuner.
    is_trial: bool,
}

/// What a submission held.
#[derive(Default)]
struct Work {
    /// The generations of the passes that the submission finished.
    generations: u128,
    /// Cells times generations, in its dense passes.
    dense_updates: f64,
    /// The length of its last tracked pass, unless that pass's statistics tell nothing.
    tracked: Option<u32>,
    is_trial: bool,
}

/// What the device says of a submission.
struct Report {
    stats: PassStats,
    /// The time by the device's clock, if the submission was a trial and the clock worked.
    time: Option<Duration>,
}

pub(super) struct Stepping {
    gpu: Gpu,
    cells: f64,
    pub schedule: Schedule,
    pub kernels: Kernels,
    pacing: Pacing<Work, Report>,
    /// A pass that has been started, and the next of its parts.
    underway: Option<(PlannedPass, u32)>,
    /// The shader that the next pass is waiting for.
    awaited: Option<Request>,
    /// Whether the other textures hold the generation before the current ones.
    pub other_is_previous: bool,
}

impl Stepping {
    pub fn new(torus: &DeviceTorus, rule: Rule, options: Options) -> Self {
        let (gpu, layout, skipping) = (&torus.slabs.gpu, &torus.layout, options.skipping);
        let pacing = Pacing::new(layout.slabs.len(), options.shortest_submission);
        let kernels = Kernels::new(gpu, layout, rule, options);
        Self {
            gpu: gpu.clone(),
            cells: layout.torus.area() as f64,
            schedule: Schedule::new(layout, kernels.basic(), skipping),
            kernels,
            pacing,
            underway: None,
            awaited: None,
            other_is_previous: false,
        }
    }

    /// Forgets whatever depends on the cells or the rule staying as they were.
    pub fn invalidate(&mut self, torus: &mut DeviceTorus) {
        if self.underway.take().is_some() {
            torus.slabs.abandon_pass();
            self.schedule.expect_every_tile();
        }
        if let Some(tuner) = self.kernels.tuner() {
            tuner.cancel_trial();
        }
        self.awaited = None;
        torus.outdate_copies();
        self.schedule.forget_period();
        self.pacing.outdate_submissions();
    }

    /// The most cells that one submission may count, view or clear.
    pub fn most_cells_at_once(&self) -> u64 {
        let in_use = self.gpu.time_for(self.cells * self.schedule.share_in_use() * f64::from(CHEAPEST_PASS));
        if in_use <= LONGEST_SUBMISSION {
            return u64::MAX;
        }
        (self.gpu.rate() * LONGEST_SUBMISSION.as_secs_f64() / f64::from(CHEAPEST_PASS)) as u64
    }

    /// Submits as many of `generations` as fit the budget, and returns how many that was.
    pub fn advance(&mut self, torus: &mut DeviceTorus, generations: u128, budget: Duration) -> Result<u128> {
        self.process_completions(usize::MAX)?;
        let repeats = self.schedule.period().map_or(0, |period| generations - generations % u128::from(period));
        let left = generations - repeats;
        if left == 0 || self.pacing.is_full() {
            return Ok(repeats);
        }
        if self.underway.as_ref().is_some_and(|(planned, _)| u128::from(planned.pass.generations) > left) {
            self.invalidate(torus);
        }
        let allowance = self.pacing.allowance(budget);
        let plan = match self.underway.take() {
            Some((planned, next_part)) => {
                let end = PARTS.min(next_part + allowance.parts_fitting(planned.worst_seconds).max(1));
                vec![(planned, next_part..end)]
            }
            None => self.plan(left, allowance)?,
        };
        Ok(repeats + self.submit(torus, plan)?)
    }

    /// Chooses the passes of a submission: whole ones, or else the first parts of one. There are
    /// none while the first one's shader is not ready.
    fn plan(&mut self, generations: u128, mut allowance: Allowance) -> Result<Vec<(PlannedPass, Range<u32>)>> {
        let may_try = !self.schedule.next_is_tracked() && !self.pacing.in_flight().any(|work| work.is_trial);
        let trial = if may_try { self.kernels.trial(generations)? } else { None };
        let (mut plan, mut left) = (Vec::new(), generations);
        let mut latest: Option<(Request, Arc<Stepper>)> = None;
        while left > 0 {
            let tracked = self.schedule.next_is_tracked();
            let request = trial.clone().unwrap_or_else(|| self.kernels.request(tracked, left));
            let planned_time = self.gpu.time_for(self.cells * (generations - left) as f64);
            let trial_is_over = tracked || left < request.kernel.generations.into() || planned_time >= TRIAL;
            if trial.is_some() && trial_is_over {
                break;
            }
            if latest.as_ref().is_none_or(|(known, _)| *known != request) {
                latest = self.kernels.poll(&request)?.map(|stepper| (request.clone(), Arc::new(stepper)));
            }
            let Some((_, stepper)) = &latest else {
                self.awaited = Some(request);
                break;
            };

            let mut schedule = self.schedule.clone();
            let pass = schedule.next(request.rule, request.kernel.generations);
            let worst_seconds = self.worst_seconds(pass, &schedule);
            let parts = allowance.parts_fitting(worst_seconds).max(1);
            if parts < PARTS && !plan.is_empty() {
                break;
            }
            self.schedule = schedule;
            plan.push((
                PlannedPass { pass, stepper: stepper.clone(), worst_seconds, is_trial: trial.is_some() },
                0..parts,
            ));
            if parts < PARTS {
                break;
            }
            allowance.spend(parts, worst_seconds);
            left -= u128::from(pass.generations);
        }
        Ok(plan)
    }

    fn worst_seconds(&self, pass: Pass, schedule: &Schedule) -> f64 {
        let updates = self.cells * schedule.share_in_use() * f64::from(pass.generations.max(CHEAPEST_PASS));
        self.gpu.time_for(if pass.wake.is_some() { TRACKING_COST * updates } else { updates }).as_secs_f64()
    }

    /// Submits a plan, and returns how many generations it finishes.
    fn submit(&mut self, torus: &mut DeviceTorus, plan: Vec<(PlannedPass, Range<u32>)>) -> Result<u128> {
        let Some(is_trial) = plan.first().map(|(planned, _)| planned.is_trial) else { return Ok(0) };
        let stopwatch = is_trial.then(|| Stopwatch::new(&self.gpu));
        let mut commands = torus.slabs.commands(stopwatch.as_ref());
        let (mut work, mut all_parts) = (Work { is_trial, ..Work::default() }, 0);
        for (planned, parts) in plan {
            let pass = planned.pass;
            torus.step(&mut commands, pass, &planned.stepper, parts.clone());
            all_parts += parts.len() as u64;
            if pass.wake.is_none() {
                work.dense_updates += self.cells * f64::from(pass.generations) * parts.len() as f64 / f64::from(PARTS);
            }
            self.other_is_previous = parts.end == PARTS && pass.generations == 1;
            if parts.end < PARTS {
                self.underway = Some((planned, parts.end));
                break;
            }
            if pass.wake.is_some() {
                work.tracked = (!pass.follows_untracked).then_some(pass.generations);
            }
            work.generations += u128::from(pass.generations);
        }

        let ticks = stopwatch.iter().map(|stopwatch| stopwatch.reading.slice(..));
        let sources: Vec<_> = ticks.chain(torus.slabs.stats()).collect();
        let gpu = self.gpu.clone();
        let report = commands.fetch(&sources, move |bytes| {
            let (ticks, stats) = bytes.split_at(if is_trial { size_of::<Ticks>() } else { 0 });
            let time = bytemuck::try_pod_read_unaligned(ticks).ok().and_then(|ticks| Stopwatch::elapsed(&gpu, ticks));
            Report { stats: slabs::decode_stats(stats), time }
        })?;
        let generations = work.generations;
        self.pacing.add_submission(work, all_parts, report);
        Ok(generations)
    }

    /// Processes the reports of complete submissions, waiting until at most `most_left` are in flight.
    fn process_completions(&mut self, most_left: usize) -> Result<()> {
        for completion in self.pacing.take_completed(most_left)? {
            self.gpu.record_rate(completion.work.dense_updates / completion.since_submission.as_secs_f64());
            self.tell_tuner(&completion);
            if !completion.is_outdated
                && let Some(generations) = completion.work.tracked
            {
                let may_be_slower = self.schedule.record_stats(generations, completion.report.stats);
                if may_be_slower {
                    self.pacing.forget_timing();
                }
            }
        }
        Ok(())
    }

    fn tell_tuner(&mut self, Completion { work, report, is_outdated, duration, .. }: &Completion<Work, Report>) {
        let Some(tuner) = self.kernels.tuner() else { return };
        tuner.add_running_time(*duration);
        if !work.is_trial {
            return;
        }
        match report.time {
            None => tuner.stop(),
            Some(time) if *is_outdated => tuner.charge(time),
            Some(time) => tuner.observe(work.generations, time),
        }
    }

    /// Compiles the shaders for a run of so many generations, and waits until the device is idle.
    pub fn prepare(&mut self, generations: u128) -> Result<()> {
        /// Enough passes to include one of the schedule's probes.
        const MOST_PASSES_AHEAD: usize = 256;
        let (mut schedule, mut left, mut requests) = (self.schedule.clone(), generations, Vec::new());
        for _ in 0..MOST_PASSES_AHEAD {
            if left == 0 {
                break;
            }
            let request = self.kernels.request(schedule.next_is_tracked(), left);
            left -= u128::from(schedule.next(request.rule, request.kernel.generations).generations);
            if !requests.contains(&request) {
                requests.push(request);
            }
        }
        // A longer run ends in a short pass too, unless passes of another length come into it.
        let last_pass = left % u128::from(self.kernels.basic().generations);
        if last_pass > 0 {
            requests.push(self.kernels.request(schedule.next_is_tracked(), last_pass));
        }
        self.kernels.prepare(&requests)?;
        self.finish()
    }

    /// Waits until the device has done all that it was given.
    pub fn finish(&mut self) -> Result<()> {
        self.gpu.poll(wgpu::PollType::wait_indefinitely())?;
        self.process_completions(0)
    }

    /// Waits until [`advance`](Self::advance) would submit more.
    pub fn wait_for_room(&mut self) -> Result<()> {
        if let Some(request) = self.awaited.take() {
            self.kernels.wait_for(&request)?;
        }
        self.process_completions(IN_FLIGHT_WITH_ROOM)
    }
}
