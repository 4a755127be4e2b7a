//! What the embedder can choose about compiling.

use dexlift_compiler::report::Detail;

use super::events::Observer;
use crate::decoded::Thresholds;

/// In [`Mode::Compile`], how often a frame that has been deoptimized branches backward before its loop is compiled.
const EAGER_LOOP_THRESHOLD: u32 = 200;

/// When methods are compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Interpret, then compile what is hot.
    #[default]
    Tiered,
    /// Never compile. This is the reference.
    Interpret,
    /// Compile every method before its first call.
    Compile,
}

/// When [`Mode::Tiered`] finds a method hot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tiering {
    /// A method is compiled once this many calls have been interpreted.
    pub call_threshold: u32,
    /// A method, or the loop that it is in, is compiled once it has branched backward this often.
    pub loop_threshold: u32,
    /// Go on interpreting while a method is compiled. Otherwise the caller waits, and a run is the same every time.
    pub background: bool,
    /// After this many failed speculations a method keeps its code, whatever happens.
    pub max_recompilations: u32,
}

impl Default for Tiering {
    fn default() -> Self {
        Self { call_threshold: 2_000, loop_threshold: 20_000, background: true, max_recompilations: 32 }
    }
}

/// Is asked before each compilation, with a name such as `La/B;->f(I)I`. A refused method stays interpreted.
type Filter = std::sync::Arc<dyn Fn(&str) -> bool + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub mode: Mode,
    pub tiering: Tiering,
    /// Picks the schedules of stress.
    pub seed: u64,
    /// Stress fires at nearly every chance, whatever that costs.
    pub stress_always: bool,
    /// An exit that stress forces retires its code.
    pub stress_recompile: bool,
    /// Name compiled code for `perf`.
    pub perf_map: bool,
    pub filter: Option<Filter>,
    pub observer: Option<Observer>,
    /// Gives the observer a report of each compilation.
    pub report: Option<Detail>,
}

impl Settings {
    /// The calls and the backward branches that make a method hot.
    pub fn thresholds(&self) -> Thresholds {
        let Tiering { call_threshold, loop_threshold, .. } = self.tiering;
        match self.mode {
            Mode::Tiered => Thresholds { calls: call_threshold, loops: loop_threshold },
            Mode::Interpret => Thresholds::NEVER,
            Mode::Compile => Thresholds { calls: 0, loops: loop_threshold.min(EAGER_LOOP_THRESHOLD) },
        }
    }
}
