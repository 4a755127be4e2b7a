//! The owner of a VM: starts it up, lends its main thread to the embedder, and shuts it down.

use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use corosensei::stack::{DefaultStack, Stack as _};

use super::native_stack::{GUEST_BYTES, HEADROOM};
use super::thread::Idle;
use super::watchdog::Watchdog;
use super::{Config, Purpose, Result, Runtime, Stats, Stop, Thread, Value};
use crate::classes::Sources;
use crate::heap::{self, Heap, HeapOptions, Stress};
use crate::jit::{Event, Jit};
use crate::streams::Streams;

/// Stops what a VM is running, from any thread.
#[derive(Clone, Debug)]
pub struct Canceller(Weak<Runtime>);

impl Canceller {
    /// Ends the call or the program that is under way, as a timeout does. Later calls run as usual.
    pub fn cancel(&self) {
        if let Some(vm) = self.0.upgrade() {
            vm.stop(Stop::Cancelled);
        }
    }

    /// Does what `java` does on a signal: runs the shutdown hooks, waits for them, and exits with `status`.
    ///
    /// Returns whether a call or a program was under way. If so, it ends as by `System.exit`.
    pub fn shut_down(&self, status: i32) -> bool {
        let Some(vm) = self.0.upgrade() else { return false };
        vm.hurry(Stop::Exit(status));
        let was_running = {
            let mut stop = vm.stop.lock();
            stop.purpose = Purpose::Program;
            stop.main.is_some()
        };
        if vm.is_started.get().is_some()
            && let Some((idle, mut stack)) = Idle::new(&vm, 0, 0).zip(new_native_stack().ok())
        {
            let run_hooks = |t: &mut Thread<'_>| t.call("java/lang/Thread.exitFromOutside(I)V", &[Value::Int(status)]);
            // It ends in termination, or else there is nobody to tell of its failure.
            let _ = run_on(&mut stack, &vm, idle, run_hooks);
        }
        if vm.stop.lock().main.is_some() {
            vm.stop(Stop::Exit(status));
        } else {
            vm.streams.drain();
        }
        was_running
    }
}

pub(crate) struct Machine {
    vm: Arc<Runtime>,
    /// Absent while it runs, and for good after a panic.
    main: Option<Idle>,
    /// The main thread's. The size of the embedder's own stack cannot be known on every host, and may be tiny.
    stack: DefaultStack,
    watchdog: Option<Watchdog>,
    /// The bytes allocated and the collections run by the end of start-up.
    at_start: Option<(u64, u64)>,
}

fn new_native_stack() -> std::io::Result<DefaultStack> {
    DefaultStack::new(GUEST_BYTES + HEADROOM)
}

/// Runs something as a guest thread, on the calling thread of the system but on another stack.
fn run_on<T>(
    stack: &mut DefaultStack,
    vm: &Runtime,
    idle: Idle,
    action: impl FnOnce(&mut Thread<'_>) -> T,
) -> (Idle, T) {
    let limit = stack.limit().get() + HEADROOM;
    corosensei::on_stack(stack, || {
        let mut t = idle.enter(vm, limit);
        let outcome = action(&mut t);
        (t.leave(), outcome)
    })
}

impl Machine {
    /// Runs nothing yet.
    pub fn new(mut config: Config) -> std::result::Result<Self, String> {
        let observer = config
            .observer
            .clone()
            .map(|observer| -> heap::Observer { Box::new(move |collection| observer(Event::Collected(collection))) });
        let heap = Heap::new(HeapOptions { max_heap: config.max_heap, observer });
        let heap = heap.map_err(|error| format!("cannot reserve the heap: {error}"))?;
        let jit = Jit::new(&mut config)?;
        let sources = Sources::new(config.jdk, config.host_methods);
        if config.program.depends_on_release()
            && let Some(jdk) = sources.jdk()
        {
            config.program.set_release(jdk.version());
        }
        let vm = Arc::new_cyclic(|this| Runtime {
            heap,
            program: config.program,
            streams: Streams::new(config.stdout, config.stderr, config.stdin),
            classes: Default::default(),
            sources,
            jit,
            options: config.options,
            started: Instant::now(),
            is_started: OnceLock::new(),
            zip_streams: Default::default(),
            this: this.clone(),
            known: OnceLock::new(),
            mirrors: OnceLock::new(),
            strings: Default::default(),
            last_out_of_memory: OnceLock::new(),
            gc_stress: config.stress_gc.then_some(Stress { seed: config.seed, always: config.stress_always }),
            stop: Default::default(),
            spawned: Default::default(),
            next_serial: Default::default(),
        });
        let (main, stack) =
            Idle::new(&vm, 1, 0).zip(new_native_stack().ok()).ok_or("cannot reserve the main thread's stack")?;
        Ok(Self { vm, main: Some(main), stack, watchdog: None, at_start: None })
    }

    pub fn vm(&self) -> &Runtime {
        &self.vm
    }

    pub fn canceller(&self) -> Canceller {
        Canceller(Arc::downgrade(&self.vm))
    }

    /// Runs something as the main thread, and waits for its output. An earlier stop is forgotten.
    ///
    /// It fails if a stop came while output was still waiting for a stream that takes none.
    pub fn enter<T>(
        &mut self,
        purpose: Purpose,
        timeout: Option<Duration>,
        action: impl FnOnce(&mut Thread<'_>) -> T,
    ) -> std::result::Result<T, Stop> {
        let (vm, main) = (&self.vm, self.main.take().expect("the VM cannot be used after a panic"));
        let (main, outcome) = run_on(&mut self.stack, vm, main, |t| {
            // A cancellation that comes this early waits until start-up is over.
            let mut stop = vm.stop.lock();
            stop.start_afresh(purpose, t.mutator.handle());
            vm.streams.set_hurried(false);
            t.mutator.revive();
            self.at_start.get_or_insert_with(|| start_up(t));
            drop(stop);

            let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
            if deadline.is_some() && self.watchdog.is_none() {
                // Without its thread, the only way to keep a limit is to run nothing.
                self.watchdog = Watchdog::start(Arc::clone(vm)).inspect_err(|_| vm.stop(Stop::Timeout)).ok();
            }
            self.watchdog.iter().for_each(|watchdog| watchdog.set(deadline));
            let outcome = action(t);
            // Other threads may be waiting for its locks.
            let _ = t.revive();
            outcome
        });
        self.main = Some(main);
        if vm.stop.lock().reason.is_some() {
            vm.await_leashed();
        }
        let is_written = vm.streams.drain();
        self.watchdog.iter().for_each(|watchdog| watchdog.set(None));
        let mut stop = vm.stop.lock();
        stop.main = None;
        stop.hurry.filter(|_| !is_written).map_or(Ok(outcome), Err)
    }

    pub fn stats(&mut self) -> Stats {
        let mut stats = self.vm.jit.stats();
        if let Some(((bytes, collections), main)) = self.at_start.zip(self.main.as_mut()) {
            let mutator = main.mutator();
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
    let run = |t: &mut Thread<'_>| -> Result<()> {
        for name in ["Ljava/lang/String;", "Ljava/lang/Class;", "Ljava/lang/System;"] {
            t.initialize(t.vm.core_class(name))?;
        }
        t.call("java/lang/Thread.attach()V", &[]).map(drop)
    };
    if run(t).is_err() {
        let report = t.catch().and_then(|error| t.render_exception(error));
        panic!("the core library cannot start: {}", report.unwrap_or_default());
    }
    t.vm.is_started.get_or_init(|| ());
    t.vm.jit.switch_on();
    (t.mutator.allocated_bytes(&mut t.stack), t.vm.heap.collections())
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.watchdog = None;
        self.vm.stop.lock().purpose = Purpose::Program;
        self.vm.stop(Stop::Cancelled);
        self.vm.join_spawned();
        self.vm.jit.shut_down();
        self.vm.streams.drain();
    }
}
