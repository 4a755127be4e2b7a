//! The owner of a VM: puts its parts together, starts it up, lends its main thread to the embedder, and shuts it down.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use dexlift_compiler::Options;
use dexlift_compiler::bytecode::Program;

use super::own_stack::OwnStack;
use super::render::render_exception;
use super::watchdog::Watchdog;
use crate::classes::{Classes, HostDeclaration, JdkChoice, Known, KnownMethod, Platform, Sources};
use crate::exec::{HostBody, Idle, Purpose, Runtime, Stop, Stopper, Thread, UPCALLS};
use crate::files::{Access, Files};
use crate::jit::{Event, Jit, Settings, Stats, Surroundings};
use crate::memory::{self, Heap, HeapOptions};
use crate::natives::{self, Environment};
use crate::objects::Interned;
use crate::streams::Streams;

/// Where Android keeps the private files of apps, and another path to there.
const APP_DATA: (&str, &str) = ("/data/user/0", "/data/data");

/// What a VM is made from.
#[derive(Clone, Default)]
pub(super) struct Config {
    pub program: Program,
    pub framework: Option<Program>,
    pub platform: Option<Platform>,
    pub jdk: JdkChoice,
    pub grants: Vec<(PathBuf, Access)>,
    pub environment: Environment,
    pub host_methods: Vec<(HostDeclaration, HostBody)>,
    pub options: Options,
    pub jit: Settings,
    pub max_heap: Option<u64>,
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

fn assemble(config: Config, streams: Arc<Streams>) -> Result<Arc<Runtime>, String> {
    let observer = config.jit.observer.clone();
    let observer = observer.map(|hear| -> memory::Observer { Box::new(move |it| hear(Event::Collected(it))) });
    let heap = Heap::new(HeapOptions { max_heap: config.max_heap, observer });
    let heap = heap.map_err(|error| format!("cannot reserve the heap: {error}"))?;

    let hosted = config.host_methods.into_iter().map(|(declared, body)| ((declared.method.clone(), body), declared));
    let (host_bodies, declarations) = hosted.unzip();
    let mut sources = Sources::new(config.program, config.jdk, declarations);
    (sources.framework, sources.platform) = (config.framework, config.platform.unwrap_or(sources.platform));
    let classes = Arc::new(Classes::new(heap.clone(), sources, config.jit.thresholds()));
    let files = grant_files(&config.grants, &classes)?;

    let (interned, state) = (Arc::default(), natives::State::new(config.environment));
    let surroundings = Surroundings {
        heap: heap.clone(),
        classes: classes.clone(),
        interned: Arc::clone(&interned),
        streams: streams.clone(),
        upcalls: UPCALLS,
    };
    let jit = Arc::new(Jit::new(surroundings, config.options, config.jit)?);
    unload_dead_loaders(&heap, &classes, &jit, &interned, state.clone());
    Ok(Arc::new_cyclic(|this| Runtime {
        stopper: Stopper::new(heap.clone(), streams.clone()),
        heap,
        classes,
        interned,
        streams,
        files,
        influences: Default::default(),
        jit,
        natives: state.natives(host_bodies),
        threads: Default::default(),
        started: Instant::now(),
        spare_out_of_memory: OnceLock::new(),
        this: this.clone(),
    }))
}

/// Besides what the user grants, a program may read its inputs and the JDK.
fn grant_files(given: &[(PathBuf, Access)], classes: &Arc<Classes>) -> Result<Files, String> {
    let owner = Arc::clone(classes);
    let defaults = move || {
        let Sources { program, .. } = &owner.sources;
        let inputs = program.paths().iter().map(PathBuf::as_path).chain(program.readable_roots());
        let jdk = owner.sources.jdk().map(|jdk| (jdk.home().to_owned(), Access::Jdk));
        inputs.map(|path| (path.to_owned(), Access::Input)).chain(jdk).collect()
    };
    let files = Files::new(given, Box::new(defaults))?;
    if classes.sources.platform.is_android() {
        files.add_private(APP_DATA.0, &[APP_DATA.1]);
    }
    Ok(files)
}

#[expect(unsafe_code, reason = "it frees classes")]
fn unload_dead_loaders(
    heap: &Heap,
    classes: &Arc<Classes>,
    jit: &Arc<Jit>,
    interned: &Arc<Interned>,
    state: Arc<natives::State>,
) {
    // These hold the heap, so it must not hold them.
    let (classes, jit, interned) = (Arc::downgrade(classes), Arc::downgrade(jit), Arc::downgrade(interned));
    heap.set_unloader(Box::new(move |dead| {
        jit.upgrade().iter().for_each(|jit| jit.unload(dead));
        interned.upgrade().iter().for_each(|interned| interned.forget(dead));
        state.forget(dead);
        // SAFETY: the collector calls this with the groups that it has just found dead, while all threads are stopped.
        classes.upgrade().iter().for_each(|classes| unsafe { classes.unload(dead) });
    }));
}

impl Machine {
    /// Runs nothing yet.
    pub fn new(config: Config, streams: Arc<Streams>) -> Result<Self, String> {
        let vm = assemble(config, streams)?;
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
            vm.influences.clear();
            vm.classes.watch_tainted();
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
        self.vm.files.remove_private_folders();
    }
}
