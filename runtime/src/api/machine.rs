//! The owner of a VM: puts its parts together, starts it up, lends its main thread to the embedder, and shuts it down.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use dexlift_compiler::Options;
use dexlift_compiler::bytecode::Program;

use super::own_stack::OwnStack;
use super::render::render_exception;
use super::watchdog::Watchdog;
use crate::classes::{Classes, HostDeclaration, JdkChoice, Known, KnownMethod, Sources};
use crate::exec::{HostBody, Idle, Purpose, Runtime, Stop, Stopper, Thread, UPCALLS};
use crate::jit::{Event, Jit, Settings, Stats, Surroundings};
use crate::memory::{self, Heap, HeapOptions};
use crate::natives;
use crate::streams::{Reader, Streams, Writer};

/// What a VM is made from.
#[derive(Default)]
pub(super) struct Config {
    pub program: Program,
    pub jdk: JdkChoice,
    pub host_methods: Vec<(HostDeclaration, HostBody)>,
    pub options: Options,
    pub jit: Settings,
    pub max_heap: Option<u64>,
    /// For each stream, `None` is the process's own.
    pub stdout: Option<Writer>,
    pub stderr: Option<Writer>,
    pub stdin: Option<Reader>,
}

pub(super) struct Machine {
    pub vm: Arc<Runtime>,
    /// Absent while it runs, and for good after a panic.
    main: Option<Idle>,
    stack: OwnStack,
    watchdog: Option<Watchdog>,
    /// The bytes allocated and the collections run by the end of start-up.
    at_start: Option<(u64, u64)>,
}

fn assemble(config: Config) -> Result<Arc<Runtime>, String> {
    let observer = config.jit.observer.clone();
    let observer = observer.map(|hear| -> memory::Observer { Box::new(move |it| hear(Event::Collected(it))) });
    let heap = Heap::new(HeapOptions { max_heap: config.max_heap, observer });
    let heap = heap.map_err(|error| format!("cannot reserve the heap: {error}"))?;
    let streams = Arc::new(Streams::new(config.stdout, config.stderr, config.stdin));

    let hosted = config.host_methods.into_iter().map(|(declared, body)| ((declared.method.clone(), body), declared));
    let (host_bodies, declarations) = hosted.unzip();
    let sources = Sources::new(config.program, config.jdk, declarations);
    let classes = Arc::new(Classes::new(heap.clone(), sources, config.jit.thresholds()));
    let interned = Arc::default();

    let surroundings = Surroundings {
        heap: heap.clone(),
        classes: classes.clone(),
        interned: Arc::clone(&interned),
        streams: streams.clone(),
        upcalls: UPCALLS,
    };
    let jit = Arc::new(Jit::new(surroundings, config.options, config.jit)?);
    Ok(Arc::new_cyclic(|this| Runtime {
        stopper: Stopper::new(heap.clone(), streams.clone()),
        heap,
        classes,
        interned,
        streams,
        jit,
        natives: natives::with_host_methods(host_bodies),
        threads: Default::default(),
        started: Instant::now(),
        spare_out_of_memory: OnceLock::new(),
        this: this.clone(),
    }))
}

impl Machine {
    /// Runs nothing yet.
    pub fn new(config: Config) -> Result<Self, String> {
        let vm = assemble(config)?;
        let (main, stack) =
            Idle::new(&vm, 1, 0).zip(OwnStack::new()).ok_or("cannot reserve the main thread's stack")?;
        Ok(Self { vm, main: Some(main), stack, watchdog: None, at_start: None })
    }

    /// Runs something as the main thread, and waits for its output. An earlier stop is forgotten.
    ///
    /// It fails if a stop came while output was still waiting for a stream that takes none.
    pub fn enter<T>(
        &mut self,
        purpose: Purpose,
        timeout: Option<Duration>,
        action: impl FnOnce(&mut Thread<'_>) -> T,
    ) -> Result<T, Stop> {
        let (vm, main) = (&self.vm, self.main.take().expect("the VM cannot be used after a panic"));
        let (main, outcome) = self.stack.run(vm, main, |t| {
            vm.stopper.begin(t, purpose, |t| _ = self.at_start.get_or_insert_with(|| start_up(t)));
            let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
            if deadline.is_some() && self.watchdog.is_none() {
                // Without its thread, the only way to keep a limit is to run nothing.
                self.watchdog = Watchdog::start(Arc::clone(vm)).inspect_err(|_| vm.stopper.stop(Stop::Timeout)).ok();
            }
            self.watchdog.iter().for_each(|watchdog| watchdog.set(deadline));
            let outcome = action(t);
            // If it was terminated, other threads may be waiting for its locks.
            let _ = vm.stopper.revive(&mut t.mutator);
            outcome
        });
        self.main = Some(main);
        let ending = vm.stopper.end();
        self.watchdog.iter().for_each(|watchdog| watchdog.set(None));
        ending.map(|()| outcome)
    }

    pub fn stats(&mut self) -> Stats {
        let mut stats = self.vm.jit.stats();
        if let Some(((bytes, collections), Idle { mutator, .. })) = self.at_start.zip(self.main.as_mut()) {
            mutator.enter();
            stats.allocated_bytes = mutator.allocated_bytes(&mut ()) - bytes;
            mutator.leave();
            stats.collections = self.vm.heap.collections() - collections;
        }
        stats
    }
}

/// Initializes what the VM makes objects of without asking. Returns the bytes allocated and the collections run.
fn start_up(t: &mut Thread<'_>) -> (u64, u64) {
    let classes = [Known::String, Known::Class, Known::System].map(|class| t.classes.core(class));
    let initialized = classes.into_iter().try_for_each(|class| t.initialize(class));
    if initialized.and_then(|()| t.call(KnownMethod::AttachMainThread, &[])).is_err() {
        let report = t.catch().and_then(|error| render_exception(t, error));
        panic!("the core library cannot start: {}", report.unwrap_or_default());
    }
    t.vm.jit.switch_on();
    (t.mutator.allocated_bytes(&mut t.stack), t.vm.heap.collections())
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.watchdog = None;
        self.vm.stopper.announce_end(Stop::Cancelled);
        self.vm.stopper.stop(Stop::Cancelled);
        self.vm.threads.join();
        self.vm.jit.shut_down();
        self.vm.streams.drain();
    }
}
