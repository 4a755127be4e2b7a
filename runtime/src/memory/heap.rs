//! The heap of one VM, and the precise, generational, moving collector that manages it.
//!
//! Objects are born in eden, are copied to a survivor space by their first young collection and to the old
//! generation by their second. A full collection slides all that lives to the bottom of the old generation.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::generations::{Block, Generations, Regions, Request};
use super::metadata::Metadata;
use super::monitors::Monitors;
use super::off_heap::OffHeap;
use super::registry::Registry;
use super::tracked::Tracked;
use super::{Group, Space, ThreadHandle, World, full, stopped, stress, young};

/// What one collection did.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Collection {
    /// It collected the old generation too.
    pub is_full: bool,
    /// The bytes in use before it.
    pub bytes_before: u64,
    /// The bytes in use after it.
    pub bytes_after: u64,
    /// How long it took, once all threads had stopped.
    pub pause: Duration,
}

/// Hears of each collection, while all threads are stopped.
pub type Observer = Box<dyn Fn(&Collection) + Send + Sync>;

/// Forgets all that refers to these dead groups, before their memory is reused. All threads are stopped.
type Unloader = Box<dyn Fn(&FxHashSet<Group>) + Send + Sync>;

/// How to make a heap.
#[derive(Default)]
pub struct HeapOptions {
    /// The most bytes of objects: 2 GiB unless given, and never below 1 MiB or above 3 GiB.
    pub max_heap: Option<u64>,
    /// Who hears of collections.
    pub observer: Option<Observer>,
}

/// How much a collection takes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Depth {
    Young,
    Full,
    /// A full collection that clears soft references too.
    LastResort,
}

/// The objects of one VM, and the threads that use them.
pub struct Heap {
    pub(super) space: Space,
    pub(super) metadata: Mutex<Metadata>,
    pub(super) generations: Mutex<Generations>,
    pub(super) tracked: Mutex<Tracked>,
    pub(super) collections: AtomicU64,
    observer: Option<Observer>,
    unloader: OnceLock<Unloader>,
    pub(super) off_heap: Mutex<OffHeap>,
    pub(super) stress: OnceLock<stress::Plan>,
    pub(super) threads: Registry,
    pub(super) monitors: Monitors,
}

impl Heap {
    /// Reserves a space. Memory is committed as it is used. Where the process may not have so much address
    /// space, the limit of the heap is lowered to fit.
    pub fn new(options: HeapOptions) -> io::Result<Arc<Self>> {
        let mut regions = Regions::new(options.max_heap);
        let space = loop {
            match Space::reserve(regions.off_heap().end) {
                Ok(space) => break space,
                Err(error) => regions = regions.halved().ok_or(error)?,
            }
        };
        Ok(Arc::new(Self {
            space,
            metadata: Mutex::default(),
            generations: Mutex::new(Generations::new(regions)),
            tracked: Mutex::default(),
            collections: AtomicU64::new(0),
            observer: options.observer,
            unloader: OnceLock::new(),
            off_heap: Mutex::new(OffHeap::new(regions.off_heap())),
            stress: OnceLock::new(),
            threads: Registry::default(),
            monitors: Monitors::default(),
        }))
    }

    /// Names the one function that hears of dead groups.
    pub fn set_unloader(&self, unloader: Unloader) {
        self.unloader.get_or_init(|| unloader);
    }

    /// The memory of this heap.
    #[inline]
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// How many collections have run.
    pub fn collections(&self) -> u64 {
        self.collections.load(Ordering::Relaxed)
    }

    /// The limit on the bytes of objects.
    pub fn max_bytes(&self) -> u64 {
        self.generations.lock().regions.limit.into()
    }

    /// The bytes of objects, dead or alive, and of allocation buffers.
    pub fn used_bytes(&self) -> u64 {
        self.generations.lock().used().into()
    }

    /// The bytes that can be in use before the heap has to grow.
    pub fn committed_bytes(&self) -> u64 {
        self.generations.lock().capacity().into()
    }

    /// Whether the last collection failed to make room.
    pub fn is_exhausted(&self) -> bool {
        self.generations.lock().is_exhausted
    }

    /// The thread with a name.
    pub fn thread(&self, name: u64) -> Option<ThreadHandle> {
        self.threads.find(name)
    }

    /// Asks every thread that exists now to stop.
    pub fn terminate_all(&self) {
        self.threads.terminate_all();
    }

    /// Puts every thread that is at work on a leash.
    pub fn leash_all(&self) {
        self.threads.leash_all();
    }

    /// Whether a thread is running on its leash.
    pub fn is_any_running_on_leash(&self) -> bool {
        self.threads.is_any_running_on_leash()
    }

    /// Takes memory if there is some without collecting.
    pub(super) fn take(&self, request: Request) -> Option<Block> {
        self.generations.lock().take(&self.space, request)
    }

    /// Takes memory, collecting as deeply as that needs.
    pub(super) fn collect_and_take(&self, world: &mut World<'_>, request: Request) -> Option<Block> {
        let is_young = self.generations.lock().is_young(request.size);
        if is_young {
            self.collect(world, Depth::Young);
            if !self.generations.lock().is_due_for_full()
                && let Some(block) = self.take(request)
            {
                return Some(block);
            }
        }
        for depth in [Depth::Full, Depth::LastResort] {
            self.collect(world, depth);
            if self.generations.lock().make_room(request.size) {
                return self.take(request);
            }
        }
        self.generations.lock().take_reserve(&self.space, request)
    }

    /// Runs one collection, and returns its work, in bytes copied or their worth.
    pub(super) fn collect(&self, world: &mut World<'_>, depth: Depth) -> u64 {
        let start = Instant::now();
        world.retire_buffers();
        self.monitors.deflate_idle(&self.space);
        let mut generations = self.generations.lock();
        let mut tracked = self.tracked.lock();
        let (bytes_before, pending_before) = (generations.used().into(), tracked.pending_count());

        let metadata = self.metadata.lock();
        let mut roots = stopped::AllRoots::new(self, world, &metadata, &mut tracked);
        let poison = self.stress.get().is_some();
        let (work, dead) = match depth {
            Depth::Young => (young::collect(&mut roots, &mut generations, poison), FxHashSet::default()),
            _ => full::collect(&mut roots, &mut generations, depth == Depth::LastResort, poison),
        };
        let (bytes_after, has_new_pending) = (generations.used().into(), tracked.pending_count() > pending_before);
        drop((generations, tracked, metadata));
        if !dead.is_empty() {
            self.unloader.get().into_iter().for_each(|unload| unload(&dead));
            self.metadata.lock().free(&self.space, &dead);
        }

        if self.collections.fetch_add(1, Ordering::Relaxed) == 0 && !poison {
            self.generations.lock().regions.use_huge_pages(&self.space);
        }
        if has_new_pending {
            world.wake_all();
        }
        if let Some(observer) = &self.observer {
            observer(&Collection { is_full: depth != Depth::Young, bytes_before, bytes_after, pause: start.elapsed() });
        }
        work
    }

    /// Runs a young collection, and a full one if the old generation has outgrown its size.
    pub(super) fn collect_young(&self, world: &mut World<'_>) -> u64 {
        let work = self.collect(world, Depth::Young);
        let is_due = self.generations.lock().is_due_for_full();
        if is_due { work + self.collect(world, Depth::Full) } else { work }
    }
}
