//! The runtime's side of the compiler: when to compile, what the compiler is told, and how compiled code is
//! entered, walked, left and freed.

mod assumptions;
mod code_map;
mod compile;
mod deopt;
mod events;
mod finals;
mod host;
mod intrinsics;
mod locals;
mod queue;
mod stress;
#[cfg(test)]
mod tests;
mod tiering;
mod transitions;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use dexlift_compiler::host::{ClassId, ClassInfo, MethodId};
use dexlift_compiler::report::Detail;
use parking_lot::{Condvar, Mutex, RwLock};
use rustc_hash::FxHashMap;

pub(crate) use code_map::CodeMap;
pub(crate) use deopt::Rebuilt;
pub use events::Event;
pub(crate) use events::Observer;
pub(crate) use host::CompilationHost;
pub(crate) use locals::{Locals, Seen};
pub(crate) use tiering::LoopOutcome;

use crate::random::Random;
use crate::threads::Mutator;
use crate::vm::{Config, Mode, Stats, Tiering};

pub(crate) type Filter = Box<dyn Fn(&str) -> bool + Send + Sync>;

pub(crate) struct Jit {
    pub code: Arc<CodeMap>,
    mode: Mode,
    tiering: Tiering,
    /// Start-up is interpreted in every mode.
    is_on: AtomicBool,
    /// Made for the first compilation, which a short program never needs.
    backend: OnceLock<Result<compile::Backend, String>>,
    /// No safepoint is reached while this is locked.
    state: Mutex<State>,
    has_work: Condvar,
    /// Held by the thread that compiles.
    turn: Mutex<()>,
    /// The thread as which compilations read and make objects.
    heap_access: Mutex<Option<Mutator>>,
    class_infos: RwLock<FxHashMap<ClassId, Arc<ClassInfo>>>,
    finals: finals::Finals,
    stress: Mutex<stress::StressSchedule>,
    retires_under_stress: bool,
    filter: Option<Filter>,
    observer: Option<Observer>,
    report: Option<Detail>,
    perf_map: bool,
    counters: Counters,
}

#[derive(Default)]
struct State {
    tiers: FxHashMap<MethodId, tiering::Tier>,
    assumptions: assumptions::Assumptions,
    queue: queue::Queue,
    /// Code that nothing enters any more, but that frames may still be running.
    retired: Vec<Arc<code_map::Installed>>,
    /// How much of that the last sweep had to keep.
    kept: usize,
}

impl State {
    fn tier(&mut self, method: MethodId) -> &mut tiering::Tier {
        self.tiers.entry(method).or_default()
    }
}

#[derive(Default)]
struct Counters {
    compiled_methods: AtomicU64,
    bailouts: AtomicU64,
    deopts: AtomicU64,
    osr_entries: AtomicU64,
    compile_us: AtomicU64,
}

impl Jit {
    /// Takes what concerns it from the configuration.
    pub fn new(config: &mut Config) -> Result<Self, String> {
        compile::check_options(&config.options)?;
        Ok(Self {
            code: Arc::default(),
            mode: config.mode,
            tiering: config.tiering,
            is_on: AtomicBool::new(false),
            backend: OnceLock::new(),
            state: Mutex::default(),
            has_work: Condvar::new(),
            turn: Mutex::default(),
            heap_access: Mutex::default(),
            class_infos: RwLock::default(),
            finals: finals::Finals::default(),
            stress: Mutex::new(stress::StressSchedule::new(Random::new(config.seed), config.stress_always)),
            retires_under_stress: config.stress_recompile,
            filter: config.compile_filter.take(),
            observer: config.observer.clone(),
            report: config.report,
            perf_map: config.perf_map,
            counters: Counters::default(),
        })
    }

    pub fn switch_on(&self) {
        self.is_on.store(true, Ordering::Relaxed);
    }

    /// All but the heap's counters.
    pub fn stats(&self) -> Stats {
        let Counters { compiled_methods, bailouts, deopts, osr_entries, compile_us } = &self.counters;
        Stats {
            compiled_methods: compiled_methods.load(Ordering::Relaxed),
            bailouts: bailouts.load(Ordering::Relaxed),
            deopts: deopts.load(Ordering::Relaxed),
            osr_entries: osr_entries.load(Ordering::Relaxed),
            compile_us: compile_us.load(Ordering::Relaxed),
            ..Stats::default()
        }
    }
}
