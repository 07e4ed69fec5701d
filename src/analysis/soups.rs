//! Running many soups side by side.

use std::{
    io,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use super::Result;
use crate::{
    engine::{EngineKind, Gpu, Workload},
    format::Document,
    memory,
    model::{Rule, Torus},
    simulation::{Simulation, SimulationError},
};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);
/// One torus keeps a GPU busy only if it has at least this many cells.
const FILLS_A_GPU: u64 = 2048 * 2048;

/// How a batch of soups is run. None of it changes a result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Soups {
    /// The engine, or else the fastest.
    pub engine: Option<EngineKind>,
    /// How many threads share the work, or else one for each core.
    pub threads: Option<usize>,
}

impl Soups {
    /// Gives each job to a worker, which has a simulation and a state of its own, and returns the
    /// states. `go_on` hears how many jobs are done. Stopping drops the jobs in progress.
    pub(super) fn run<Job: Send, Local, State: Default + Send>(
        self,
        torus: Torus,
        jobs: impl Iterator<Item = Job> + Send,
        local: impl Fn() -> Local + Sync,
        work: impl Fn(&mut Simulation, &mut Local, &mut State, Job, &mut dyn FnMut(f64) -> bool) -> Result<()> + Sync,
        mut go_on: impl FnMut(u64) -> bool,
    ) -> Result<Vec<State>> {
        // A worker holds its torus twice over, and some copies.
        let most_workers = (memory::total() / torus.area().saturating_mul(4)).try_into().unwrap_or(usize::MAX);
        let threads = self.threads.unwrap_or_else(rayon::current_num_threads).max(1);
        let workers = threads.min(most_workers).min(jobs.size_hint().1.unwrap_or(usize::MAX)).max(1);
        let pool_of = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other);
        // The workers would share one GPU, so that is compared with all their threads together.
        let named = self.engine.or((torus.area() < FILLS_A_GPU).then_some(EngineKind::Cpu));
        let choice = pool_of(threads)?.install(|| Workload::new(torus, Rule::LIFE).choose(named, Gpu::open))?;

        let (jobs, stopped, done) = (Mutex::new(jobs), AtomicBool::new(false), AtomicU64::new(0));
        let worker = || -> Result<State> {
            let mut simulation = Simulation::new(choice.engine()?, Rule::LIFE, Document::default())?;
            let (mut local, mut state) = (local(), State::default());
            let mut go_on = |_| !stopped.load(Ordering::Relaxed);
            let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
            while let Some(job) = next_job().filter(|_| go_on(0.0)) {
                match work(&mut simulation, &mut local, &mut state, job, &mut go_on) {
                    Err(SimulationError::Stopped) => break,
                    outcome => outcome?,
                }
                done.fetch_add(1, Ordering::Relaxed);
            }
            Ok(state)
        };
        // A pool each, so that one soup's tiles never wait behind another whole soup.
        let in_own_pool = |_working: mpsc::Sender<()>| {
            pool_of(threads / workers)?.install(worker).inspect_err(|_| stopped.store(true, Ordering::Relaxed))
        };
        thread::scope(|scope| {
            // Nothing is sent. The channel closes when the last worker ends.
            let (working, closing) = mpsc::channel();
            let handles: Vec<_> =
                std::iter::repeat_n(working, workers).map(|working| scope.spawn(|| in_own_pool(working))).collect();
            while closing.recv_timeout(PROGRESS_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                stopped.fetch_or(!go_on(done.load(Ordering::Relaxed)), Ordering::Relaxed);
            }
            handles
                .into_iter()
                .map(|handle| handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }
}
