//! The owner of a VM: starts it up, lends its main thread to the embedder, and shuts it down.

use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use super::thread::Idle;
use super::watchdog::Watchdog;
use super::{Config, Result, Runtime, Stats, Stop, Streams, Thread};
use crate::classes::Sources;
use crate::heap::{self, Heap, HeapOptions, Stress};
use crate::jit::{Event, Jit};

/// Stops what a VM is running, from any thread.
#[derive(Clone, Debug)]
pub struct Canceller(Weak<Runtime>);

impl Canceller {
    /// Ends the call that is under way, and all other threads of the VM. Later calls run as usual.
    pub fn cancel(&self) {
        if let Some(vm) = self.0.upgrade() {
            vm.stop(Stop::Cancelled);
        }
    }
}

pub(crate) struct Machine {
    vm: Arc<Runtime>,
    /// Absent while it runs, and for good after a panic.
    main: Option<Idle>,
    watchdog: Option<Watchdog>,
    /// The bytes allocated and the collections run by the end of start-up.
    at_start: Option<(u64, u64)>,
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
        let vm = Arc::new_cyclic(|this| Runtime {
            heap,
            program: config.program,
            streams: Streams::new(config.stdout, config.stderr, config.stdin),
            classes: Default::default(),
            sources: Sources::new(config.jdk, config.host_methods),
            jit,
            options: config.options,
            started: Instant::now(),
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
        let main = Idle::new(&vm, 1, 0).ok_or("cannot reserve the main thread's stack")?;
        Ok(Self { vm, main: Some(main), watchdog: None, at_start: None })
    }

    pub fn vm(&self) -> &Runtime {
        &self.vm
    }

    pub fn canceller(&self) -> Canceller {
        Canceller(Arc::downgrade(&self.vm))
    }

    /// Runs something as the main thread, on the caller's stack. An earlier stop is forgotten.
    pub fn enter<T>(&mut self, timeout: Option<Duration>, action: impl FnOnce(&mut Thread<'_>) -> T) -> T {
        let mut main = self.main.take().expect("the VM cannot be used after a panic");
        {
            let mut stop = self.vm.stop.lock();
            *stop = None;
            main.mutator().clear_termination();
        }
        let mut t = main.enter(&self.vm);
        self.at_start.get_or_insert_with(|| start_up(&mut t));
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        if deadline.is_some() && self.watchdog.is_none() {
            // Without its thread, the only way to keep a limit is to run nothing.
            self.watchdog = Watchdog::start(Arc::clone(&self.vm)).inspect_err(|_| self.vm.stop(Stop::Timeout)).ok();
        }
        self.watchdog.iter().for_each(|watchdog| watchdog.set(deadline));
        let outcome = action(&mut t);
        self.main = Some(t.leave());
        self.watchdog.iter().for_each(|watchdog| watchdog.set(None));
        // As in Java, a stream that fails does not end the program.
        let _ = self.vm.streams.flush();
        outcome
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
    // A cancellation that comes this early waits until start-up is over.
    let no_stop = t.vm.stop.lock();
    if run(t).is_err() {
        let report = t.catch().and_then(|error| t.render_exception(error));
        panic!("the core library cannot start: {}", report.unwrap_or_default());
    }
    drop(no_stop);
    t.vm.jit.switch_on();
    (t.mutator.allocated_bytes(&mut t.stack), t.vm.heap.collections())
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.watchdog = None;
        self.vm.stop(Stop::Cancelled);
        self.vm.join_spawned();
        self.vm.jit.shut_down();
        let _ = self.vm.streams.flush();
    }
}
