//! Whether a class is initialized, and which thread may run its initializer. `exec` runs it.
//!
//! One word in the class's record is the whole protocol: a thread claims the class by swapping its own number in.

use std::sync::atomic::{AtomicU32, Ordering};

use dexlift_compiler::abi::INITIALIZED;
use dexlift_compiler::bytecode::AccessFlags;
use dexlift_compiler::host::ClassId;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Class, Classes, Origin};
use crate::gaps::Influence;
use crate::memory::ThreadHandle;

const UNINITIALIZED: u32 = 0;
const FAILED: u32 = INITIALIZED + 1;
/// It is initialized, but its next use must hear what its initializer has depended on.
const TAINTED: u32 = FAILED + 1;
/// Every other state is this plus the serial number of the thread that runs the initializer.
const RUNNING: u32 = TAINTED + 1;

const MOST_TAINTS: usize = 16;

/// The threads that wait for another to initialize a class.
pub(super) type Waiters = Mutex<Vec<ThreadHandle>>;

/// For the classes whose initializers have met any, the influences. They reach each answer that uses the class.
pub(super) type Taints = Mutex<FxHashMap<ClassId, Vec<Influence>>>;

/// What came of a thread's attempt to become the one that initializes a class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claim {
    /// It must run the initializer, and then call [`Classes::finish_initializing`].
    Granted,
    /// Another thread is running it. This one will be woken when that has ended.
    Taken,
    Initialized,
    /// The initializer has thrown.
    Failed,
}

impl Classes {
    #[inline(always)]
    fn init_state(&self, class: ClassId) -> &AtomicU32 {
        &self.space().class_record(class).init_state
    }

    /// Whether its initializer has finished, and no use of it needs a check any more.
    pub fn is_initialized(&self, class: &Class) -> bool {
        self.init_state(class.id).load(Ordering::Acquire) == INITIALIZED && !self.taints.lock().contains_key(&class.id)
    }

    pub fn taint(&self, class: ClassId, influence: &Influence) {
        let mut taints = self.taints.lock();
        let known = taints.entry(class).or_default();
        known.extend((known.len() < MOST_TAINTS && !known.contains(influence)).then(|| influence.clone()));
    }

    pub fn taints_of(&self, class: &Class) -> Vec<Influence> {
        self.taints.lock().get(&class.id).cloned().unwrap_or_default()
    }

    /// Makes the next use of each tainted class take the slow path.
    pub fn watch_tainted(&self) {
        for &class in self.taints.lock().keys() {
            let _ = self.init_state(class).compare_exchange(INITIALIZED, TAINTED, Ordering::AcqRel, Ordering::Acquire);
        }
    }

    /// Whether the class is initialized, or the thread with this serial number is initializing it.
    #[inline(always)]
    pub fn is_ready_for(&self, class: ClassId, serial: u32) -> bool {
        let state = self.init_state(class).load(Ordering::Acquire);
        state == INITIALIZED || state == RUNNING + serial
    }

    pub fn claim(&self, class: &Class, serial: u32, thread: &ThreadHandle) -> Claim {
        let mut waiters = self.waiters.lock();
        let state = self.init_state(class.id);
        match state.compare_exchange(UNINITIALIZED, RUNNING + serial, Ordering::AcqRel, Ordering::Acquire) {
            Ok(_) => Claim::Granted,
            Err(INITIALIZED) => Claim::Initialized,
            Err(TAINTED) => {
                state.store(INITIALIZED, Ordering::Release);
                Claim::Initialized
            }
            Err(FAILED) => Claim::Failed,
            Err(_) => {
                waiters.push(thread.clone());
                Claim::Taken
            }
        }
    }

    pub fn finish_initializing(&self, class: &Class, has_succeeded: bool) {
        // HotSpot initializes its core classes at start-up, so ours get another try after a full stack or heap.
        let failed = if class.origin == Origin::Core { UNINITIALIZED } else { FAILED };
        self.init_state(class.id).store(if has_succeeded { INITIALIZED } else { failed }, Ordering::Release);
        std::mem::take(&mut *self.waiters.lock()).iter().for_each(ThreadHandle::wake);
    }

    /// Marks a class that has nothing to run as initialized. Returns false if a thread has claimed it.
    pub fn skip_initializing(&self, class: &Class) -> bool {
        let state = self.init_state(class.id);
        state.compare_exchange(UNINITIALIZED, INITIALIZED, Ordering::AcqRel, Ordering::Acquire).is_ok()
    }

    /// The supertypes that are initialized before a class, in that order.
    pub fn initialized_first<'vm>(&'vm self, class: &'vm Class) -> impl Iterator<Item = &'vm Class> {
        let inherited = class.superclass.map_or(0, |parent| self.class(parent).all_interfaces.len());
        let interfaces = class.all_interfaces[inherited..].iter().map(|&id| self.class(id)).filter(|interface| {
            let is_bodiless = AccessFlags::ABSTRACT | AccessFlags::STATIC;
            interface.methods.iter().any(|method| !method.flags.intersects(is_bodiless))
        });
        class.superclass.map(|id| self.class(id)).into_iter().chain(interfaces).filter(|_| !class.is_interface())
    }

    /// Whether initializing a class would run guest code.
    pub fn has_initializer(&self, class: &Class) -> bool {
        class.initializer().is_some() || self.initialized_first(class).any(|first| self.has_initializer(first))
    }
}
