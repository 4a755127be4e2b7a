//! Repeated, interleaved runs and their statistics.

use std::io::IsTerminal;

use crate::Result;
use crate::engine::{Engine, Machine};
use crate::program::Program;

/// One quantity over several runs.
#[derive(Clone, Default)]
pub struct Samples(pub Vec<f64>);

impl Samples {
    /// NaN if there are none.
    pub fn median(&self) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted.get(sorted.len() / 2).map_or(f64::NAN, |upper| (sorted[(sorted.len() - 1) / 2] + upper) / 2.0)
    }

    /// The median of the ratios of runs that were made in turn. It holds up when the machine's speed swings.
    pub fn paired_ratio(&self, other: &Self) -> f64 {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own / other).collect()).median()
    }

    /// Half the range, as a share of the median; `None` for a single run.
    pub fn spread(&self) -> Option<f64> {
        let extreme = |pick| self.0.iter().copied().fold(f64::NAN, pick);
        let range = extreme(f64::max as fn(f64, f64) -> f64) - extreme(f64::min);
        (self.0.len() > 1).then(|| range / 2.0 / self.median())
    }
}

/// The measurements of one program on one engine.
#[derive(Clone, Default)]
pub struct Measured {
    /// For each run, the median seconds of the later half of its rounds.
    pub steady: Samples,
    pub process: Samples,
    pub peak_bytes: Samples,
    pub allocated_bytes: Samples,
}

/// Runs a program on the engines in turn, so that a noisy moment does not fall on one alone, and checks its results.
pub fn interleave(
    machine: &Machine,
    program: &Program,
    engines: &[Engine],
    runs: u32,
    rounds: u32,
) -> Result<Vec<Measured>> {
    let mut all = vec![Measured::default(); engines.len()];
    let mut expected = program.expected.clone();
    for run in 1..=runs {
        for (engine, measured) in engines.iter().zip(&mut all) {
            progress(&format!("{} on {}, run {run} of {runs}", program.name, engine.name));
            let (finished, allocated) = machine.run(engine, program, rounds)?;
            let result = program.result(&finished);
            let expected = expected.get_or_insert_with(|| result.clone());
            if result != *expected {
                return Err(format!("{} on {} printed\n{result}and not\n{expected}", program.name, engine.name).into());
            }
            let mut times = program.rounds(&finished);
            if !times.is_empty() {
                measured.steady.0.push(Samples(times.split_off(times.len() / 2)).median());
            }
            measured.process.0.push(finished.seconds);
            measured.peak_bytes.0.push(finished.peak_bytes);
            measured.allocated_bytes.0.extend(allocated);
        }
    }
    progress("");
    Ok(all)
}

fn progress(text: &str) {
    if std::io::stderr().is_terminal() {
        eprint!("\r\x1b[K{text}");
    }
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
