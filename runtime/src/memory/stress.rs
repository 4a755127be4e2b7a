//! The schedule of collections under stress.
//!
//! Collections come thick and fast until they have used up an allowance of work. From then on each must be
//! paid for by a stretch of the program that is in proportion to it, which bounds the slowdown. Polls cost
//! more than the loops that they sit in, so only so many are taken for each collection.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{Depth, Heap, World};
use crate::random::Random;

/// Work is counted in bytes copied, each worth about a nanosecond.
const ALLOWANCE: u64 = 30_000_000;
const WORK_PER_COLLECTION: u64 = 2_000;
const WORK_PER_OTHER_THREAD: u64 = 20_000;
const WORK_PER_POLL: u64 = 32;
const FIRST_POLLS: u64 = 100_000;
/// The work that is taken to lie between two collections while the allowance lasts.
const SHORT_GAP: u64 = 384;
const COLLECTIONS_PER_FULL: u64 = 8;

/// When to collect without need.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stress {
    /// Picks the schedule.
    pub seed: u64,
    /// Collect at every allocation and poll, whatever that costs.
    pub always: bool,
}

pub(super) struct Plan {
    stress: Stress,
    work: AtomicU64,
}

/// One thread's way to its next collection.
pub(super) struct Schedule {
    random: Random,
    always: bool,
    bytes_to_go: u64,
    polls_to_go: u64,
    polls_allowed: u64,
}

impl Heap {
    /// From now on, collects on a seeded schedule, and poisons freed memory.
    pub fn start_stress(&self, stress: Stress) {
        if self.stress.set(Plan { stress, work: AtomicU64::new(0) }).is_ok() {
            self.threads.all().iter().for_each(|thread| thread.request_poll());
        }
    }

    /// The schedule for a thread, if the heap is under stress.
    pub(super) fn schedule(&self, thread_seed: u64) -> Option<Schedule> {
        let Stress { seed, always } = self.stress.get()?.stress;
        let random = Random::new(Random::new(seed).next() ^ thread_seed);
        Some(Schedule { random, always, bytes_to_go: 0, polls_to_go: 0, polls_allowed: FIRST_POLLS })
    }
}

impl Schedule {
    pub(super) fn wants_polls(&self) -> bool {
        self.always || self.polls_allowed > 0
    }

    /// Counts a poll, and tells whether to collect at it.
    pub(super) fn is_due_at_poll(&mut self) -> bool {
        if !self.wants_polls() {
            return false;
        }
        self.polls_allowed = self.polls_allowed.saturating_sub(1);
        self.polls_to_go = self.polls_to_go.saturating_sub(1);
        self.polls_to_go == 0
    }

    /// Tells whether to collect before taking more memory.
    pub(super) fn is_due_at_allocation(&self) -> bool {
        self.bytes_to_go == 0
    }

    /// Counts an allocation, and cuts the buffer that comes with it to end where a collection is due.
    pub(super) fn ration(&mut self, size: u32, preferred: u32) -> u32 {
        let ration = (self.bytes_to_go.min(preferred.into()) as u32 & !7).max(size);
        self.bytes_to_go = self.bytes_to_go.saturating_sub(ration.into());
        ration
    }

    /// Collects, and draws the way to the next collection.
    pub(super) fn collect(&mut self, heap: &Heap, world: &mut World<'_>, at_poll: bool) {
        let is_full = self.random.next().is_multiple_of(COLLECTIONS_PER_FULL);
        let work = if is_full { heap.collect(world, Depth::Full) } else { heap.collect_young(world) };
        let work = work + WORK_PER_COLLECTION + WORK_PER_OTHER_THREAD * (world.active_threads() as u64 - 1);
        if self.always {
            return;
        }
        let spent = heap.stress.get().map_or(0, |plan| plan.work.fetch_add(work, Ordering::Relaxed));
        let gap = if spent < ALLOWANCE { SHORT_GAP } else { work };
        if at_poll {
            self.polls_to_go = 1 + self.random.next() % (2 * gap / WORK_PER_POLL);
        } else {
            self.bytes_to_go = self.random.next() % (2 * gap);
            self.polls_allowed += gap / WORK_PER_POLL / 2;
        }
    }
}
