//! Tries seed after seed on several workers, and turns each failure into a small file and a command.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, fs, io, thread};

use dexlift_compiler::pass_names;
use indicatif::{ProgressBar, ProgressStyle};

use crate::verdict::add;
use crate::{Dice, Outcome, Schedule, Target, Totals, Verdict, Worker, java, reduce};

const JAVA_BATCH: u64 = 40;
const COMMAND: &str = "cargo run --release -p dexlift-fuzz --bin campaign --";

/// What to try, and for how long.
#[derive(Clone, Debug, clap::Args)]
pub struct Campaign {
    /// What to fuzz.
    #[arg(long, value_enum, default_value_t = Target::Programs)]
    pub target: Target,
    /// The first seed. Each input depends on its own seed alone, so machines can split a range.
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Stop after this long. The default is 60, unless there is a count.
    #[arg(long)]
    pub seconds: Option<u64>,
    /// Stop after this many inputs.
    #[arg(long)]
    pub count: Option<u64>,
    /// Workers. The default is one for each core.
    #[arg(long)]
    pub jobs: Option<std::num::NonZeroUsize>,
    /// Random schedules for each program.
    #[arg(long, default_value_t = 2)]
    pub schedules: usize,
    /// Use this schedule alone, such as `compile,throw,no-lse`.
    #[arg(long)]
    pub schedule: Option<Schedule>,
    /// Stop after this many failures.
    #[arg(long, default_value_t = 5)]
    pub max_failures: u64,
    /// The seconds that the reduction of one failure may take.
    #[arg(long, default_value_t = 60)]
    pub reduce_seconds: u64,
    /// Where failing inputs go.
    #[arg(long, default_value = "fuzz/failures")]
    pub failures: PathBuf,
}

/// What a campaign did. It prints as one line.
#[derive(Debug, Default)]
pub struct Summary {
    /// How many inputs were tried.
    pub inputs: u64,
    /// How many of them were refused, as damaged ones may be.
    pub refused: u64,
    /// How many of them failed.
    pub failures: u64,
    /// How many runs were judged.
    pub runs: u64,
    /// How often each optimization fired.
    pub totals: Totals,
    /// How many programs have each number of instructions.
    sizes: BTreeMap<u64, u64>,
    time: Duration,
}

impl Summary {
    /// The median number of instructions in a program.
    pub fn median_size(&self) -> Option<u64> {
        let (half, mut seen) = (self.sizes.values().sum::<u64>() / 2, 0);
        self.sizes.iter().find_map(|(&size, &count)| {
            seen += count;
            (seen > half).then_some(size)
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} inputs", self.inputs)?;
        if let Some(median) = self.median_size() {
            write!(f, " (median {median} instructions)")?;
        }
        let Self { refused, runs, failures, .. } = self;
        write!(f, ", {refused} refused, {runs} runs, {:.1} s, {failures} failures", self.time.as_secs_f64())
    }
}

struct Shared<'a> {
    campaign: &'a Campaign,
    next_seed: AtomicU64,
    deadline: Option<Instant>,
    summary: Mutex<Summary>,
    progress: ProgressBar,
}

impl Campaign {
    /// Runs the campaign. `command` starts a worker, as in [`Worker::new`]. Failures are told on standard output.
    pub fn run(&self, command: &[PathBuf]) -> io::Result<Summary> {
        let start = Instant::now();
        let seconds = self.seconds.or(self.count.is_none().then_some(60));
        let style = ProgressStyle::with_template("{elapsed} {pos} inputs, {per_sec} {msg}").expect("it is a template");
        let shared = Shared {
            campaign: self,
            next_seed: AtomicU64::new(self.seed),
            deadline: seconds.and_then(|seconds| start.checked_add(Duration::from_secs(seconds))),
            summary: Mutex::default(),
            progress: ProgressBar::no_length().with_style(style),
        };
        let jobs = self.jobs.map_or_else(thread::available_parallelism, Ok)?;
        thread::scope(|scope| {
            let job = || shared.work(&mut Worker::new(command.to_vec())?);
            let threads: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(job)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("the generator does not panic"))
        })?;
        shared.progress.finish_and_clear();
        Ok(Summary { time: start.elapsed(), ..shared.summary.into_inner().expect("no thread has panicked") })
    }

    fn schedules(&self, dice: &Dice) -> Vec<Schedule> {
        let random = (0..self.schedules).map(|index| Schedule::random(dice, index));
        match (&self.schedule, self.target) {
            (Some(only), _) => vec![only.clone()],
            (None, Target::Programs) => random.collect(),
            (None, Target::Java) => [Schedule::interpret()].into_iter().chain(random).collect(),
            (None, _) => vec![Schedule::random(dice, 1)],
        }
    }
}

impl Shared<'_> {
    fn summary(&self) -> std::sync::MutexGuard<'_, Summary> {
        self.summary.lock().expect("no thread has panicked")
    }

    fn is_over(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.summary().failures >= self.campaign.max_failures
    }

    fn take_seeds(&self, count: u64) -> Option<Range<u64>> {
        let first = self.next_seed.fetch_add(count, Ordering::Relaxed);
        let end = self.campaign.seed.saturating_add(self.campaign.count.unwrap_or(u64::MAX));
        Some(first..first.saturating_add(count).min(end)).filter(|seeds| !seeds.is_empty() && !self.is_over())
    }

    fn work(&self, worker: &mut Worker) -> io::Result<()> {
        let target = self.campaign.target;
        while let Some(seeds) = self.take_seeds(if target == Target::Java { JAVA_BATCH } else { 1 }) {
            let batch = (target == Target::Java).then(|| java::Batch::new(seeds.clone())).transpose()?;
            for seed in seeds.take_while(|_| !self.is_over()) {
                let dice = Dice::seeded(seed);
                let input =
                    batch.as_ref().map_or_else(|| Ok(target.input(&dice)), |batch| fs::read(batch.source(seed)))?;
                let failure = self.try_schedules(&dice, |schedule| match &batch {
                    Some(batch) => worker.judge_file(target, &batch.expected(seed), schedule),
                    None => worker.judge(target, &input, schedule),
                })?;
                if let Some((schedule, verdict)) = failure {
                    let report = Failure { seed, input, schedule, verdict }.explain(self.campaign, worker)?;
                    self.progress.suspend(|| println!("{report}"));
                }
            }
        }
        Ok(())
    }

    /// Judges one input until it fails, and counts it.
    fn try_schedules(
        &self,
        dice: &Dice,
        mut judge: impl FnMut(&Schedule) -> io::Result<Verdict>,
    ) -> io::Result<Option<(Schedule, Verdict)>> {
        self.progress.inc(1);
        self.summary().inputs += 1;
        for (index, schedule) in self.campaign.schedules(dice).into_iter().enumerate() {
            let mut verdict = judge(&schedule)?;
            let mut summary = self.summary();
            summary.runs += 1;
            if let Some(size) = verdict.totals.remove("instructions").filter(|_| index == 0) {
                *summary.sizes.entry(size).or_default() += 1;
            }
            add(&mut summary.totals, std::mem::take(&mut verdict.totals));
            if self.campaign.target.is_failed_by(&verdict) {
                summary.failures += 1;
                self.progress.set_message(format!("{} failures", summary.failures));
                return Ok(Some((schedule, verdict)));
            }
            summary.refused += u64::from(verdict.outcome == Outcome::Invalid);
        }
        Ok(None)
    }
}

struct Failure {
    seed: u64,
    input: Vec<u8>,
    schedule: Schedule,
    verdict: Verdict,
}

impl Failure {
    /// Reduces and saves the failing input, and describes the failure.
    fn explain(mut self, campaign: &Campaign, worker: &mut Worker) -> io::Result<String> {
        let (target, seed) = (campaign.target, self.seed);
        let mut blame = String::new();
        if matches!(target, Target::Programs | Target::Verifier)
            && self.verdict.is_failure()
            && campaign.reduce_seconds > 0
        {
            self.shrink(target, worker, Instant::now() + Duration::from_secs(campaign.reduce_seconds))?;
            blame = self.blame(target, worker)?;
        }
        fs::create_dir_all(&campaign.failures)?;
        let path = campaign.failures.join(format!("{target}-{seed}.{}", target.extension()));
        fs::write(&path, &self.input)?;
        let input = match target {
            Target::Java => format!("--seed {seed} --count 1"),
            _ => format!("--replay {}", path.display()),
        };
        let Self { schedule, verdict, .. } = self;
        Ok(format!(
            "seed {seed}: {verdict}\n  saved as {}\n{blame}  replay: {COMMAND} --target {target} {input} --schedule {schedule}",
            path.display()
        ))
    }

    /// Whether a changed input or schedule fails in the same way. If so, its verdict replaces the old one.
    fn recurs(&mut self, target: Target, worker: &mut Worker, input: &[u8], schedule: &Schedule) -> io::Result<bool> {
        let verdict = worker.judge(target, input, &schedule.with("hasty"))?;
        let recurs = verdict.outcome == self.verdict.outcome;
        if recurs {
            (self.input, self.schedule, self.verdict) = (input.to_vec(), schedule.clone(), verdict);
        }
        Ok(recurs)
    }

    fn shrink(&mut self, target: Target, worker: &mut Worker, deadline: Instant) -> io::Result<()> {
        'simplify: while Instant::now() < deadline {
            let (input, schedule) = (self.input.clone(), self.schedule.clone());
            for simpler in schedule.simpler() {
                if self.recurs(target, worker, &input, &simpler)? {
                    continue 'simplify;
                }
            }
            break;
        }
        let (text, schedule) = (String::from_utf8_lossy(&self.input).into_owned(), self.schedule.clone());
        let fails = |text: &str| self.recurs(target, worker, text.as_bytes(), &schedule).unwrap_or(false);
        self.input = reduce(&text, deadline, fails).into_bytes();
        Ok(())
    }

    /// The last pass that the failure needs is usually the guilty one; the others prepare its input.
    fn blame(&self, target: Target, worker: &mut Worker) -> io::Result<String> {
        let mut needed = Vec::new();
        for pass in pass_names() {
            if !worker.judge(target, &self.input, &self.schedule.with(&format!("no-{pass}")))?.is_failure() {
                needed.push(pass);
            }
        }
        Ok(match needed.is_empty() {
            true => "  it stays whichever pass is off\n".to_owned(),
            false => format!("  it goes away without: {}\n", needed.join(", ")),
        })
    }
}
