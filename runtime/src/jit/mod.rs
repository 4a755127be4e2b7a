//! The runtime's side of the compiler: when to compile, what the compiler is told, and which code exists.
//!
//! All of it is reached through one value, [`Jit`]. It runs no guest code: `exec` enters the code that is installed
//! here, and reports how that left. A method that takes a mutator and its roots is a safepoint.

mod assumptions;
mod code_map;
mod compile;
mod events;
mod finals;
#[expect(unsafe_code, reason = "it reads the machine's stack")]
mod frames;
mod host;
mod intrinsics;
mod queue;
mod settings;
mod snapshot;
mod stress;
mod tiering;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use dexlift_compiler::Options;
use dexlift_compiler::abi::Upcalls;
use dexlift_compiler::host::{ClassId, ClassInfo, MethodId};
use dexlift_compiler::report::Verdicts;
use parking_lot::{Condvar, Mutex, RwLock};
use rustc_hash::FxHashMap;

pub(crate) use code_map::{CodeMap, Installed};
pub use events::{Event, Stats};
pub(crate) use frames::{ExitFrame, copy_slots};
pub(crate) use host::CompilationHost;
pub(crate) use settings::Settings;
pub use settings::{Mode, Tiering};
pub(crate) use snapshot::{Seen, Snapshot};
#[cfg(test)]
pub(crate) use tiering::SWEEP_INTERVAL;

use crate::classes::Classes;
use crate::memory::{Heap, Mutator};
use crate::objects::Interned;
use crate::random::Random;
use crate::streams::Streams;

/// The parts of a VM that the JIT works with.
pub(crate) struct Surroundings {
    pub heap: Arc<Heap>,
    pub classes: Arc<Classes>,
    pub interned: Arc<Interned>,
    /// For warnings.
    pub streams: Arc<Streams>,
    /// How compiled code calls the runtime.
    pub upcalls: Upcalls,
}

pub(crate) struct Jit {
    pub code: CodeMap,
    pub options: Options,
    vm: Surroundings,
    settings: Settings,
    /// Start-up is interpreted in every mode.
    is_on: AtomicBool,
    /// Made for the first compilation, which a short program never needs. `None` if code cannot run here.
    backend: OnceLock<Option<compile::Backend>>,
    /// No safepoint is reached while this is locked.
    state: Mutex<State>,
    has_work: Condvar,
    /// The thread as which compilations read and make objects.
    heap_access: Mutex<Option<Mutator>>,
    class_infos: RwLock<FxHashMap<ClassId, Arc<ClassInfo>>>,
    finals: finals::Finals,
    stress: Mutex<stress::StressSchedule>,
    counters: Counters,
}

#[derive(Default)]
struct State {
    tiers: FxHashMap<MethodId, tiering::Tier>,
    assumptions: assumptions::Assumptions,
    queue: queue::Queue,
    /// Code that nothing enters any more, but that frames may still be running.
    retired: Vec<Arc<Installed>>,
    /// How much of that the last sweep had to keep.
    kept: usize,
    /// How often all code has been retired.
    epoch: u64,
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
    verdicts: Mutex<Verdicts>,
}

impl Jit {
    /// Fails if the options name a pass that does not exist.
    pub fn new(vm: Surroundings, options: Options, settings: Settings) -> Result<Self, String> {
        compile::check_options(&options)?;
        Ok(Self {
            code: CodeMap::default(),
            options,
            is_on: AtomicBool::new(false),
            backend: OnceLock::new(),
            state: Mutex::default(),
            has_work: Condvar::new(),
            heap_access: Mutex::default(),
            class_infos: RwLock::default(),
            finals: finals::Finals::new(Arc::clone(&vm.classes)),
            stress: Mutex::new(stress::StressSchedule::new(Random::new(settings.seed), settings.stress_always)),
            counters: Counters::default(),
            vm,
            settings,
        })
    }

    /// The core library has started up.
    pub fn switch_on(&self) {
        self.is_on.store(true, Ordering::Release);
    }

    pub fn is_on(&self) -> bool {
        self.is_on.load(Ordering::Acquire)
    }

    pub fn count_loop_entry(&self) {
        self.counters.osr_entries.fetch_add(1, Ordering::Relaxed);
    }

    /// All but the heap's counters.
    pub fn stats(&self) -> Stats {
        let Counters { compiled_methods, bailouts, deopts, osr_entries, compile_us, verdicts } = &self.counters;
        Stats {
            compiled_methods: compiled_methods.load(Ordering::Relaxed),
            bailouts: bailouts.load(Ordering::Relaxed),
            deopts: deopts.load(Ordering::Relaxed),
            osr_entries: osr_entries.load(Ordering::Relaxed),
            compile_us: compile_us.load(Ordering::Relaxed),
            verdicts: *verdicts.lock(),
            ..Stats::default()
        }
    }
}
