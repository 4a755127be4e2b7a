//! The lock word: thin locks, identity hashes, and the way to a monitor when one word is not enough.
//!
//! | Low two bits | The rest |
//! | --- | --- |
//! | 0 | the owner's id, and 8 bits that count its further holds; or all zero |
//! | 1 | the hash of an object that is not locked |
//! | 2 | the index of a monitor |
//!
//! The word changes only by compare-and-swap, the owner's changes too, so any thread can inflate a lock.
//! The core library's `Identity` class reads hashes from the word too.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::time::Duration;

use dexlift_compiler::abi::{FURTHER_HOLDS, LOCK_OFFSET, ONE_HOLD};

use super::monitors::Monitor;
use super::mutator::deadline;
use super::{Mutator, NotOwner, Ref, Roots, Terminated};

const OWNER_SHIFT: u32 = 10;
pub(super) const MAX_THREAD_ID: u32 = u32::MAX >> OWNER_SHIFT;
const MAX_THIN_HOLDS: u32 = FURTHER_HOLDS / ONE_HOLD;
/// How often to look at a held lock before going to sleep.
const SPINS: u32 = 64;

#[derive(Clone, Copy)]
pub(super) enum LockWord {
    /// A hash of 0 is none.
    Free {
        hash: u32,
    },
    Thin {
        owner: u32,
        further_holds: u32,
    },
    Inflated {
        index: u32,
    },
}

impl LockWord {
    #[inline]
    pub(super) fn decode(word: u32) -> Self {
        match word & 3 {
            2 => Self::Inflated { index: word >> 2 },
            0 if word != 0 => Self::Thin { owner: word >> OWNER_SHIFT, further_holds: word >> 2 & MAX_THIN_HOLDS },
            _ => Self::Free { hash: word >> 2 },
        }
    }

    #[inline]
    pub(super) fn encode(self) -> u32 {
        match self {
            Self::Free { hash } => hash << 2 | u32::from(hash != 0),
            Self::Thin { owner, further_holds } => owner << OWNER_SHIFT | further_holds << 2,
            Self::Inflated { index } => index << 2 | 2,
        }
    }
}

#[inline]
pub(super) fn held_once_by(owner: u32) -> u32 {
    LockWord::Thin { owner, further_holds: 0 }.encode()
}

#[inline]
fn replace(word: &AtomicU32, old: u32, new: u32) -> bool {
    word.compare_exchange(old, new, SeqCst, Relaxed).is_ok()
}

impl Mutator {
    #[inline]
    fn lock_word(&self, object: Ref) -> &AtomicU32 {
        self.space().atomic_u32(object.0 + LOCK_OFFSET)
    }

    fn inflate(&self, object: Ref) -> u32 {
        self.heap.monitors.inflate(object, self.lock_word(object))
    }

    fn monitor(&self, index: u32) -> &Monitor {
        self.heap.monitors.get(index)
    }

    /// The object's hash: the next of this thread's sequence when it is first asked for.
    pub fn identity_hash(&mut self, object: Ref) -> i32 {
        loop {
            let word = self.lock_word(object).load(Acquire);
            let known = match LockWord::decode(word) {
                LockWord::Free { hash } => hash,
                LockWord::Thin { .. } => 0,
                LockWord::Inflated { index } => self.monitor(index).hash.load(Relaxed),
            };
            if known != 0 {
                return known as i32;
            }
            let hash = (self.hashes.next() >> 34) as u32;
            if !replace(self.lock_word(object), 0, LockWord::Free { hash }.encode()) {
                replace(&self.monitor(self.inflate(object)).hash, 0, hash);
            }
        }
    }

    /// Takes the lock if that needs no waiting and no safepoint.
    #[inline]
    pub fn try_lock(&mut self, object: Ref) -> bool {
        let (cell, id) = (self.lock_word(object), self.state.id());
        loop {
            let word = cell.load(Acquire);
            let locked = match LockWord::decode(word) {
                LockWord::Free { hash: 0 } => held_once_by(id),
                LockWord::Thin { owner, .. } if owner != id => return false,
                LockWord::Thin { further_holds: ..MAX_THIN_HOLDS, .. } => word + ONE_HOLD,
                LockWord::Inflated { index } => return self.monitor(index).try_enter(id),
                _ if self.heap.monitors.is_crowded() => return false,
                _ => return self.monitor(self.inflate(object)).try_enter(id),
            };
            if replace(cell, word, locked) {
                return true;
            }
        }
    }

    /// Takes a lock that the thread holds once more, with no safepoint.
    pub fn lock_again(&mut self, object: Ref) {
        if !self.try_lock(object) && self.holds_lock(object) {
            self.monitor(self.inflate(object)).try_enter(self.state.id());
        }
    }

    /// Takes the lock.
    #[inline]
    pub fn lock(&mut self, object: Ref, roots: &mut impl Roots) -> Result<(), Terminated> {
        if self.try_lock(object) { Ok(()) } else { self.lock_slowly(object, roots) }
    }

    #[cold]
    fn lock_slowly(&mut self, mut object: Ref, roots: &mut dyn Roots) -> Result<(), Terminated> {
        if self.heap.monitors.is_crowded() {
            let local = self.push_local(object);
            self.try_with_world(roots, |heap, _| heap.monitors.deflate_idle(heap.space()));
            object = self.pop_local(local);
        }
        for _ in 0..SPINS {
            if self.try_lock(object) {
                return Ok(());
            }
            std::hint::spin_loop();
        }
        let heap = Arc::clone(&self.heap);
        let monitor = heap.monitors.get(self.inflate(object)).pin();
        monitor.release_if_abandoned(|owner| !heap.threads.contains(owner));
        if monitor.try_enter(self.state.id()) {
            return Ok(());
        }
        self.stopped(roots, |_, thread| monitor.enter(thread))
    }

    /// Gives up one hold on the lock.
    #[inline]
    pub fn unlock(&mut self, object: Ref) -> Result<(), NotOwner> {
        let (cell, id) = (self.lock_word(object), self.state.id());
        loop {
            let word = cell.load(Acquire);
            let unlocked = match LockWord::decode(word) {
                LockWord::Thin { owner, further_holds: 0 } if owner == id => 0,
                LockWord::Thin { owner, .. } if owner == id => word - ONE_HOLD,
                LockWord::Inflated { index } => return self.monitor(index).exit(id),
                _ => return Err(NotOwner),
            };
            if replace(cell, word, unlocked) {
                return Ok(());
            }
        }
    }

    /// Whether this thread holds the lock.
    pub fn holds_lock(&self, object: Ref) -> bool {
        match LockWord::decode(self.lock_word(object).load(Acquire)) {
            LockWord::Free { .. } => false,
            LockWord::Thin { owner, .. } => owner == self.state.id(),
            LockWord::Inflated { index } => self.monitor(index).is_held_by(self.state.id()),
        }
    }

    /// Releases a lock that the thread holds, waits for a notification, an interrupt or the timeout, and takes
    /// the lock again. Tells whether the thread was notified.
    pub fn wait(&mut self, object: Ref, timeout: Option<Duration>, roots: &mut impl Roots) -> Result<bool, Terminated> {
        assert!(self.holds_lock(object));
        let heap = Arc::clone(&self.heap);
        let monitor = heap.monitors.get(self.inflate(object)).pin();
        self.stopped(roots, |_, thread| monitor.wait(thread, deadline(timeout)))
    }

    /// Notifies the thread that has waited longest on the object, or all of them.
    pub fn notify(&mut self, object: Ref, all: bool) -> Result<(), NotOwner> {
        if !self.holds_lock(object) {
            return Err(NotOwner);
        }
        if let LockWord::Inflated { index } = LockWord::decode(self.lock_word(object).load(Acquire)) {
            self.monitor(index).notify(all);
        }
        Ok(())
    }
}
