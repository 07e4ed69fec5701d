//! `--checkpoint`: when a long job saves on the way.

use std::time::{Duration, Instant};

use super::messages::print_message;
use anyhow::Result;

const USUAL_INTERVAL: Duration = Duration::from_secs(600);
/// By default, a job works for at least this many times as long as a checkpoint takes.
const WORK_PER_CHECKPOINT: u32 = 50;

#[derive(clap::Args)]
pub struct CheckpointArgs {
    /// How often to save to -o on the way, such as 30s or 2h, or off [default: 10m, or less often if that would cost over 2%]
    #[arg(long, value_name = "TIME", value_parser = interval, requires = "output")]
    checkpoint: Option<Duration>,
}

fn interval(text: &str) -> Result<Duration, &'static str> {
    if text.eq_ignore_ascii_case("off") {
        return Ok(Duration::MAX);
    }
    let interval = humantime::parse_duration(text).ok().filter(|interval| !interval.is_zero());
    interval.ok_or("write a time with its unit, such as 30s, 10m or 2h, or off")
}

pub struct CheckpointTimes {
    chosen: Option<Duration>,
    /// When the last checkpoint ended, and what it took.
    last: Instant,
    cost: Duration,
    spent: Duration,
}

impl CheckpointTimes {
    pub fn start(args: &CheckpointArgs) -> Self {
        Self { chosen: args.checkpoint, last: Instant::now(), cost: Duration::ZERO, spent: Duration::ZERO }
    }

    pub fn is_due(&self) -> bool {
        self.last.elapsed() >= self.interval()
    }

    /// Records a checkpoint that has just ended. One that fails is no reason to stop the job.
    pub fn record(&mut self, began: Instant, outcome: Result<()>) {
        (self.last, self.cost) = (Instant::now(), began.elapsed());
        self.spent += self.cost;
        if let Err(error) = outcome {
            print_message(&format!("a checkpoint failed: {error:#}"));
        }
    }

    /// The time that all checkpoints have taken.
    pub fn spent(&self) -> Duration {
        self.spent
    }

    fn interval(&self) -> Duration {
        self.chosen.unwrap_or(USUAL_INTERVAL.max(WORK_PER_CHECKPOINT * self.cost))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_default_interval_stretches_for_a_slow_save() {
        let interval_after = |checkpoint, seconds| {
            let times = CheckpointTimes::start(&CheckpointArgs { checkpoint });
            CheckpointTimes { cost: Duration::from_secs(seconds), ..times }.interval().as_secs()
        };
        assert_eq!([interval_after(None, 1), interval_after(None, 60)], [600, 3000]);
        assert_eq!(interval_after(interval("1m 30s").ok(), 60), 90);
    }
}
